package dev.chela.mcp.server;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.protocol.internal.threads.LatencyTracker;
import dev.chela.mcp.protocol.transport.Exchange;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request: its admission, what may be sent for it, its cancellation and its reply. */
final class Call implements LatencyTracker.Tracked {
  final ServerConnection connection;
  private final Engine engine;
  final Exchange exchange;
  private final List<Interceptor> interceptors;
  private final Message.Request request;
  private final Revision revision;

  /** An interceptor may change these three. */
  private String method;

  private JsonObject params;
  private Route route;

  /** Held while sending, so that nothing follows the reply. */
  final Object wire = new Object();

  private boolean finished;
  private volatile boolean cancelled;
  private boolean heldOpen;

  private @Nullable Thread thread;
  private @Nullable Cancellation cancellation;
  private @Nullable Rounds rounds;
  private final CallContext context = new CallContext(this);

  /**
   * Admits a request.
   *
   * @param taskBody what to run, if this is the background part of a request that has been admitted
   * @throws RpcException if it is refused
   */
  Call(
      ServerConnection connection,
      Exchange exchange,
      Message.Request request,
      Revision revision,
      @Nullable Route taskBody) {
    this.connection = connection;
    this.exchange = exchange;
    this.request = request;
    this.revision = revision;
    engine = connection.engine;
    method = request.method();
    params = request.params();
    interceptors = taskBody == null ? engine.settings.interceptors : List.of();
    try {
      route = taskBody != null ? taskBody : engine.route(method, params, revision);
    } catch (RpcException refusal) {
      if (interceptors.isEmpty()) {
        throw refusal;
      }
      // An interceptor may want to log the refusal, or to answer the request itself.
      route = Route.refusing(refusal);
    }
    // The older SSE transport can give a 403 only now. A filter has to be asked first, though.
    if (route instanceof Entry entry
        && engine.settings.filter == null
        && !exchange.caller().hasScopes(entry.scopes)) {
      throw AccessException.insufficientScope(entry.scopes);
    }
  }

  @Override
  public void run() {
    Object outcome = new Handling(this, interceptors).attempt(null);
    if (outcome instanceof CompletableFuture<?> later) {
      var unused =
          later.whenComplete((result, failure) -> reply(failure == null ? result : failure));
    } else {
      reply(outcome);
    }
  }

  /** Returns the scopes that the request's target needs. */
  List<String> scopes() {
    return route instanceof Entry entry ? entry.scopes : List.of();
  }

  /** Sends a result, or the error for a {@link Throwable}. */
  private void reply(Object outcome) {
    engine.admission.leave(caller());
    connection.partFinished();
    if (cancelled) {
      finish(null);
    } else if (outcome instanceof JsonObject result) {
      JsonObject sent =
          engine.negotiation.outgoing(method, route.adapt(result, revision), revision);
      Message reply = new Message.Result(request.id(), sent);
      if (heldOpen) {
        Registration waiting = connection.inputEnded.onCancel(() -> finish(reply));
        cancellation().onCancel(waiting::close);
      } else {
        finish(reply);
      }
    } else {
      Throwable failure = Failures.unwrap((Throwable) outcome);
      finish(
          new Message.Failure(
              request.id(), Dialect.error(Failures.toError(failure, method), revision)));
    }
  }

  private void finish(@Nullable Message reply) {
    synchronized (wire) {
      if (finished) {
        return;
      }
      finished = true;
    }
    connection.release(request.id());
    try {
      exchange.finish(cancelled ? null : reply);
      if (heldOpen && !cancelled && reply instanceof Message.Result) {
        exchange.send(
            new Message.Notification("notifications/cancelled", JsonObject.of("requestId", id())));
      }
    } finally {
      connection.partFinished();
    }
    if (heldOpen) {
      cancellation().cancel();
    }
  }

  /** Silences the call at once, and returns the work of stopping it, which may block. */
  Runnable cancel() {
    cancelled = true;
    return () -> {
      cancellation().cancel();
      finish(null);
    };
  }

  /**
   * Keeps the reply back until the connection ends, without holding a thread. The call's {@link
   * #cancellation} is given however it ends.
   */
  void holdOpen() {
    heldOpen = true;
  }

  void notify(String notification, JsonObject params) {
    send(
        new Message.Notification(
            notification, Dialect.notification(notification, params, revision)));
  }

  /** Sends a message that belongs to this request, unless the request has ended. */
  void send(Message message) {
    synchronized (wire) {
      if (!finished && !cancelled) {
        exchange.send(message);
      } else if (message instanceof Message.Notification withdrawal
          && withdrawal.method().equals("notifications/cancelled")) {
        // The user must not be left with a question that nobody waits on.
        connection.session.send(withdrawal);
      }
    }
  }

  /** Sends a message with this request while it runs, and afterwards to its session, if any. */
  void sendOrPost(Message message) {
    synchronized (wire) {
      if (!finished && !cancelled) {
        exchange.send(message);
      } else if (!revision.isStateless()) {
        connection.session.send(message);
      }
    }
  }

  /** Makes this the request that an interceptor has passed on in its place. */
  void reroute(String newMethod, JsonObject newParams) {
    route = engine.route(newMethod, newParams, revision);
    method = newMethod;
    params = newParams;
  }

  /** Goes on with the rest of a tool, for a client that takes no tasks. */
  void continueAs(Route body) {
    route = body;
  }

  Route route() {
    return route;
  }

  boolean isCancelled() {
    return cancelled;
  }

  boolean isTask() {
    return exchange instanceof RunningTask;
  }

  Object id() {
    return request.id();
  }

  String method() {
    return method;
  }

  JsonObject params() {
    return params;
  }

  /** Returns the parameters before any interceptor changed them. */
  JsonObject sentParams() {
    return request.params();
  }

  Revision revision() {
    return revision;
  }

  @Override
  public LatencyTracker latency() {
    return route.latency;
  }

  Caller caller() {
    return exchange.caller();
  }

  CallContext context() {
    return context;
  }

  synchronized Rounds rounds() {
    if (rounds == null) {
      rounds = new Rounds(this);
    }
    return rounds;
  }

  synchronized Cancellation cancellation() {
    if (cancellation == null) {
      cancellation = new Cancellation();
      cancellation.onCancel(this::interrupt);
    }
    return cancellation;
  }

  JsonObject clientCapabilities() {
    return declared(Meta.CLIENT_CAPABILITIES, Negotiation.CAPABILITIES);
  }

  /** Returns what the client said of itself, which each era keeps in another place. */
  JsonObject declared(String inMeta, String inSession) {
    return revision.isStateless()
        ? request.params().object("_meta").object(inMeta)
        : connection.session.state().object(inSession);
  }

  synchronized void setThread(@Nullable Thread thread) {
    this.thread = thread;
  }

  private synchronized void interrupt() {
    if (thread != null) {
      thread.interrupt();
    }
  }
}
