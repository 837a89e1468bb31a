package dev.chela.mcp.server;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import java.util.Map;

/** The request that a handler is serving. It may be kept, and used on any thread. */
public interface RequestContext {
  /** Returns who sent the request. */
  Caller caller();

  /** Returns the request's HTTP headers, by a name in any case. Other transports have none. */
  Map<String, String> headers();

  /**
   * Frees the HTTP connection during a long wait; the client comes back for the result. It does
   * nothing unless the client has a Streamable HTTP session in revision 2025-11-25.
   */
  void releaseConnection();

  /** Returns where to report progress. */
  Progress progress();

  /** Returns the signal that is given when the caller no longer wants the result. */
  Cancellation cancellation();

  /** Returns the request's {@code _meta}. */
  default JsonObject meta() {
    return params().object("_meta");
  }

  /** Returns the request's parameters as they came, such as the {@code uri} of a resource. */
  JsonObject params();

  /**
   * Sends a log message to the client, if it has asked for that level. A client with a session gets
   * {@link LogLevel#INFO} and above until it asks.
   *
   * @param data a string, or anything else that a tool can return as JSON
   */
  void log(LogLevel level, Object data);

  /**
   * Returns the client's responses to the last {@link InputRequired}, by key. They are unchecked;
   * {@link Question#read} checks one.
   */
  JsonObject inputResponses();

  /** Returns the state of the last {@link InputRequired}, or an empty object on the first call. */
  JsonObject requestState();

  /** Returns what the client says it is. Nothing verifies that. */
  Implementation clientInfo();

  /** Returns the capabilities that the client declared. */
  JsonObject clientCapabilities();
}
