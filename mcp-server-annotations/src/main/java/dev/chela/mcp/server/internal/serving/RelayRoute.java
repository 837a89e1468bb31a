package dev.chela.mcp.server.internal.serving;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.requests.PeerError;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.server.Relay;
import dev.chela.mcp.server.RelayedRequest;
import dev.chela.mcp.server.ToolException;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Route;
import dev.chela.mcp.server.internal.changes.Changes;
import dev.chela.mcp.server.internal.questions.Rounds;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands requests to a {@link Relay}. */
final class RelayRoute extends Route {
  private final Relay relay;
  private final Negotiation negotiation;

  RelayRoute(Relay relay, Negotiation negotiation) {
    this.negotiation = negotiation;
    this.relay = relay;
  }

  @Override
  public Object start(Call call) {
    return relay.answer(new Request((RunningCall) call));
  }

  @Override
  public JsonObject result(@Nullable Object value, Call call) {
    JsonObject result = super.result(value, call);
    return switch (call.method()) {
      case "initialize" -> result.with("protocolVersion", call.revision().id());
      case "server/discover" -> result.with("supportedVersions", negotiation.supported());
      default -> result;
    };
  }

  @Override
  public JsonObject failure(Throwable failure, Call call) {
    if (failure instanceof RpcException error) {
      // An error from the server behind the relay is passed on as it is.
      throw error instanceof PeerError ? new RpcException(error.json()) : error;
    }
    return failure instanceof ToolException && call.method().equals("tools/call")
        ? ToolResult.error(String.valueOf(failure.getMessage())).json()
        : super.failure(failure, call);
  }

  private record Request(RunningCall context) implements RelayedRequest {
    @Override
    public String method() {
      return context.method();
    }

    @Override
    public Revision revision() {
      return context.revision();
    }

    @Override
    public Object session() {
      return context.connection;
    }

    @Override
    public void watchSession(Consumer<Message.Notification> listener, Runnable onEnd) {
      context.connection.listener = listener;
      var unused = context.connection.closed.onCancel(onEnd);
    }

    @Override
    public boolean hears(LogLevel level) {
      return context.hears(level);
    }

    @Override
    public void tell(String method, JsonObject params) {
      send(new Message.Notification(method, Dialect.notification(method, params, revision())));
    }

    @Override
    public void requireAskable(String method, JsonObject params) {
      try {
        Rounds.requireCapabilities(
            context, JsonObject.of("question", JsonObject.of("method", method, "params", params)));
      } catch (ToolException e) {
        throw new RpcException(RpcException.METHOD_NOT_FOUND, String.valueOf(e.getMessage()));
      }
    }

    @Override
    public JsonObject ask(String method, JsonObject params) {
      requireAskable(method, params);
      return context.connection.ask(
          method, Dialect.request(method, params, revision()), this::send, null);
    }

    @Override
    public JsonObject holdOpen() {
      context.holdOpen();
      return Changes.tag(context);
    }

    private void send(Message message) {
      if (!context.trySend(message) && context.hasSession()) {
        context.session().send(message);
      }
    }
  }
}
