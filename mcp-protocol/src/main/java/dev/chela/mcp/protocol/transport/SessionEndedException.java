package dev.chela.mcp.protocol.transport;

import dev.chela.mcp.protocol.TransportException;

/**
 * The server no longer knows the session. It has not run the request, so the client sends that
 * again on a new connection.
 */
public final class SessionEndedException extends TransportException {
  /** Makes an exception whose message names the server. */
  public SessionEndedException(String message) {
    super(message);
  }
}
