package dev.chela.mcp.server;

/** The user's answer to a yes-or-no question. */
public enum Confirmation {
  /** The user said yes. */
  CONFIRMED,
  /** The user said no. */
  DECLINED,
  /** The user dismissed the question without choosing. */
  CANCELLED;

  /** Returns whether the user said yes. */
  public boolean isConfirmed() {
    return this == CONFIRMED;
  }
}
