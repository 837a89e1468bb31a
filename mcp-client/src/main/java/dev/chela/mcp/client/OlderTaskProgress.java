package dev.chela.mcp.client;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ProgressUpdate;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.requests.PendingRequests;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The progress of a task of 2025-11-25. It comes under the token of {@code tools/call} after that
 * has been answered, so it is handed to whichever of the task's requests the caller waits for.
 */
final class OlderTaskProgress implements AutoCloseable {
  private static final int MAX_UNDELIVERED = 1000;
  private static final long DEFAULT_POLL_MILLIS = 1000;
  private static final long MIN_POLL_MILLIS = 10;

  final Object token;
  private final ServerConnection connection;

  @GuardedBy("this")
  private final Deque<JsonObject> undelivered = new ArrayDeque<>();

  @GuardedBy("this")
  private PendingRequests.@Nullable Pending awaited;

  @GuardedBy("this")
  private @Nullable String lastStatus;

  /** Status messages stand in for progress only until the server reports some. */
  private volatile boolean wantsStatus = true;

  OlderTaskProgress(ServerConnection connection) {
    this.connection = connection;
    token = connection.nextId();
    connection.olderTasks.put(token, this);
  }

  synchronized void deliverTo(PendingRequests.Pending request) {
    awaited = request;
    deliver();
  }

  synchronized void notified(JsonObject update) {
    wantsStatus = false;
    add(update);
  }

  /** Gives the listener what came while no request could take it, as when a reply is quick. */
  void flush(@Nullable Consumer<ProgressUpdate> listener) {
    List<JsonObject> left;
    synchronized (this) {
      left = List.copyOf(undelivered);
      undelivered.clear();
    }
    if (listener != null) {
      left.forEach(update -> listener.accept(new ProgressUpdate(update)));
    }
  }

  /** Reports a task's status message, and asks for it again until this is closed. */
  synchronized void follow(JsonObject task, JsonObject id, CallOptions options) {
    if (!wantsStatus) {
      return;
    }
    String status = task.string("statusMessage");
    if (status != null && !status.equals(lastStatus)) {
      lastStatus = status;
      add(JsonObject.of(Meta.PROGRESS_TOKEN, token, "message", status));
    }
    long millis =
        task.get("pollInterval") instanceof Number n ? n.longValue() : DEFAULT_POLL_MILLIS;
    Threads.schedule(Duration.ofMillis(Math.max(millis, MIN_POLL_MILLIS)), () -> poll(id, options));
  }

  private void poll(JsonObject id, CallOptions options) {
    try {
      if (wantsStatus) {
        follow(connection.request("tasks/get", id, options), id, options);
      }
    } catch (Exception e) {
      Log.debug(() -> "A task's status is no longer followed: " + e.getMessage());
    }
  }

  @GuardedBy("this")
  private void add(JsonObject update) {
    if (undelivered.size() == MAX_UNDELIVERED) {
      undelivered.remove();
    }
    undelivered.add(update);
    deliver();
  }

  @GuardedBy("this")
  private void deliver() {
    while (awaited != null && !undelivered.isEmpty() && awaited.offer(undelivered.element())) {
      undelivered.remove();
    }
  }

  @Override
  public synchronized void close() {
    wantsStatus = false;
    connection.olderTasks.remove(token);
  }
}
