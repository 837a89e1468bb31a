package dev.chela.openclaw.proxy;

import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.Dialect;
import dev.chela.mcp.protocol.internal.Threads;
import dev.chela.mcp.server.RelayedRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call at the target, for a stateless client. A target with a session, or a task, asks its
 * questions in mid-call, whereas the client expects them as a result and then repeats its request.
 * So the call waits here between the client's requests, and is sent only once.
 */
final class Conversation {
  /** Starts a {@code requestState} of ours. Any other is the target's. */
  static final String STATE_PREFIX = "chela-proxy:";

  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final String KEY = "question";

  private record Question(JsonObject request, CompletableFuture<JsonObject> answer) {}

  final String state = STATE_PREFIX + UUID.randomUUID();
  final Cancellation cancellation = new Cancellation();

  /** Questions, and last the result or the failure. */
  private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();

  /** The question that the client has been given, until it comes back. */
  private final AtomicReference<@Nullable Question> asked = new AtomicReference<>();

  private volatile RelayedRequest latest;
  private volatile @Nullable Thread worker;

  Conversation(RelayedRequest first) {
    latest = first;
  }

  /** Returns the client's latest request. */
  RelayedRequest request() {
    return latest;
  }

  boolean runsOnThisThread() {
    return Thread.currentThread().equals(worker);
  }

  boolean awaitsClient() {
    return asked.get() != null;
  }

  /** Starts the call, and returns its result or its first question. */
  JsonObject start(Supplier<JsonObject> call) {
    Threads.execute(
        () -> {
          worker = Thread.currentThread();
          Object outcome;
          try {
            outcome = call.get();
          } catch (RuntimeException | Error e) {
            outcome = e;
          }
          worker = null;
          events.add(outcome);
        });
    return next();
  }

  /** Takes the client's answer, and returns the call's result or its next question. */
  JsonObject resume(RelayedRequest repeated) {
    Question question = subject(repeated).equals(subject(latest)) ? asked.getAndSet(null) : null;
    if (question == null) {
      throw unknownState();
    }
    latest = repeated;
    if (repeated.context().params().object("inputResponses").get(KEY) instanceof JsonObject given) {
      question.answer().complete(given);
    } else {
      events.add(question);
    }
    return next();
  }

  /** Waits for the client to answer a question of the target's. */
  JsonObject ask(String method, JsonObject params) {
    latest.requireAskable(method, params);
    JsonObject request =
        JsonObject.of(
            "method", method, "params", Dialect.request(method, params, latest.revision()));
    CompletableFuture<JsonObject> answer = new CompletableFuture<>();
    events.add(new Question(request, answer));
    try (Registration ignored = cancellation.onCancel(() -> answer.cancel(false))) {
      return answer.get();
    } catch (InterruptedException e) {
      answer.cancel(false);
      throw Threads.interrupted(method);
    } catch (ExecutionException | CancellationException e) {
      throw new RpcException(
          RpcException.INTERNAL_ERROR, "The client's request ended before it answered " + method);
    }
  }

  static RpcException unknownState() {
    return RpcException.invalidParams(
        "The requestState has expired, has been used, or is for another request. The call was not sent again");
  }

  private JsonObject next() {
    try (Registration ignored = latest.context().cancellation().onCancel(cancellation::cancel)) {
      Object event = events.take();
      while (event instanceof Question withdrawn && withdrawn.answer().isDone()) {
        event = events.take();
      }
      if (event instanceof Question question) {
        return put(question);
      }
      cancellation.cancel();
      if (event instanceof Error error) {
        throw error;
      } else if (event instanceof RuntimeException failure) {
        throw failure;
      }
      return (JsonObject) event;
    } catch (InterruptedException e) {
      cancellation.cancel();
      throw Threads.interrupted(latest.method());
    }
  }

  private JsonObject put(Question question) {
    asked.set(question);
    Registration expiry =
        Threads.schedule(
            PATIENCE,
            () -> {
              if (asked.compareAndSet(question, null)) {
                cancellation.cancel();
              }
            });
    var unused = cancellation.onCancel(expiry::close);
    return JsonObject.of(
        "resultType",
        "input_required",
        "inputRequests",
        JsonObject.of(KEY, question.request()),
        "requestState",
        state);
  }

  private static List<@Nullable Object> subject(RelayedRequest request) {
    JsonObject params = request.context().params();
    return Arrays.asList(
        request.method(), params.get("name"), params.get("uri"), params.object("arguments"));
  }
}
