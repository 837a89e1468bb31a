package dev.chela.mcp.protocol;

import org.jspecify.annotations.Nullable;

/** A request that did not get its result. Subclasses tell why. */
public class McpException extends RuntimeException {
  /** Makes an exception whose message names the cause. */
  public McpException(String message) {
    super(message);
  }

  /** Makes an exception whose message names the cause, and that keeps what was thrown. */
  public McpException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
