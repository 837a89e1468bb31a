package dev.chela.mcp.protocol.internal.requests;

import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.lang.reflect.UndeclaredThrowableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A call that is passed on to another server. That one may ask its questions in mid-call, whereas
 * our client takes them as a result and then repeats its request. So the call waits here between
 * the client's requests, and is sent only once.
 */
public final class ResumableCall {
  private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(10);

  /** The call's result, or a question for the client. */
  public record Step(JsonObject json, boolean isQuestion) {}

  private record Question(JsonObject request, CompletableFuture<JsonObject> answer) {}

  /** Cancels the call. It also fires when the call ends, so that its owner can clean up. */
  public final Cancellation cancellation = new Cancellation();

  /** Questions, and last the result or the failure. */
  private final BlockingQueue<Object> events = new LinkedBlockingQueue<>();

  /** The question that the client has been given, until it comes back. */
  private final AtomicReference<@Nullable Question> asked = new AtomicReference<>();

  private volatile @Nullable Thread worker;

  /** Returns the calls that a question may belong to, since the question names none. */
  public static <T> List<T> askers(List<T> calls, Function<T, ResumableCall> callOf) {
    List<T> own =
        calls.stream()
            .filter(call -> Thread.currentThread().equals(callOf.apply(call).worker))
            .toList();
    List<T> active = calls.stream().filter(call -> callOf.apply(call).asked.get() == null).toList();
    return !own.isEmpty() ? own : active.isEmpty() ? calls : active;
  }

  /** Returns the error for a question that could belong to the calls of different users. */
  public static RpcException unclearAsker(int calls) {
    return new RpcException(
        RpcException.INTERNAL_ERROR,
        "Chela cannot tell which of "
            + calls
            + " calls this question belongs to. Make the call again when the others have ended");
  }

  /** Starts the call, and waits for its result or its first question. */
  public Step start(Supplier<JsonObject> call, Cancellation request) {
    Threads.execute(
        () -> {
          worker = Thread.currentThread();
          Object outcome;
          try {
            outcome = call.get();
          } catch (Throwable e) {
            outcome = e;
          }
          worker = null;
          events.add(outcome);
        });
    return next(request);
  }

  /**
   * Takes the client's answer, and waits for the next step. Without one, the question is put again.
   *
   * @param accepted runs before the call goes on
   * @return null if no question is open
   */
  public @Nullable Step resume(@Nullable Object answer, Cancellation request, Runnable accepted) {
    Question question = asked.getAndSet(null);
    if (question == null) {
      return null;
    }
    accepted.run();
    if (answer instanceof JsonObject given) {
      question.answer.complete(given);
    } else {
      events.add(question);
    }
    return next(request);
  }

  /** Waits for the client to answer a request of the other server's. */
  public JsonObject ask(JsonObject request) {
    CompletableFuture<JsonObject> answer = new CompletableFuture<>();
    events.add(new Question(request, answer));
    try (Registration ignored = cancellation.onCancel(() -> answer.cancel(false))) {
      return answer.get();
    } catch (InterruptedException e) {
      answer.cancel(false);
      throw Threads.interrupted("A question");
    } catch (ExecutionException | CancellationException e) {
      throw new RpcException(
          RpcException.INTERNAL_ERROR,
          "The client's request ended before it answered " + request.get("method"));
    }
  }

  private Step next(Cancellation request) {
    try (Registration ignored = request.onCancel(cancellation::cancel)) {
      Object event = events.take();
      while (event instanceof Question withdrawn && withdrawn.answer.isDone()) {
        event = events.take();
      }
      if (event instanceof Question question) {
        asked.set(question);
        Runnable expire =
            () -> {
              if (asked.compareAndSet(question, null)) {
                cancellation.cancel();
              }
            };
        Runnable stopTimer = Threads.schedule(ANSWER_TIMEOUT, expire);
        var unused = cancellation.onCancel(stopTimer);
        return new Step(question.request, true);
      }
      cancellation.cancel();
      if (event instanceof Error error) {
        throw error;
      } else if (event instanceof Throwable failure) {
        throw failure instanceof RuntimeException e ? e : new UndeclaredThrowableException(failure);
      }
      return new Step((JsonObject) event, false);
    } catch (InterruptedException e) {
      cancellation.cancel();
      throw Threads.interrupted("A call");
    }
  }
}
