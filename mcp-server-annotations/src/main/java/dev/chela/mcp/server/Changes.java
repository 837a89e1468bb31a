package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.Meta;
import dev.chela.mcp.protocol.internal.Threads;
import dev.chela.mcp.protocol.internal.Topic;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells clients of changes: sessions unasked, and stateless clients on streams that they open. */
final class Changes {
  /** A burst of changes within this time is announced once. */
  private static final Duration BURST = Duration.ofMillis(10);

  private final Settings settings;
  private final Set<ServerConnection> sessions = ConcurrentHashMap.newKeySet();
  private final Map<Call, JsonObject> filters = new ConcurrentHashMap<>();
  private final Set<Topic> unannounced = new LinkedHashSet<>();

  Changes(Settings settings) {
    this.settings = settings;
  }

  void follow(ServerConnection connection) {
    sessions.add(connection);
  }

  void unfollow(ServerConnection connection) {
    sessions.remove(connection);
  }

  /** Answers {@code subscriptions/listen}, with the result that is sent when the stream ends. */
  JsonObject listen(Call call, JsonObject capabilities) {
    JsonObject asked = Params.object(call.params(), "notifications");
    if (filters.size() >= settings.maxSubscriptions) {
      throw new RpcException(
          RpcException.OVERLOADED,
          "The server is at its limit of "
              + settings.maxSubscriptions
              + " subscriptions (maxSubscriptions)");
    }
    JsonObject.Builder granted = JsonObject.builder();
    for (Topic topic : Topic.values()) {
      if (asked.isTrue(topic.filter()) && capabilities.containsKey(topic.capability())) {
        granted.put(topic.filter(), true);
      }
    }
    JsonObject filter = granted.build();
    call.holdOpen();
    // No change may come before the acknowledgement, and none after it may be missed.
    synchronized (call.wire) {
      filters.put(call, filter);
      call.notify(
          "notifications/subscriptions/acknowledged", tag(call).with("notifications", filter));
    }
    call.cancellation().onCancel(() -> filters.remove(call));
    return tag(call);
  }

  void listChanged(Topic topic) {
    if (sessions.isEmpty() && filters.isEmpty()) {
      return;
    }
    synchronized (unannounced) {
      if (unannounced.add(topic)) {
        Threads.schedule(BURST, () -> announce(topic));
      }
    }
  }

  private void announce(Topic topic) {
    synchronized (unannounced) {
      unannounced.remove(topic);
    }
    for (ServerConnection connection : sessions) {
      connection.session.send(new Message.Notification(topic.notification(), JsonObject.EMPTY));
    }
    filters.forEach(
        (call, filter) -> {
          if (filter.isTrue(topic.filter())) {
            call.notify(topic.notification(), tag(call));
          }
        });
  }

  private static JsonObject tag(Call call) {
    return JsonObject.of("_meta", JsonObject.of(Meta.SUBSCRIPTION_ID, call.id()));
  }
}
