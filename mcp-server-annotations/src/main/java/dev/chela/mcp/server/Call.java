package dev.chela.mcp.server;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.Dialect;
import dev.chela.mcp.protocol.internal.Meta;
import dev.chela.mcp.protocol.internal.Pace;
import dev.chela.mcp.protocol.transport.Exchange;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One request, from its admission to its reply. */
final class Call implements Pace.Paced, RequestContext {
  final ServerConnection connection;
  private final Engine engine;
  private final Exchange exchange;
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
  private @Nullable Progress progress;

  /**
   * Admits a request.
   *
   * @throws RpcException if it is refused
   */
  Call(ServerConnection connection, Exchange exchange, Message.Request request, Revision revision) {
    this.connection = connection;
    this.exchange = exchange;
    this.request = request;
    this.revision = revision;
    engine = connection.engine;
    method = request.method();
    params = request.params();
    try {
      route = engine.route(method, params, revision);
    } catch (RpcException refusal) {
      if (engine.settings.interceptors.isEmpty()) {
        throw refusal;
      }
      // An interceptor may want to log the refusal, or to answer the request itself.
      route = Route.refusing(refusal);
    }
  }

  @Override
  public void run() {
    Object outcome;
    setThread(Thread.currentThread());
    try {
      outcome =
          cancelled
              ? JsonObject.EMPTY
              : engine.settings.interceptors.isEmpty() ? start() : intercepted();
    } catch (RuntimeException | Error e) {
      outcome = e;
    }
    setThread(null);
    // The thread serves other calls next, so this call's interrupt must not linger.
    Thread.interrupted();
    if (outcome instanceof CompletableFuture<?> later) {
      var unused =
          later.whenComplete((result, failure) -> reply(failure == null ? result : failure));
    } else {
      reply(outcome);
    }
  }

  /** Runs the handler, and returns the result or a future of it. */
  @SuppressWarnings("FutureReturnValueIgnored") // Both callers look for a future.
  private Object start() {
    Object value;
    try {
      value = route.start(this);
    } catch (Exception | Error e) {
      return failed(e);
    }
    if (value instanceof CompletionStage<?> stage) {
      CompletableFuture<?> future = stage.toCompletableFuture();
      cancellation().onCancel(() -> future.cancel(true));
      return future.handle((done, failure) -> failure == null ? succeeded(done) : failed(failure));
    }
    return succeeded(value);
  }

  private JsonObject succeeded(@Nullable Object value) {
    try {
      return route.result(value, this);
    } catch (RuntimeException | Error e) {
      return failed(e);
    }
  }

  private JsonObject failed(Throwable failure) {
    if (cancelled) {
      throw new CancellationException(method + " was cancelled");
    }
    return route.failure(Failures.unwrap(failure), this);
  }

  private JsonObject intercepted() {
    Interceptor.Chain handler = this::proceed;
    return requireNonNull(
        handler
            .behind(engine.settings.interceptors)
            .proceed(new Invocation(method, params, revision)),
        "An interceptor returned null");
  }

  @SuppressWarnings("ReferenceEquality") // Only a changed request needs admitting again.
  private JsonObject proceed(Invocation call) {
    if (call.params() != params || !call.method().equals(method)) {
      route = engine.route(call.method(), call.params(), revision);
      method = call.method();
      params = call.params();
    }
    Object outcome = start();
    try {
      return (JsonObject) (outcome instanceof CompletableFuture<?> later ? later.join() : outcome);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Sends a result, or the error for a {@link Throwable}. */
  private void reply(Object outcome) {
    engine.callsInFlight.decrementAndGet();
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
      finish(new Message.Failure(request.id(), Failures.toError(failure, method)));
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

  /** Sends a notification that belongs to this request, unless the request has ended. */
  void notify(String notification, JsonObject params) {
    synchronized (wire) {
      if (!finished && !cancelled) {
        exchange.send(
            new Message.Notification(
                notification, Dialect.notification(notification, params, revision)));
      }
    }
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

  Revision revision() {
    return revision;
  }

  @Override
  public Pace pace() {
    return route.pace;
  }

  @Override
  public synchronized Progress progress() {
    if (progress == null) {
      progress = new ProgressReports(this);
    }
    return progress;
  }

  @Override
  public synchronized Cancellation cancellation() {
    if (cancellation == null) {
      cancellation = new Cancellation();
      cancellation.onCancel(this::interrupt);
    }
    return cancellation;
  }

  @Override
  public JsonObject meta() {
    return params.object("_meta");
  }

  @Override
  public Implementation clientInfo() {
    return new Implementation(declared(Meta.CLIENT_INFO, Negotiation.CLIENT_INFO));
  }

  @Override
  public JsonObject clientCapabilities() {
    return declared(Meta.CLIENT_CAPABILITIES, Negotiation.CAPABILITIES);
  }

  private JsonObject declared(String inMeta, String inSession) {
    return revision.isStateless()
        ? request.params().object("_meta").object(inMeta)
        : connection.session.state().object(inSession);
  }

  private synchronized void setThread(@Nullable Thread thread) {
    this.thread = thread;
  }

  private synchronized void interrupt() {
    if (thread != null) {
      thread.interrupt();
    }
  }
}
