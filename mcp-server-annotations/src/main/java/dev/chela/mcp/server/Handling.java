package dev.chela.mcp.server;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes a call through the interceptors and its handler, and through the questions or the task that
 * the handler asks for.
 */
final class Handling {
  private static final String NO_STORE = "The server cannot reach its store";

  private final Call call;
  private final Engine engine;
  private final List<Interceptor> interceptors;
  private volatile boolean hasProceeded;

  Handling(Call call, List<Interceptor> interceptors) {
    this.call = call;
    this.interceptors = interceptors;
    engine = call.connection.engine;
  }

  /**
   * Starts the request, or takes a further step that its handler has asked for, on this thread.
   *
   * @return a result, a future of one, or a {@link Throwable}
   */
  Object attempt(@Nullable Object step) {
    Executor threadContext = call.exchange.threadContext();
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
    call.setThread(Thread.currentThread());
    try {
      if (call.isCancelled()) {
        return JsonObject.EMPTY;
      }
      return step != null ? succeeded(step) : interceptors.isEmpty() ? start() : intercepted();
    } catch (RuntimeException | Error e) {
      return e;
    } finally {
      call.setThread(null);
      // The thread serves other calls next, so this call's interrupt must not linger.
      Thread.interrupted();
    }
  }

  /** Runs the handler, and returns the result or a future of it. */
  @SuppressWarnings("FutureReturnValueIgnored") // Every caller looks for a future.
  private Object start() {
    Object value;
    try {
      if (call.route() instanceof Entry entry) {
        engine.offerings.requireAccess(entry, call.method(), call.params(), call.caller());
        if (call.params().containsKey("requestState")) {
          call.rounds();
        }
      }
      value = call.route().start(call);
    } catch (Exception | Error e) {
      return failed(e);
    }
    if (value instanceof CompletionStage<?> stage) {
      CompletableFuture<?> future = stage.toCompletableFuture();
      call.cancellation().onCancel(() -> future.cancel(true));
      return future.handle(this::resumed).thenCompose(Function.identity());
    }
    return succeeded(value);
  }

  private CompletableFuture<Object> resumed(@Nullable Object value, @Nullable Throwable failure) {
    if (value instanceof InputRequired || value instanceof TaskWork) {
      // Waiting for the user must not hold the thread that completed the future.
      return CompletableFuture.supplyAsync(() -> attempt(value), Threads::execute)
          .thenCompose(Handling::asFuture);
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
    if (value instanceof TaskWork work && call.route() instanceof ToolEntry) {
      if (work.support() == TaskSupport.REQUIRED) {
        Tasks.requireDeclared(call);
      }
      Route body = new TaskBody(call.route(), work.body());
      if (work.support() != TaskSupport.NONE && Tasks.isDeclared(call)) {
        return engine.tasks().start(call, body);
      }
      call.continueAs(body);
      return start();
    }
    try {
      if (!(value instanceof InputRequired questions)) {
        return call.route().result(value, call);
      } else if (call.revision().isStateless() && !call.isTask()) {
        return call.rounds().toResult(questions);
      }
      call.rounds().askLive(questions);
    } catch (RuntimeException | Error e) {
      return failed(e);
    }
    return start();
  }

  private JsonObject failed(Throwable failure) {
    if (call.isCancelled()) {
      throw new CancellationException(call.method() + " was cancelled");
    }
    Throwable cause = Failures.unwrap(failure);
    if (cause instanceof StoreException
        && (call.route() instanceof Entry || call.route() instanceof TaskBody)) {
      // That error would tell the client that nothing ran, and that it may ask again.
      cause = new ToolException(NO_STORE, cause);
    }
    return call.route().failure(cause, call);
  }

  private JsonObject intercepted() {
    JsonObject params = call.params();
    if (call.route() instanceof ResourceEntry resource) {
      // An interceptor that decides by the URI must not be passed by another spelling of it.
      String uri = Params.string(params, "uri");
      var unused = resource.variables(uri);
      params = params.with("uri", resource.respell(uri));
    }
    try {
      return intercept(0, new Invocation(call.method(), params, call.revision(), call.id()));
    } catch (StoreException e) {
      // That error would tell the client that nothing ran, and that it may ask again.
      throw hasProceeded ? new RpcException(RpcException.INTERNAL_ERROR, NO_STORE) : e;
    }
  }

  private JsonObject intercept(int index, Invocation request) {
    if (index == interceptors.size()) {
      return proceed(request);
    }
    // An interceptor may answer by itself, as a cache does, with what another caller was given.
    engine.offerings.requireAccess(request.method(), request.params(), call.caller());
    JsonObject result =
        interceptors.get(index).intercept(request, passed -> intercept(index + 1, passed));
    return engine.offerings.withoutHidden(
        request.method(), requireNonNull(result, "An interceptor returned null"), call.caller());
  }

  @SuppressWarnings("ReferenceEquality") // Only a changed request needs admitting again.
  private JsonObject proceed(Invocation passed) {
    if (passed.params() != call.params() || !passed.method().equals(call.method())) {
      call.reroute(passed.method(), passed.params());
    }
    Object outcome = start();
    hasProceeded = true;
    try {
      return (JsonObject) (outcome instanceof CompletableFuture<?> later ? later.join() : outcome);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
