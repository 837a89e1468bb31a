package dev.chela.mcp.server;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.protocol.transport.Session;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A task is a {@link Call} whose client is a record in the store: what the call sends is written
 * there, and what the real client says of the task is fed back to it.
 */
final class RunningTask implements Exchange {
  private static final int FORMAT_VERSION = 1;

  final String id = UUID.randomUUID().toString();

  private final Tasks tasks;
  private final Exchange origin;
  private final List<String> scopes;
  private final Message.Request request;
  private final ServerConnection connection;
  private @Nullable Call call;
  private JsonObject questions = JsonObject.EMPTY;
  private boolean finished;
  private Registration held = () -> {};

  RunningTask(Tasks tasks, Call origin) {
    this.tasks = tasks;
    this.origin = origin.exchange;
    scopes = origin.scopes();
    request =
        new Message.Request(
            id,
            origin.method(),
            Meta.add(
                origin.params().without("requestState"), JsonObject.of(Meta.PROGRESS_TOKEN, id)));
    connection = new ServerConnection(tasks.engine, Session.none());
  }

  Call admit(Route body) {
    Call admitted =
        connection.register(new Call(connection, this, request, Revision.V2026_07_28, body));
    call = admitted;
    return admitted;
  }

  /** Makes a graceful stop wait for the task, which fails if that takes too long. */
  synchronized void holdUpStopping() {
    held =
        origin.outlive(
            () -> {
              finish(
                  new Message.Failure(
                      id,
                      new RpcException(
                          RpcException.INTERNAL_ERROR,
                          "The server stopped before the task had ended")));
              cancel();
              return connection.drain();
            });
  }

  JsonObject firstRecord() {
    String now = Instant.now().toString();
    return JsonObject.of(
        Tasks.FORMAT,
        FORMAT_VERSION,
        Tasks.OWNER,
        caller().name(),
        Tasks.SCOPES,
        scopes,
        "taskId",
        id,
        "status",
        "working",
        "createdAt",
        now,
        "lastUpdatedAt",
        now);
  }

  /** Passes on the responses to questions that are open, and ignores the rest. */
  void respond(JsonObject responses) {
    for (String key : responses.keySet()) {
      if (close(key)) {
        connection.questions().answer(new Message.Result(key, responses.object(key)));
      }
    }
  }

  void cancel() {
    Threads.execute(requireNonNull(call).cancel());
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
      tasks.changed(
          id,
          JsonObject.of(
              "statusMessage",
              progress.string("message", amount),
              "_meta",
              JsonObject.of(Meta.TASK_PROGRESS, progress)));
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

  @Override
  public Caller caller() {
    return origin.caller();
  }

  @Override
  public @Nullable Map<String, String> headers() {
    return origin.headers();
  }

  @Override
  public @Nullable Executor threadContext() {
    return origin.threadContext();
  }

  private synchronized boolean close(String key) {
    boolean open = questions.containsKey(key);
    if (open) {
      setQuestions(questions.without(key));
    }
    return open;
  }

  private void setQuestions(JsonObject open) {
    questions = open;
    if (!finished) {
      tasks.changed(
          id,
          JsonObject.of(
              "status",
              open.isEmpty() ? "working" : "input_required",
              "inputRequests",
              open.isEmpty() ? null : open));
    }
  }
}
