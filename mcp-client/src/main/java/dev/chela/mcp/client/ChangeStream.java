package dev.chela.mcp.client;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.requests.PendingRequests;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one {@code subscriptions/listen} request on which a stateless server sends its changes. */
final class ChangeStream {
  private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

  /** How long a stream that has been replaced may still bring a change that was on its way. */
  private static final Duration OVERLAP = Duration.ofMillis(250);

  private static final int MAX_OVERLAPPING = 4;

  private record Open(
      Object id,
      ServerConnection connection,
      JsonObject asked,
      JsonObject granted,
      PendingRequests.Pending request) {}

  private final Consumer<ServerConnection> resume;
  private final Map<Object, CompletableFuture<JsonObject>> unacknowledged =
      new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable Open> current = new AtomicReference<>();

  /** By replaced stream and by change, the listeners to run unless the new stream repeats it. */
  private final Map<Object, Map<Object, Runnable>> replaced = new ConcurrentHashMap<>();

  /** Takes the action that reopens a stream which has ended. */
  ChangeStream(Consumer<ServerConnection> resume) {
    this.resume = resume;
  }

  /**
   * Makes the stream carry what a filter names, and returns what the server grants. A new stream is
   * acknowledged before the old one ends, so that no change falls between them.
   */
  JsonObject listen(ServerConnection connection, JsonObject filter) {
    Open old = current.get();
    if (old != null && old.connection == connection && old.asked.equals(filter)) {
      return old.granted;
    }
    Open opened = filter.isEmpty() ? null : open(connection, filter);
    current.set(opened);
    if (old != null
        && opened != null
        && old.connection == connection
        && replaced.size() < MAX_OVERLAPPING) {
      retire(old);
    } else if (old != null) {
      old.request.cancel("was replaced");
    }
    if (opened == null) {
      return JsonObject.EMPTY;
    }
    // A stream can end while the connection lives, as when one server of several is restarted.
    opened.request.whenSettled(
        () -> {
          if (current.compareAndSet(opened, null)) {
            retry(connection);
          }
        });
    return opened.granted;
  }

  /** Runs the action for a change, but only once if both a stream and its successor bring it. */
  void changed(Message.Notification notification, Runnable action) {
    Object id = notification.params().object("_meta").get(Meta.SUBSCRIPTION_ID);
    String change = notification.method() + notification.params().get("uri");
    Map<Object, Runnable> late = id == null ? null : replaced.get(id);
    if (late != null) {
      late.putIfAbsent(change, action);
    } else {
      replaced.values().forEach(each -> each.put(change, () -> {}));
      action.run();
    }
  }

  void acknowledged(JsonObject params) {
    Object id = params.object("_meta").get(Meta.SUBSCRIPTION_ID);
    CompletableFuture<JsonObject> waiting = id == null ? null : unacknowledged.get(id);
    if (waiting != null) {
      waiting.complete(params.object("notifications"));
    }
  }

  void retry(ServerConnection connection) {
    if (connection.isAlive()) {
      Threads.schedule(
          RETRY_DELAY,
          () -> {
            if (connection.isAlive()) {
              resume.accept(connection);
            }
          });
    }
  }

  private void retire(Open old) {
    Map<Object, Runnable> late = new ConcurrentHashMap<>();
    replaced.put(old.id, late);
    Threads.schedule(
        OVERLAP,
        () -> {
          old.request.cancel("was replaced");
          replaced.remove(old.id, late);
          late.values().forEach(Runnable::run);
        });
  }

  private Open open(ServerConnection connection, JsonObject filter) {
    Object id = connection.nextId();
    CompletableFuture<JsonObject> granted = new CompletableFuture<>();
    unacknowledged.put(id, granted);
    PendingRequests.Pending request =
        connection.send(
            id, "subscriptions/listen", JsonObject.of("notifications", filter), new CallOptions());
    request.whenSettled(() -> granted.complete(JsonObject.EMPTY));
    try {
      JsonObject grant =
          granted.get(Threads.nanos(connection.settings.connectTimeout), TimeUnit.NANOSECONDS);
      // Throws if the request has failed.
      request.poll(Duration.ZERO);
      return new Open(id, connection, filter, grant, request);
    } catch (TimeoutException | ExecutionException e) {
      request.cancel("was not acknowledged");
      throw new McpTimeoutException("subscriptions/listen was not acknowledged in time");
    } catch (InterruptedException e) {
      request.cancel("was interrupted");
      throw Threads.interrupted("subscriptions/listen");
    } finally {
      unacknowledged.remove(id);
    }
  }
}
