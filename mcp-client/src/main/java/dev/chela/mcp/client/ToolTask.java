package dev.chela.mcp.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.ProgressUpdate;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.requests.PeerError;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tool call that runs on the server without anyone waiting. If the server answered at once, the
 * task is already complete and has no id. Safe for any thread.
 */
public final class ToolTask {
  private static final long DEFAULT_POLL_MILLIS = 500;
  private static final long MIN_POLL_MILLIS = 10;
  private static final long MAX_RETRY_MILLIS = 2000;

  /** Where a task stands. */
  public enum Status {
    /** It is running. */
    WORKING,
    /** It waits for an answer, which {@link #await} gives. */
    INPUT_REQUIRED,
    /** It has a result, which may be a tool error. */
    COMPLETED,
    /** It ended with a JSON-RPC error. */
    FAILED,
    /** It was cancelled. */
    CANCELLED
  }

  private final Connector connector;
  private final CallOptions options;
  private final @Nullable String tool;
  private final @Nullable String id;
  private final Set<String> answered = ConcurrentHashMap.newKeySet();
  private volatile JsonObject last;

  /**
   * Takes the result of {@code tools/call}, which is a task or the tool's own result.
   *
   * @param tool whose output schema the result is checked against; null for no check
   */
  ToolTask(Connector connector, CallOptions options, @Nullable String tool, JsonObject result) {
    this.tool = tool;
    this.connector = connector;
    this.options = options;
    id = isTask(result) ? result.string("taskId", "") : null;
    // A new task may say "completed" but lack its result, so poll at least once.
    last =
        id != null
            ? result.with("status", "working")
            : JsonObject.of("status", "completed", "result", result);
  }

  static boolean isTask(JsonObject result) {
    return "task".equals(result.get("resultType"));
  }

  /** Returns the id, by which {@link McpClient#task} finds the task again; or null. */
  public @Nullable String id() {
    return id;
  }

  /** Asks the server where the task stands. */
  public Status status() {
    return statusOf(refresh());
  }

  /**
   * Waits for the result, answering the task's questions with the client's handlers. If the wait
   * times out or is interrupted, the task goes on. A server that cannot be reached is tried again,
   * for as long as a request may take.
   *
   * @throws RpcException if the task failed
   * @throws CancellationException if it was cancelled
   * @throws ToolOutputException as {@link McpClient#callTool} does
   */
  public ToolResult await() {
    long started = now();
    Object reported = null;
    long lastProgress = started;
    while (true) {
      JsonObject task = retrying(this::refresh, started);
      Object progress = report(task, reported);
      lastProgress = progress.equals(reported) ? lastProgress : now();
      reported = progress;
      switch (statusOf(task)) {
        case COMPLETED -> {
          ToolResult result = new ToolResult(task.object("result"));
          return tool == null ? result : OutputSchemas.check(connector, tool, result, options);
        }
        case FAILED -> throw new PeerError(task.object("error"));
        case CANCELLED -> throw new CancellationException("Task " + id + " was cancelled");
        default -> {}
      }
      long beforeAnswering = now();
      boolean answeredSome = answer(task.object("inputRequests"));
      started += now() - beforeAnswering;
      lastProgress = answeredSome ? now() : lastProgress;
      if (options.timeout != null
          && options.maxTimeout != null
          && now() - lastProgress > Threads.nanos(options.timeout)) {
        throw new McpTimeoutException(
            "Task " + id + " reported no progress for " + Threads.describe(options.timeout));
      }
      Number interval = requireNonNullElse(task.number("pollIntervalMs"), DEFAULT_POLL_MILLIS);
      pause(answeredSome ? 0 : interval.longValue(), started);
    }
  }

  /** Asks the server to stop the task. It may have finished already. */
  public void cancel() {
    if (id != null) {
      connector.request("tasks/cancel", JsonObject.of("taskId", id), options.forRequestAboutTask());
    }
  }

  @Override
  public String toString() {
    return "Task " + requireNonNullElse(id, "with no id");
  }

