package dev.chela.mcp.protocol;

import org.jspecify.annotations.Nullable;

/** The peer could not be reached, or the connection ended. It may have acted on the request. */
public class TransportException extends McpException {
  /** Makes an exception whose message names the peer and the cause. */
  public TransportException(String message) {
    super(message);
  }

  /** Makes an exception whose message names the peer and the cause, and that keeps the latter. */
  public TransportException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
