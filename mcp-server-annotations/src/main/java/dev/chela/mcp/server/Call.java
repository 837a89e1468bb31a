package dev.chela.mcp.server;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.Dialect;
import dev.chela.mcp.protocol.internal.Meta;
import dev.chela.mcp.protocol.internal.Pace;
import dev.chela.mcp.protocol.internal.Threads;
import dev.chela.mcp.protocol.transport.Exchange;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One request, from its admission to its reply. */
final class Call implements Pace.Paced {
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
    Object outcome = attempt(null);
    if (outcome instanceof CompletableFuture<?> later) {
      var unused =
          later.whenComplete((result, failure) -> reply(failure == null ? result : failure));
    } else {
      reply(outcome);
    }
  }

  /**
   * Starts the request, or takes a further step that its handler has asked for, on this thread.
   *
   * @return a result, a future of one, or a {@link Throwable}
   */
  private Object attempt(@Nullable Object step) {
    Executor threadContext = exchange.threadContext();
    if (threadContext == null) {
      return attemptHere(step);
    }
    Object[] outcome = {
      new IllegalStateException(
          "The threadContext executor must run its work on the calling thread")
    };
    Thread caller = Thread.currentThread();
    try {
      threadContext.execute(
          () -> {
            if (Thread.currentThread() == caller) {
              outcome[0] = attemptHere(step);
            }
          });
    } catch (RuntimeException | Error e) {
      return e;
    }
    return outcome[0];
  }

  private Object attemptHere(@Nullable Object step) {
    setThread(Thread.currentThread());
    try {
      if (cancelled) {
        return JsonObject.EMPTY;
      }
      if (step == null && !interceptors.isEmpty() && !caller().hasScopes(scopes())) {
        // An interceptor may answer by itself, as a cache does.
        engine.offerings.requireAccess((Entry) route, this);
      }
      return step != null ? succeeded(step) : interceptors.isEmpty() ? start() : intercepted();
    } catch (RuntimeException | Error e) {
      return e;
    } finally {
      setThread(null);
      // The thread serves other calls next, so this call's interrupt must not linger.
      Thread.interrupted();
    }
  }

  /** Returns the scopes that the request's target needs. */
  List<String> scopes() {
    return route instanceof Entry entry ? entry.scopes : List.of();
  }

  /** Runs the handler, and returns the result or a future of it. */
  @SuppressWarnings("FutureReturnValueIgnored") // Every caller looks for a future.
  private Object start() {
    Object value;
    try {
      if (route instanceof Entry entry) {
        engine.offerings.requireAccess(entry, this);
        if (params.containsKey("requestState")) {
          rounds();
        }
      }
      value = route.start(this);
    } catch (Exception | Error e) {
      return failed(e);
    }
    if (value instanceof CompletionStage<?> stage) {
      CompletableFuture<?> future = stage.toCompletableFuture();
      cancellation().onCancel(() -> future.cancel(true));
      return future.handle(this::resumed).thenCompose(Function.identity());
    }
    return succeeded(value);
  }

  private CompletableFuture<Object> resumed(@Nullable Object value, @Nullable Throwable failure) {
    if (value instanceof InputRequired
        || value
            instanceof
            TaskWork) { // Waiting for the user must not hold the thread that completed the future.
      return CompletableFuture.supplyAsync(() -> attempt(value), Threads::execute)
          .thenCompose(Call::asFuture);
    }
    return asFuture(failure == null ? succeeded(value) : failed(failure));
  }

  private static CompletableFuture<Object> asFuture(Object outcome) {
    if (outcome instanceof CompletableFuture<?> later) {
      return later.thenApply(result -> result);
    }
    return outcome instanceof Throwable failure
        ? CompletableFuture.failedFuture(failure)
        : CompletableFuture.completedFuture(outcome);
  }

  private Object succeeded(@Nullable Object value) {
    if (value instanceof TaskWork work && route instanceof ToolEntry) {
      if (work.support() == TaskSupport.REQUIRED) {
        Tasks.requireDeclared(this);
      }
      Route body = new TaskBody(route, work.body());
      if (work.support() != TaskSupport.NONE && Tasks.isDeclared(this)) {
        return engine.tasks().start(this, body);
      }
      route = body;
      return start();
    }
    try {
      if (!(value instanceof InputRequired questions)) {
        return route.result(value, this);
      } else if (revision.isStateless() && !isTask()) {
        return rounds().toResult(questions);
      }
      rounds().askLive(questions);
    } catch (RuntimeException | Error e) {
      return failed(e);
    }
    return start();
  }

  private JsonObject failed(Throwable failure) {
    if (cancelled) {
      throw new CancellationException(method + " was cancelled");
    }
    Throwable cause = Failures.unwrap(failure);
    if (cause instanceof StoreException && (route instanceof Entry || route instanceof TaskBody)) {
      // That error would tell the client that nothing ran, and that it may ask again.
      cause = new ToolException("The server cannot reach its store", cause);
    }
    return route.failure(cause, this);
  }

  private JsonObject intercepted() {
    Interceptor.Chain handler = this::proceed;
    return requireNonNull(
        handler.behind(interceptors).proceed(new Invocation(method, params, revision, id())),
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
  public Pace pace() {
    return route.pace;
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

  private synchronized void setThread(@Nullable Thread thread) {
    this.thread = thread;
  }

  private synchronized void interrupt() {
    if (thread != null) {
      thread.interrupt();
    }
  }
}
