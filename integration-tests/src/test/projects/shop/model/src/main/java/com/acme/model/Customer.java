package com.acme.model;

import lombok.Data;

/** Someone who buys. */
@Data
public class Customer {
  /** The full name. */
  private String name;

  /** @return the year of birth */
  private int born;

  /**
   * -- GETTER --
   * Whether the customer pays late.
   * -- SETTER --
   * Marks a late payer.
   */
  private boolean isLate;
}
