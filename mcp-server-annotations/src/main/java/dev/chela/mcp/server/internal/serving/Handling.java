package dev.chela.mcp.server.internal.serving;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.server.InputRequired;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.TaskWork;
import dev.chela.mcp.server.ToolException;
import dev.chela.mcp.server.internal.calls.Failures;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.offerings.Entry;
import dev.chela.mcp.server.internal.offerings.ResourceEntry;
import dev.chela.mcp.server.internal.offerings.ToolEntry;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Takes a call through the interceptors and its handler, and through the questions or the task that
 * the handler asks for.
 */
final class Handling {
  private static final String NO_STORE = "The server cannot reach its store";

  private final RunningCall call;
  private final Engine engine;
  private volatile boolean hasProceeded;

  /** The rest of a tool that has returned {@link TaskWork}. It runs in place of the handler. */
  private TaskWork.@Nullable Body body;

  Handling(RunningCall call, Engine engine, TaskWork.@Nullable Body body) {
    this.call = call;
    this.engine = engine;
    this.body = body;
  }

  /**
   * Starts the request on this thread, or takes a further step that its handler has asked for. It
   * throws nothing: even a checked exception, as Kotlin can throw anywhere, becomes the outcome.
   */
  Outcome attempt(@Nullable Object step) {
    try {
      Executor threadContext = call.exchange().threadContext();
      if (threadContext == null) {
        return attemptHere(step);
      }
      AtomicReference<Outcome> outcome = new AtomicReference<>();
      Thread caller = Thread.currentThread();
      threadContext.execute(
          () -> outcome.set(Thread.currentThread() == caller ? attemptHere(step) : null));
      Outcome reached = outcome.get();
      if (reached == null) {
        throw new IllegalStateException(
            "The threadContext executor must run its work on the calling thread");
      }
      return reached;
    } catch (Throwable e) {
      return new Outcome.Failure(e);
    }
  }

  private Outcome attemptHere(@Nullable Object step) {
    call.setThread(Thread.currentThread());
    try {
      if (call.isCancelled()) {
        return new Outcome.Result(JsonObject.EMPTY);
      } else if (step != null) {
        return succeeded(step);
      }
      return body != null || engine.settings.interceptors.isEmpty() ? start() : intercepted();
    } catch (Throwable e) {
      return new Outcome.Failure(e);
    } finally {
      call.setThread(null);
      // The thread serves other calls next, so this call's interrupt must not linger.
      Thread.interrupted();
    }
  }

  private Outcome start() {
    Object value;
    try {
      if (body == null && call.route instanceof Entry entry) {
        engine.offerings.requireAccess(entry, call.method(), call.params(), call.caller());
        if (call.params().containsKey("requestState")) {
          // This refuses a forged state, even if the handler would never read it.
          call.rounds();
        }
      }
      value = body == null ? call.route.start(call) : body.run(call);
    } catch (Throwable e) {
      return failed(e);
    }
    if (value instanceof CompletionStage<?> stage) {
      CompletableFuture<?> future = stage.toCompletableFuture();
      call.cancellation().onCancel(() -> future.cancel(true));
      return new Outcome.Later(future.handle(this::resumed));
    }
    return succeeded(value);
  }

  private Outcome resumed(@Nullable Object value, @Nullable Throwable failure) {
    if (value instanceof TaskWork || (value instanceof InputRequired && call.canWaitForAnswers())) {
      // Waiting for the user must not hold the thread that completed the future.
      // Nor may it queue on the executor, if an interceptor holds a thread there to wait for it.
      Executor executor =
          engine.settings.interceptors.isEmpty() ? engine.settings::continueWith : Threads.SHARED;
      return new Outcome.Later(CompletableFuture.supplyAsync(() -> attempt(value), executor));
    }
    return failure == null ? succeeded(value) : failed(failure);
  }

  private Outcome succeeded(@Nullable Object value) {
    if (value instanceof TaskWork work && body == null && call.route instanceof ToolEntry tool) {
      if (work.support() == TaskSupport.REQUIRED) {
        call.requireTasks();
      }
      if (work.support() != TaskSupport.NONE && call.takesTasks()) {
        return new Outcome.Result(engine.startTask(call, tool, work.body()));
      }
      body = work.body();
      return start();
    }
    try {
      if (!(value instanceof InputRequired questions)) {
        return new Outcome.Result(call.route.result(value, call));
      } else if (!call.canWaitForAnswers()) {
        return new Outcome.Result(call.rounds().toResult(questions));
      }
      call.rounds().askLive(questions);
    } catch (Throwable e) {
      return failed(e);
    }
    return start();
  }

  private Outcome failed(Throwable failure) {
    if (call.isCancelled()) {
      throw new CancellationException(call.method() + " was cancelled");
    }
    Throwable cause = Failures.unwrap(failure);
    if (cause instanceof StoreException && call.route instanceof Entry) {
      // A StoreException would tell the client that nothing ran, and that it may ask again.
      cause = new ToolException(NO_STORE, cause);
    }
    return new Outcome.Result(call.route.failure(cause, call));
  }

  private Outcome intercepted() {
    JsonObject params = call.params();
    if (call.route instanceof ResourceEntry resource) {
      // Interceptors see the declared spelling. Otherwise another would get past a check of the
      // URI.
      String uri = Params.string(params, "uri");
      var unused = resource.variables(uri);
      params = params.with("uri", resource.respell(uri));
    }
    try {
      return new Outcome.Result(
          intercept(0, new Invocation(call.method(), params, call.revision(), call.id())));
    } catch (StoreException e) {
      throw hasProceeded ? new RpcException(RpcException.INTERNAL_ERROR, NO_STORE) : e;
    }
  }

  private JsonObject intercept(int index, Invocation request) {
    if (index == engine.settings.interceptors.size()) {
      return proceed(request);
    }
    // An interceptor may answer by itself, as a cache does, with what another caller was given.
    engine.offerings.requireAccess(request.method(), request.params(), call.caller());
    Interceptor interceptor = engine.settings.interceptors.get(index);
    JsonObject result = interceptor.intercept(request, passed -> intercept(index + 1, passed));
    return engine.offerings.withoutHidden(
        request.method(), requireNonNull(result, "An interceptor returned null"), call.caller());
  }

  @SuppressWarnings("ReferenceEquality") // Only a changed request needs admitting again.
  private JsonObject proceed(Invocation passed) {
    if (passed.params() != call.params() || !passed.method().equals(call.method())) {
      call.reroute(passed.method(), passed.params());
      body = null;
    }
    Outcome outcome = start();
    hasProceeded = true;
    try {
      return outcome instanceof Outcome.Result result ? result.json() : outcome.toFuture().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
