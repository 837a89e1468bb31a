package dev.chela.mcp.server;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.protocol.transport.Sender;
import dev.chela.mcp.protocol.transport.Session;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Reads a resource for a subscriber and drops the contents. Only that shows whether its handler, or
 * an interceptor, would refuse the subscriber, who must then not learn when it changes.
 */
final class TrialRead implements Exchange {
  private final Sender sender;

  private TrialRead(Sender sender) {
    this.sender = sender;
  }

  /** Returns the error that reading would give, or null if it would succeed. */
  static @Nullable RpcException refusal(Engine engine, String uri, Sender sender, JsonObject meta) {
    try {
      engine.offerings.requireAccess("resources/read", JsonObject.of("uri", uri), sender.caller());
    } catch (RpcException hidden) {
      return hidden;
    }
    // A stateless request returns its questions, where any other would put them to the user.
    Call read =
        new Call(
            new ServerConnection(engine, Session.none()),
            new TrialRead(sender),
            new Message.Request(
                "subscription",
                "resources/read",
                JsonObject.of("uri", uri, "_meta", meta.without(Meta.CLIENT_CAPABILITIES))),
            Revision.V2026_07_28,
            null);
    Object outcome = new Handling(read, engine.settings.interceptors).attempt(null);
    try {
      outcome = outcome instanceof CompletableFuture<?> later ? later.get() : outcome;
    } catch (ExecutionException e) {
      outcome = e;
    } catch (InterruptedException e) {
      read.cancellation().cancel();
      throw Threads.interrupted("Reading " + uri);
    }
    RpcException error =
        outcome instanceof Throwable failure
            ? Failures.toError(Failures.unwrap(failure), "resources/read")
            : null;
    boolean asks =
        error == null
            ? "input_required".equals(((JsonObject) outcome).get("resultType"))
            : error.code() == RpcException.MISSING_CAPABILITY;
    // For anyone else, "not found" is how a handler keeps one user's things from another.
    if (sender.caller().equals(Caller.LOCAL)
        && (asks || (error != null && isMissing(error, uri)))) {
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
  public Caller caller() {
    return sender.caller();
  }

  @Override
  public @Nullable Map<String, String> headers() {
    return sender.headers();
  }

  @Override
  public @Nullable Executor threadContext() {
    return sender.threadContext();
  }

  @Override
  public void send(Message message) {}

  @Override
  public void finish(@Nullable Message reply) {}
}
