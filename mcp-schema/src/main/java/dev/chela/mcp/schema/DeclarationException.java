package dev.chela.mcp.schema;

/**
 * A type or method that cannot be given a JSON form. The message has a line for each problem, which
 * says where it is and how to fix it.
 */
public final class DeclarationException extends IllegalArgumentException {
  /** Makes an exception whose message says what is wrong, where, and how to fix it. */
  public DeclarationException(String message) {
    super(message);
  }
}
