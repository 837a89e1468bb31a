package dev.chela.mcp.server.internal.tasks;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.ForwardingExchange;
import java.util.UUID;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the client of a task's body: writes what the body sends to the task's record, and
 * passes the real client's responses and cancellation on to the body.
 */
final class RunningTask extends ForwardingExchange {
  final String id = UUID.randomUUID().toString();
  final TaskCall call;
  private final Tasks tasks;

  @GuardedBy("this")
  private JsonObject questions = JsonObject.EMPTY;

  @GuardedBy("this")
  private boolean finished;

  @GuardedBy("this")
  private Registration held = () -> {};

  RunningTask(Tasks tasks, Call origin, BiFunction<Exchange, Message.Request, TaskCall> admit) {
    super(origin.exchange());
    this.tasks = tasks;
    JsonObject params =
        Meta.add(origin.params().without("requestState"), JsonObject.of(Meta.PROGRESS_TOKEN, id));
    call = admit.apply(this, new Message.Request(id, origin.method(), params));
  }

  /** Makes a graceful stop wait for the task, which fails if that takes too long. */
  synchronized void holdUpStopping(Exchange origin) {
    held =
        origin.outlive(
            () -> {
              fail();
              return call.stopped();
            });
  }

  /** Fails the task because the server is stopping. */
  void fail() {
    String why = "The server stopped before the task had ended";
    finish(new Message.Failure(id, new RpcException(RpcException.INTERNAL_ERROR, why)));
    cancel();
  }

  /** Passes on the responses to questions that are open, and ignores the rest. */
  void respond(JsonObject responses) {
    for (String key : responses.keySet()) {
      if (close(key)) {
        call.answer(new Message.Result(key, responses.object(key)));
      }
    }
  }

  void cancel() {
    call.cancel();
    finish(null);
  }

  @Override
  public synchronized void send(Message message) {
    if (message instanceof Message.Request question) {
      setQuestions(
          questions.with(
              question.id().toString(),
              JsonObject.of("method", question.method(), "params", question.params())));
    } else if (message instanceof Message.Notification news
        && news.method().equals("notifications/cancelled")) {
      close(String.valueOf(news.params().get("requestId")));
    } else if (message instanceof Message.Notification news
        && news.method().equals("notifications/progress")
        && !finished) {
      JsonObject progress = news.params().without(Meta.PROGRESS_TOKEN);
      String amount =
          progress.get("progress")
              + (progress.containsKey("total") ? " of " + progress.get("total") : "");
      tasks.records.change(
          id,
          JsonObject.of("statusMessage", progress.string("message", amount))
              .with("_meta", JsonObject.of(Meta.TASK_PROGRESS, progress)));
    }
  }

  @Override
  public synchronized void finish(@Nullable Message reply) {
    finished = true;
    JsonObject outcome =
        JsonObject.of("status", "cancelled", "inputRequests", null, "statusMessage", null);
    if (reply instanceof Message.Result result) {
      outcome = outcome.with("status", "completed").with("result", result.result());
    } else if (reply instanceof Message.Failure failure) {
      outcome =
          outcome
              .with("status", "failed")
              .with("error", failure.error())
              .with("statusMessage", failure.error().getMessage());
    }
    if (reply == null) {
      held.close();
    } else {
      tasks.holdUntilFetched(id, held);
    }
    tasks.finished(id, outcome);
  }

  private synchronized boolean close(String key) {
    boolean open = questions.containsKey(key);
    if (open) {
      setQuestions(questions.without(key));
    }
    return open;
  }

  @GuardedBy("this")
  private void setQuestions(JsonObject open) {
    questions = open;
    if (!finished) {
      String status = open.isEmpty() ? "working" : "input_required";
      tasks.records.change(
          id, JsonObject.of("status", status, "inputRequests", open.isEmpty() ? null : open));
    }
  }
}
