package dev.chela.mcp.protocol.internal.revisions;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;

/** An error from a server of the client's own era, so that {@link Dialect} has nothing to adapt. */
public final class RelayedError extends RpcException {
  public RelayedError(JsonObject json) {
    super(json);
  }
}
