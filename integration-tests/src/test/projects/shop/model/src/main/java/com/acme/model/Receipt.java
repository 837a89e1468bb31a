package com.acme.model;

import lombok.Builder;
import lombok.Value;

/** What was sold. */
@Value
@Builder
public class Receipt {
  /** The sale in a few words. */
  String summary;

  /** The price in cents. */
  long cents;
}
