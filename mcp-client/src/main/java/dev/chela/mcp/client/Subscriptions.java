package dev.chela.mcp.client;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.Log;
import dev.chela.mcp.protocol.internal.Meta;
import dev.chela.mcp.protocol.internal.PendingRequests;
import dev.chela.mcp.protocol.internal.Threads;
import dev.chela.mcp.protocol.internal.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The user's change listeners, and keeping the server told of what they listen for. */
final class Subscriptions {
  private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

  private final Map<Topic, List<Runnable>> listeners = new ConcurrentHashMap<>();
  private final Callbacks callbacks = new Callbacks();
  private final Map<Object, CountDownLatch> unacknowledged = new ConcurrentHashMap<>();

  /** The open {@code subscriptions/listen} request, its link and what it asked for. */
  private volatile PendingRequests.@Nullable Pending stream;

  private @Nullable Link streamLink;
  private JsonObject streamFilter = JsonObject.EMPTY;

  /** Adds a listener. No change made after this returns is missed. */
  Registration add(Topic topic, Runnable listener, Link link) {
    // Wrapped, so that a listener which is added twice is two registrations.
    Runnable registered = () -> listener.run();
    List<Runnable> list = listeners.computeIfAbsent(topic, unused -> new CopyOnWriteArrayList<>());
    list.add(registered);
    try {
      listen(link);
    } catch (RuntimeException e) {
      list.remove(registered);
      throw e;
    }
    return () -> list.remove(registered);
  }

  /**
   * Subscribes again after a break, and runs every listener, since changes may have been missed.
   */
  void resume(Link link) {
    try {
      listen(link);
    } catch (McpException e) {
      Log.warn("Cannot follow the changes of " + link.settings.transport + ": " + e.getMessage());
      if (!(e instanceof RpcException)) {
        retry(link);
      }
      return;
    }
    listeners.values().forEach(list -> list.forEach(callbacks::runOnce));
  }

  void notified(Message.Notification notification) {
    if (notification.method().equals("notifications/subscriptions/acknowledged")) {
      Object id = notification.params().object("_meta").get(Meta.SUBSCRIPTION_ID);
      CountDownLatch waiting = id == null ? null : unacknowledged.get(id);
      if (waiting != null) {
        waiting.countDown();
      }
    }
    listeners.forEach(
        (topic, list) -> {
          if (topic.notification().equals(notification.method())) {
            list.forEach(callbacks::runOnce);
          }
        });
  }

  /** A session gets changes unasked. Otherwise one stream asks for all that is wanted. */
  private synchronized void listen(Link link) {
    JsonObject filter = filter(link.server());
    if (!link.server().revision().isStateless()
        || filter.isEmpty()
        || (link == streamLink && stream != null && filter.equals(streamFilter))) {
      return;
    }
    PendingRequests.Pending replaced = stream;
    PendingRequests.Pending opened = open(link, filter);
    stream = opened;
    streamLink = link;
    streamFilter = filter;
    opened.whenSettled(() -> ended(opened, link));
    if (replaced != null) {
      replaced.cancel("was replaced");
    }
  }

  private PendingRequests.Pending open(Link link, JsonObject filter) {
    Object id = link.nextId();
    CountDownLatch acknowledged = new CountDownLatch(1);
    unacknowledged.put(id, acknowledged);
    PendingRequests.Pending request =
        link.send(id, "subscriptions/listen", JsonObject.of("notifications", filter), false);
    request.whenSettled(acknowledged::countDown);
    try {
      if (!acknowledged.await(Threads.nanos(link.settings.connectTimeout), TimeUnit.NANOSECONDS)) {
        request.cancel("was not acknowledged");
        throw new McpTimeoutException("subscriptions/listen was not acknowledged in time");
      }
      request.poll(Duration.ZERO);
      return request;
    } catch (InterruptedException e) {
      request.cancel("was interrupted");
      throw Threads.interrupted("subscriptions/listen");
    } finally {
      unacknowledged.remove(id);
    }
  }

  /** A stream can end while the link lives, as when one server of several is restarted. */
  private void ended(PendingRequests.Pending request, Link link) {
    if (stream == request) {
      stream = null;
      retry(link);
    }
  }

  private void retry(Link link) {
    if (link.isAlive()) {
      Threads.schedule(
          RETRY_DELAY,
          () -> {
            if (link.isAlive() && stream == null) {
              resume(link);
            }
          });
    }
  }

  private JsonObject filter(ServerDescription server) {
    JsonObject.Builder filter = JsonObject.builder();
    listeners.forEach(
        (topic, list) -> {
          if (!list.isEmpty()
              && server.capabilities().object(topic.capability()).isTrue("listChanged")) {
            filter.put(topic.filter(), true);
          }
        });
    return filter.build();
  }
}
