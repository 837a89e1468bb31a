package dev.chela.mcp.protocol;

/** Text that is not JSON, or a Java value that has no JSON form. */
public class JsonException extends IllegalArgumentException {
  /** Makes an exception whose message says what is wrong and where. */
  public JsonException(String message) {
    super(message);
  }
}