  /**
   * Waits as an ordinary call does: a task that nobody else knows of is cancelled with the wait.
   */
  ToolResult awaitOrCancel() {
    UnclaimedTasks.Entry unclaimed = connector.latest().tasks.add(requireNonNull(id), options);
    try {
      return await();
    } catch (Throwable e) {
      if (e instanceof TransportException) {
        // Cancel in the background, so that the caller does not wait for the server again.
        unclaimed.giveUp();
      } else if (!isOver(last)) {
        boolean interrupted = Thread.interrupted();
        try {
          CallOptions brief = options.forRequestAboutTask().timeout(UnclaimedTasks.CANCEL_TIMEOUT);
          connector.request("tasks/cancel", JsonObject.of("taskId", id), brief);
        } catch (Exception alsoFailed) {
          e.addSuppressed(alsoFailed);
        }
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
      throw e;
    } finally {
      unclaimed.release();
    }
  }

  /** Retries during an outage: the task outlives a connection, and requests are idempotent. */
  private JsonObject retrying(Supplier<JsonObject> request, long started) {
    long first = now();
    for (long millis = 50; ; millis = Math.min(2 * millis, MAX_RETRY_MILLIS)) {
      try {
        return request.get();
      } catch (McpException e) {
        if (!isTemporary(e) || now() - first > Threads.nanos(options.timeoutOrDefault())) {
          throw e;
        }
        try {
          pause(millis, started);
        } catch (McpTimeoutException late) {
          throw new TransportException("Lost touch with task " + id + ". " + e.getMessage(), e);
        }
      }
    }
  }

  private boolean isTemporary(McpException failure) {
    if (failure instanceof HttpStatusException http) {
      return http.status() >= 500 || http.status() == 408 || http.status() == 429;
    }
    return failure instanceof RpcException refusal
        ? refusal.code() == RpcException.OVERLOADED
        : failure instanceof TransportException && !connector.isClosed();
  }

  private JsonObject refresh() {
    if (!isOver(last)) {
      last =
          connector.request(
              "tasks/get", JsonObject.of("taskId", id), options.forRequestAboutTask());
    }
    return last;
  }

  private boolean answer(JsonObject requests) {
    boolean answeredSome = false;
    for (String key : requests.keySet()) {
      if (answered.add(key)) {
        try {
          JsonObject responses =
              new Answers(connector.settings)
                  .toAll(JsonObject.of(key, requests.get(key)), options.cancellation);
          JsonObject update = JsonObject.of("taskId", id, "inputResponses", responses);
          retrying(
              () -> connector.request("tasks/update", update, options.forRequestAboutTask()),
              now());
        } catch (Throwable e) {
          answered.remove(key);
          throw e;
        }
        answeredSome = true;
      }
    }
    return answeredSome;
  }

  private Object report(JsonObject task, @Nullable Object before) {
    JsonObject progress = task.object("_meta").object(Meta.TASK_PROGRESS);
    if (progress.isEmpty() && !isOver(task)) {
      progress = progress.withOptional("message", task.string("statusMessage"));
    }
    if (options.progress != null && !progress.isEmpty() && !progress.equals(before)) {
      options.progress.accept(new ProgressUpdate(progress));
    }
    return progress;
  }

  private void pause(long millis, long started) {
    boolean bounded = options.timeout != null || options.maxTimeout != null;
    long left = bounded ? Threads.nanos(options.ceiling()) - (now() - started) : Long.MAX_VALUE;
    if (left <= 0) {
      throw new McpTimeoutException(
          "Task " + id + " did not end within " + Threads.describe(options.ceiling()));
    }
    CountDownLatch cancelled = new CountDownLatch(1);
    try (Registration ignored =
        options.cancellation == null ? null : options.cancellation.onCancel(cancelled::countDown)) {
      if (cancelled.await(
          Math.min(left, TimeUnit.MILLISECONDS.toNanos(Math.max(millis, MIN_POLL_MILLIS))),
          TimeUnit.NANOSECONDS)) {
        throw new CancellationException("Waiting for task " + id + " was cancelled");
      }
    } catch (InterruptedException e) {
      throw Threads.interrupted("Waiting for task " + id);
    }
  }

  private long now() {
    return connector.settings.nanos();
  }

  private static boolean isOver(JsonObject task) {
    return statusOf(task) != Status.WORKING && statusOf(task) != Status.INPUT_REQUIRED;
  }

  private static Status statusOf(JsonObject task) {
    String status = task.string("status", "");
    return Stream.of(Status.values())
        .filter(known -> known.name().equalsIgnoreCase(status))
        .findFirst()
        .orElseThrow(
            () -> new McpException("A task has the unknown status " + Json.describe(status)));
  }
}
