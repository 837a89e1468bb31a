package dev.chela.mcp.server.internal.changes;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.transport.Sender;
import dev.chela.mcp.server.internal.calls.ForwardingExchange;
import dev.chela.mcp.server.internal.offerings.Offerings;
import dev.chela.mcp.server.internal.offerings.ResourceEntry;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a resource for a subscriber and drops the contents. Only that shows whether its handler, or
 * an interceptor, would refuse the subscriber, who must then not learn when it changes.
 */
final class TrialRead extends ForwardingExchange {
  TrialRead(Sender sender) {
    super(sender);
  }

  /** Returns the error that reading would give, or null if it would succeed. */
  @Nullable RpcException refusal(
      Changes.Server server, Offerings offerings, String uri, JsonObject meta) {
    try {
      offerings.requireAccess("resources/read", JsonObject.of("uri", uri), caller());
    } catch (RpcException hidden) {
      return hidden;
    }
    JsonObject params = JsonObject.of("uri", uri, "_meta", meta.without(Meta.CLIENT_CAPABILITIES));
    Message reply =
        server.callOnce(this, new Message.Request("subscription", "resources/read", params));
    RpcException error = reply instanceof Message.Failure failure ? failure.error() : null;
    boolean asks =
        error == null
            ? "input_required".equals(((Message.Result) reply).result().get("resultType"))
            : error.code() == RpcException.MISSING_CAPABILITY;
    // The local user may wait for a missing resource. To others, "not found" may mean "not yours".
    if (caller().equals(Caller.LOCAL) && (asks || (error != null && isMissing(error, uri)))) {
      return null;
    }
    return asks
        ? RpcException.invalidParams(
            "This resource asks a question before it is read, so it takes no subscriptions")
        : error;
  }

  /** A handler that opens a file which is not there yet just throws. */
  private static boolean isMissing(RpcException error, String uri) {
    return error.code() == RpcException.INTERNAL_ERROR
        || error.json().equals(ResourceEntry.notFound(uri).json());
  }

  /** Returns what is equal for two senders whom no handler can tell apart. */
  static Object identity(Sender sender) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.putAll(Objects.requireNonNullElse(sender.headers(), Map.of()));
    headers.remove("Content-Length");
    return List.of(sender.caller(), headers);
  }

  @Override
  public void send(Message message) {}

  @Override
  public void finish(@Nullable Message reply) {}
}
