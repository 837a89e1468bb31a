package dev.chela.scanned.service;

import dev.chela.mcp.server.Tool;

/** A service as a container holds one: no default constructor, and annotated only on the class. */
public class Billing implements Runnable {
  private final int total;

  public Billing(int total) {
    this.total = total;
  }

  @Tool
  public int total() {
    return total;
  }

  @Override
  public void run() {}
}
