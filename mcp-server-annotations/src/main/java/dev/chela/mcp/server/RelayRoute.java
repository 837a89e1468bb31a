package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.requests.PeerError;
import org.jspecify.annotations.Nullable;

/** Hands requests to a {@link Relay}. */
final class RelayRoute extends Route {
  private final Relay relay;

  RelayRoute(Relay relay) {
    this.relay = relay;
  }

  @Override
  Object start(Call call) {
    return relay.answer(new RelayedRequest(call));
  }

  @Override
  JsonObject result(@Nullable Object value, Call call) {
    JsonObject result = super.result(value, call);
    return switch (call.method()) {
      case "initialize" -> result.with("protocolVersion", call.revision().id());
      case "server/discover" ->
          result.with("supportedVersions", call.connection.engine.negotiation.supported());
      default -> result;
    };
  }

  @Override
  JsonObject failure(Throwable failure, Call call) {
    if (failure instanceof RpcException error) {
      // For a relay, the answer of the server behind it is the answer.
      throw error instanceof PeerError ? new RpcException(error.json()) : error;
    }
    return failure instanceof ToolException && call.method().equals("tools/call")
        ? ToolResult.error(String.valueOf(failure.getMessage())).json()
        : super.failure(failure, call);
  }
}
