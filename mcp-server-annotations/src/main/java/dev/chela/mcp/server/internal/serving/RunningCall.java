package dev.chela.mcp.server.internal.serving;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.protocol.internal.threads.LatencyTracker;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.protocol.transport.Session;
import dev.chela.mcp.server.Answer;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.TaskWork;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Failures;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.calls.Route;
import dev.chela.mcp.server.internal.questions.Rounds;
import dev.chela.mcp.server.internal.tasks.TaskCall;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One admitted request: what may be sent for it, its cancellation and its ending. */
final class RunningCall implements Call, Progress, TaskCall, LatencyTracker.Tracked {
  final ServerConnection connection;
  private final Engine engine;
  private final Exchange exchange;
  private final Message.Request request;
  private final Revision revision;
  private final TaskWork.@Nullable Body taskBody;
  private volatile boolean cancelled;
  private boolean heldOpen;

  /** An interceptor may change these three. */
  Route route;

  private String method;
  private JsonObject params;

  /** Held while sending, so that nothing follows the reply. */
  private final Object wire = new Object();

  @GuardedBy("wire")
  private boolean finished;

  @GuardedBy("wire")
  private double lastProgress = Double.NEGATIVE_INFINITY;

  @GuardedBy("this")
  private @Nullable Thread thread;

  @GuardedBy("this")
  private @Nullable Cancellation cancellation;

  @GuardedBy("this")
  private @Nullable Rounds rounds;

  RunningCall(
      ServerConnection connection,
      Exchange exchange,
      Message.Request request,
      Revision revision,
      Route route,
      TaskWork.@Nullable Body taskBody) {
    this.connection = connection;
    this.exchange = exchange;
    this.request = request;
    this.revision = revision;
    this.route = route;
    this.taskBody = taskBody;
    engine = connection.engine;
    method = request.method();
    params = request.params();
  }

  /** Transports run this where they like, so this is where a handler moves to a given executor. */
  @Override
  public void run() {
    Executor executor = engine.settings.executor;
    if (executor == Threads.SHARED || !namesHandler()) {
      handle();
      return;
    }
    try {
      executor.execute(() -> Log.guard("A request failed outside its handler", this::handle));
    } catch (RuntimeException | Error rejected) {
      String cause = "The server's executor is full or stopped, and did not run this request";
      complete(new Outcome.Failure(new RpcException(RpcException.OVERLOADED, cause)));
    }
  }

  /**
   * Goes by the method and not the route, since an interceptor may put a real name in its place.
   */
  private boolean namesHandler() {
    return method.equals("tools/call")
        || method.equals("prompts/get")
        || method.equals("resources/read");
  }

  private void handle() {
    complete(new Handling(this, engine, taskBody).attempt(null));
  }

  /** Every admitted call ends here, once, whatever has happened to it. */
  private void complete(Outcome outcome) {
    if (outcome instanceof Outcome.Later later) {
      var unused = later.next().exceptionally(Outcome.Failure::new).thenAccept(this::complete);
      return;
    }
    Message reply = null;
    try {
      reply = cancelled ? null : reply(outcome);
    } finally {
      engine.admission.leave(caller());
      connection.partFinished();
      if (heldOpen && reply instanceof Message.Result result) {
        engine.holdOpen(this, () -> finish(result));
      } else {
        finish(reply);
      }
    }
  }

  private Message reply(Outcome outcome) {
    if (outcome instanceof Outcome.Result result) {
      try {
        JsonObject json = route.adapt(result.json(), revision);
        return new Message.Result(id(), engine.negotiation.outgoing(method, json, revision));
      } catch (RuntimeException | Error e) {
        return reply(new Outcome.Failure(e));
      }
    }
    Throwable failure = Failures.unwrap(((Outcome.Failure) outcome).cause());
    return new Message.Failure(id(), Dialect.error(Failures.toError(failure, method), revision));
  }

  /** Ends the exchange. A cancellation calls this without waiting for the handler to stop. */
  private void finish(@Nullable Message reply) {
    synchronized (wire) {
      if (finished) {
        return;
      }
      finished = true;
    }
    connection.release(id());
    try {
      exchange.finish(cancelled ? null : reply);
      if (heldOpen && !cancelled && reply instanceof Message.Result) {
        exchange.send(
            new Message.Notification("notifications/cancelled", JsonObject.of("requestId", id())));
      }
    } finally {
      connection.partFinished();
      if (heldOpen) {
        cancellation().cancel();
      }
    }
  }

  /** Silences the call at once, and stops it on another thread, because that may block. */
  @Override
  public void cancel() {
    cancelled = true;
    // Not on the server's executor, whose threads may all be held by calls that wait for this.
    Threads.execute(
        () -> {
          cancellation().cancel();
          finish(null);
        });
  }

  boolean isCancelled() {
    return cancelled;
  }

  @Override
  public synchronized Cancellation cancellation() {
    if (cancellation == null) {
      cancellation = new Cancellation();
      cancellation.onCancel(this::interrupt);
    }
    return cancellation;
  }

