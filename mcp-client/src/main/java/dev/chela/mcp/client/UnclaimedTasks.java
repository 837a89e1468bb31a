package dev.chela.mcp.client;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one connection that no caller has a handle to: those whose id is on its way, and
 * those that {@code callTool} waits for. Nobody else could cancel them, so they end with their
 * call.
 */
final class UnclaimedTasks {
  /** How long a call that was given up is still listened to. Most servers never answer it. */
  private static final Duration LATE_ID_TIMEOUT = Duration.ofSeconds(60);

  /** How long closing waits for an id, and then how long a cancellation may take. */
  static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(2);

  private final ServerConnection connection;

  /** By the id of the request that may start the task, or else by the entry itself. */
  private final Map<Object, Entry> entries = new ConcurrentHashMap<>();

  UnclaimedTasks(ServerConnection connection) {
    this.connection = connection;
  }

  /** Returns the id in a result of {@code tools/call}, in either protocol; or null. */
  static @Nullable String idIn(JsonObject result) {
    return (ToolTask.isTask(result) ? result : result.object("task")).string("taskId");
  }

  /** Watches a request that is about to be sent, and that may be answered with a task. */
  Entry expect(Object requestId, CallOptions options) {
    Entry entry = new Entry(requestId, options);
    entries.put(requestId, entry);
    return entry;
  }

  /** Watches a task that a call is about to wait for. */
  Entry add(String taskId, CallOptions options) {
    Entry entry = expect(new Object(), connection.withCallersHeaders(options));
    entry.taskId.complete(taskId);
    return entry;
  }

  /** Takes a request's result, or an empty one if it has ended in another way. */
  void ended(@Nullable Object requestId, JsonObject result) {
    Entry entry = requestId == null ? null : entries.get(requestId);
    if (entry != null) {
      entry.taskId.complete(idIn(result));
    }
  }

  /**
   * Fails the calls that wait for an id, and returns once the tasks have been cancelled.
   *
   * @param awaitsIds whether a task whose id has not come would outlive the connection
   */
  void cancelAll(TransportException cause, boolean awaitsIds) {
    List<Entry> all = List.copyOf(entries.values());
    for (Entry entry : all) {
      entry.giveUp();
      connection.pending.abandon(entry.key, cause);
      var unused =
          entry.taskId.completeOnTimeout(
              null, awaitsIds ? CANCEL_TIMEOUT.toMillis() : 0, TimeUnit.MILLISECONDS);
    }
    all.forEach(entry -> entry.over.join());
  }

  /** One task, or one request that may turn out to have started one. */
  final class Entry {
    private final Object key;
    private final CallOptions options;
    private final CompletableFuture<@Nullable String> taskId = new CompletableFuture<>();
    private final CompletableFuture<@Nullable Void> over = new CompletableFuture<>();
    private final AtomicBoolean isDecided = new AtomicBoolean();

    private Entry(Object key, CallOptions options) {
      this.key = key;
      this.options = options;
    }

    /** Stops watching, since the task has ended or the caller now has its handle. */
    void release() {
      if (isDecided.compareAndSet(false, true)) {
        forget();
      }
    }

    /** Cancels the task, as soon as its id is known. Returns at once. */
    void giveUp() {
      if (isDecided.compareAndSet(false, true)) {
        var unused =
            taskId
                .completeOnTimeout(null, LATE_ID_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .thenAcceptAsync(this::cancel, Threads::execute);
      }
    }

    /** Holds back a cancellation while a task id may come: a cancelled request gets no answer. */
    void afterId(Message cancellation) {
      var unused =
          taskId.thenRun(
              () -> {
                if (taskId.join() == null) {
                  connection.sendIfOpen(cancellation);
                }
              });
    }

    private void cancel(@Nullable String id) {
      try {
        if (id != null) {
          connection.request(
              "tasks/cancel",
              JsonObject.of("taskId", id),
              options.forRequestAboutTask().timeout(CANCEL_TIMEOUT));
        }
      } catch (Exception e) {
        // Most often the task has ended already, or the server has.
        Log.debug(() -> "Task " + id + " was not cancelled: " + e.getMessage());
      } finally {
        forget();
      }
    }

    private void forget() {
      entries.remove(key);
      over.complete(null);
    }
  }
}
