package dev.chela.mcp.server;

import dev.chela.mcp.protocol.RpcException;

/**
 * Answers for a server that stands in for another, as a proxy does. The server still admits each
 * request, adapts what is sent to the client's revision, and answers {@code ping} and {@code
 * logging/setLevel}.
 */
@FunctionalInterface
public interface Relay {
  /**
   * Serves one request. It may block, and is interrupted if the request is cancelled.
   *
   * @return the result as a {@code JsonObject}, or {@link InputRequired}. The server adds the
   *     protocol's versions to the results of {@code initialize} and {@code server/discover}
   * @throws RpcException to answer with a JSON-RPC error
   */
  Object answer(RelayedRequest request);
}