  synchronized void setThread(@Nullable Thread thread) {
    this.thread = thread;
  }

  private synchronized void interrupt() {
    if (thread != null) {
      thread.interrupt();
    }
  }

  /** Makes this the request that an interceptor has passed on in its place. */
  void reroute(String newMethod, JsonObject newParams) {
    route = engine.route(newMethod, newParams, revision);
    method = newMethod;
    params = newParams;
  }

  @Override
  public void holdOpen() {
    heldOpen = true;
  }

  @Override
  public void notify(String method, JsonObject params) {
    send(new Message.Notification(method, Dialect.notification(method, params, revision)));
  }

  @Override
  public JsonObject request(String method, JsonObject params) {
    return connection.ask(
        method, Dialect.request(method, params, revision), this::send, cancellation());
  }

  private void send(Message message) {
    // A question is withdrawn even after the end. Otherwise the user would answer it for nobody.
    if (!trySend(message)
        && message instanceof Message.Notification withdrawal
        && withdrawal.method().equals("notifications/cancelled")) {
      session().send(withdrawal);
    }
  }

  /** Sends a message with this request, or returns false if the request has ended. */
  boolean trySend(Message message) {
    synchronized (wire) {
      if (finished || cancelled) {
        return false;
      }
      exchange.send(message);
      return true;
    }
  }

  /** Returns whether the client has asked for log messages of this level. */
  boolean hears(LogLevel level) {
    LogLevel least = Negotiation.logLevel(this);
    return least != null && level.compareTo(least) >= 0;
  }

  @Override
  public void log(LogLevel level, Object data) {
    if (hears(level)) {
      notify(
          "notifications/message",
          JsonObject.of("level", level.id())
              .withOptional("logger", params.string("name"))
              .with("data", engine.settings.types.encode(data)));
    }
  }

  @Override
  public void report(double done, double total, String message) {
    Object token = meta().get(Meta.PROGRESS_TOKEN);
    synchronized (wire) {
      // The protocol requires progress to grow with every notification.
      if ((token instanceof String || token instanceof Number)
          && Double.isFinite(done)
          && done > lastProgress) {
        lastProgress = done;
        notify(
            "notifications/progress",
            JsonObject.of(Meta.PROGRESS_TOKEN, token, "progress", number(done))
                .withOptional("total", total > 0 && Double.isFinite(total) ? number(total) : null)
                .withOptional("message", message.isEmpty() ? null : message));
      }
    }
  }

  /** Counts go out as "3", not "3.0". */
  private static Number number(double value) {
    return value == (long) value ? (Number) (long) value : (Number) value;
  }

  synchronized Rounds rounds() {
    if (rounds == null) {
      rounds = new Rounds(this, engine.settings.name, engine::cipher);
    }
    return rounds;
  }

  /** Returns false if questions have to go back as the result, for the client to call again. */
  boolean canWaitForAnswers() {
    return hasSession() || taskBody != null;
  }

  @Override
  public <T> Answer<T> ask(Question<T> question) {
    if (!canWaitForAnswers()) {
      requireTasks();
      throw new IllegalStateException(
          "Only a task can ask from its body. Use TaskSupport.OPTIONAL or REQUIRED");
    }
    return rounds().askInline(question);
  }

  boolean takesTasks() {
    return !hasSession() && clientCapabilities().object("extensions").containsKey(Meta.TASKS);
  }

  @Override
  public void requireTasks() {
    if (!takesTasks()) {
      throw Negotiation.tasksNeeded();
    }
  }

  @Override
  public void answer(Message response) {
    connection.questions().answer(response);
  }

  @Override
  public CompletableFuture<Void> stopped() {
    return connection.drain();
  }

  @Override
  public JsonObject inputResponses() {
    return rounds().responses;
  }

  @Override
  public JsonObject requestState() {
    return rounds().state;
  }

  @Override
  public Implementation clientInfo() {
    return new Implementation(Negotiation.declared(this, Meta.CLIENT_INFO, Params.CLIENT_INFO));
  }

  @Override
  public JsonObject clientCapabilities() {
    return Negotiation.declared(this, Meta.CLIENT_CAPABILITIES, Negotiation.CAPABILITIES);
  }

  @Override
  public Object id() {
    return request.id();
  }

  @Override
  public String method() {
    return method;
  }

  @Override
  public JsonObject params() {
    return params;
  }

  @Override
  public JsonObject sentParams() {
    return request.params();
  }

  @Override
  public Revision revision() {
    return revision;
  }

  @Override
  public boolean hasSession() {
    return !revision.isStateless();
  }

  @Override
  public Session session() {
    return connection.session;
  }

  @Override
  public Exchange exchange() {
    return exchange;
  }

  @Override
  public Caller caller() {
    return exchange.caller();
  }

  @Override
  public Map<String, String> headers() {
    return requireNonNullElse(exchange.headers(), Map.of());
  }

  @Override
  public void releaseConnection() {
    exchange.releaseConnection();
  }

  @Override
  public Progress progress() {
    return this;
  }

  @Override
  public LatencyTracker latency() {
    return route.latency;
  }
}
