package dev.chela.mcp.server.internal.serving;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.requests.PendingRequests;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.protocol.transport.Service;
import dev.chela.mcp.protocol.transport.Session;
import dev.chela.mcp.server.Relay;
import dev.chela.mcp.server.internal.calls.Route;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Admits one client's messages, and keeps its requests in flight so that they can be cancelled. */
public final class ServerConnection implements Service.Connection {
  final Engine engine;
  final Session session;

  /** Given when no more messages will come. */
  final Cancellation inputEnded = new Cancellation();

  /** Given when the client has gone, and its calls have been cancelled. */
  final Cancellation closed = new Cancellation();

  /** Takes the client's notifications other than cancellations, for a {@link Relay}. */
  volatile @Nullable Consumer<Message.Notification> listener;

  private final Map<Object, RunningCall> running = new ConcurrentHashMap<>();

  /** Counts each call twice, for its reply and its handler: a cancelled handler may run on. */
  private final AtomicInteger unfinished = new AtomicInteger();

  private final CompletableFuture<Void> drained = new CompletableFuture<>();

  @GuardedBy("this")
  private @Nullable PendingRequests questions;

  public ServerConnection(Engine engine, Session session) {
    this.engine = engine;
    this.session = session;
    if (Negotiation.agreed(session) != null) {
      engine.changes.follow(session);
    }
  }

  @Override
  public @Nullable Runnable accept(Message message, Exchange exchange) {
    if (message instanceof Message.Request request) {
      try {
        return admit(request, exchange);
      } catch (RpcException refusal) {
        exchange.finish(new Message.Failure(request.id(), refusal));
      }
    } else if (message instanceof Message.Notification notification) {
      exchange.finish(null);
      return notified(notification);
    } else if (message instanceof Message.Batch batch) {
      return BatchExchange.accept(batch, this, exchange);
    } else if (message instanceof Message.Malformed bad && !bad.isResponse()) {
      // JSON-RPC trusts nothing in a text that does not parse, not even its id.
      boolean unreadable = bad.error().code() == RpcException.PARSE_ERROR;
      exchange.finish(new Message.Failure(unreadable ? null : bad.id(), bad.error()));
    } else {
      exchange.finish(null);
      questions().answer(message);
    }
    return null;
  }

  private RunningCall admit(Message.Request request, Exchange exchange) {
    engine.requireOpen();
    Revision revision = engine.negotiation.classify(request, session);
    Route route = engine.admit(request, revision, exchange.caller());
    RunningCall call = register(new RunningCall(this, exchange, request, revision, route, null));
    if (request.method().equals("initialize")) {
      engine.changes.follow(session);
    }
    return call;
  }

  /** Counts a call among those in flight, or refuses it. */
  RunningCall register(RunningCall call) {
    engine.admission.enter(call.caller());
    if (running.putIfAbsent(call.id(), call) != null) {
      engine.admission.leave(call.caller());
      throw new RpcException(
          RpcException.INVALID_REQUEST,
          "A request with id " + Json.describe(call.id()) + " is still running");
    }
    unfinished.addAndGet(2);
    return call;
  }

  private @Nullable Runnable notified(Message.Notification notification) {
    Object id = notification.params().get("requestId");
    if (id == null || !notification.method().equals("notifications/cancelled")) {
      Consumer<JsonObject> handler = engine.settings.notified.get(notification.method());
      if (handler != null) {
        return () ->
            Log.guard(
                "The handler of " + notification.method() + " failed",
                () -> handler.accept(notification.params()));
      }
      Consumer<Message.Notification> told = listener;
      return told == null ? null : () -> told.accept(notification);
    }
    RunningCall call = running.get(id);
    if (call != null) {
      call.cancel();
    }
    return null;
  }

  /** Sends the client a request through {@code sender}, and waits for its result. */
  JsonObject ask(
      String method, JsonObject params, Consumer<Message> sender, @Nullable Cancellation until) {
    Duration timeout = engine.settings.answerTimeout;
    // The id is random, because the answer may arrive at another node, and be offered to all.
    return questions()
        .send(UUID.randomUUID().toString(), method, params, sender)
        .await(timeout, timeout, null, until);
  }

  /** Returns the requests that the server has sent to this client. */
  synchronized PendingRequests questions() {
    if (questions == null) {
      PendingRequests pending = new PendingRequests();
      inputEnded.onCancel(() -> pending.end(new TransportException("it has gone")));
      questions = pending;
    }
    return questions;
  }

  /** Frees a call's id before its reply is sent, since the client may then use it again at once. */
  void release(Object id) {
    running.remove(id);
  }

  /** Notes that a call's handler has returned, or that its reply has gone to the transport. */
  void partFinished() {
    if (unfinished.decrementAndGet() == 0 && inputEnded.isCancelled()) {
      drained.complete(null);
    }
  }

  @Override
  public CompletableFuture<Void> drain() {
    inputEnded.cancel();
    if (unfinished.get() == 0) {
      drained.complete(null);
    }
    return drained;
  }

  @Override
  public void announceAllChanges() {
    engine.changes.announceAllTo(session);
  }

  @Override
  public void close() {
    engine.changes.unfollow(session);
    for (RunningCall call : running.values()) {
      call.cancel();
    }
    inputEnded.cancel();
    closed.cancel();
  }
}
