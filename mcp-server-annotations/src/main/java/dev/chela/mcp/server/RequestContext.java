package dev.chela.mcp.server;

import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.JsonObject;

/** The request that a handler is serving. It may be kept, and used on any thread. */
public interface RequestContext {
  /** Returns where to report progress. */
  Progress progress();

  /** Returns the signal that is given when the caller no longer wants the result. */
  Cancellation cancellation();

  /** Returns the request's {@code _meta}. */
  JsonObject meta();

  /** Returns what the client says it is. Nothing verifies that. */
  Implementation clientInfo();

  /** Returns the capabilities that the client declared. */
  JsonObject clientCapabilities();
}
