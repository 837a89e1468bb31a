package dev.chela.mcp.protocol.internal.requests;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;

/**
 * An error that a peer answered with. It speaks of that request, so a server whose handler lets it
 * escape must not pass it off as the answer to its own.
 */
public final class PeerError extends RpcException {
  public PeerError(JsonObject json) {
    super(json);
  }
}
