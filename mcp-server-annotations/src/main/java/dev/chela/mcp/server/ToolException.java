package dev.chela.mcp.server;

import static java.util.Objects.requireNonNull;

/** A failure whose message is meant for the model. Say what to do differently. */
public class ToolException extends RuntimeException {
  /** Makes an exception whose message goes to the caller. */
  public ToolException(String message) {
    super(requireNonNull(message));
  }

  /** Makes an exception whose message goes to the caller. The cause does not. */
  public ToolException(String message, Throwable cause) {
    super(requireNonNull(message), cause);
  }
}
