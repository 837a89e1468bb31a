package com.acme.model;

import lombok.Value;

/** Where to deliver. */
@Value
public class Address {
  /** The town or city. */
  String town;

  /** The postal code. */
  int code;
}
