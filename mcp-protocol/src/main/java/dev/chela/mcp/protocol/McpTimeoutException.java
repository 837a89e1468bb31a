package dev.chela.mcp.protocol;

/** No answer came in time. The request was cancelled, but the peer may have acted on it. */
public final class McpTimeoutException extends McpException {
  /** Makes an exception whose message names the request and the time allowed. */
  public McpTimeoutException(String message) {
    super(message);
  }
}
