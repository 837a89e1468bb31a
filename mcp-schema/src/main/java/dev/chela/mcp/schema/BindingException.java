package dev.chela.mcp.schema;

/**
 * JSON that does not fit a Java type, or a Java value that cannot be written as JSON. The message
 * has a line for each problem, such as {@code Argument $.b: expected an integer but got "two".}
 */
public final class BindingException extends IllegalArgumentException {
  public BindingException(String message) {
    super(message);
  }
}
