package dev.chela.mcp.server;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.Log;
import dev.chela.mcp.protocol.internal.Meta;
import dev.chela.mcp.protocol.internal.Threads;
import dev.chela.mcp.protocol.internal.Topic;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Tells clients of changes: sessions unasked, and stateless clients on streams that they open. */
final class Changes implements Consumer<JsonObject> {
  /** A burst of changes within this time is announced once. */
  private static final long BURST_MILLIS = 10;

  private static final int MAX_RESOURCES_PER_CLIENT = 10_000;
  private static final int MAX_CHARACTERS_PER_CLIENT = 1 << 20;

  /** Starts the name under which a session's state notes a resource that it subscribes to. */
  private static final String SUBSCRIBED = "subscribed ";

  private static final String TASK = "task ";

  private final Engine engine;
  private volatile boolean started;
  private final Set<ServerConnection> sessions = ConcurrentHashMap.newKeySet();

  /** For each open stream, the notifications' methods and the resources' URIs that it wants. */
  private final Map<Call, Set<String>> streams = new ConcurrentHashMap<>();

  private final Set<String> unannounced = new LinkedHashSet<>();

  /** A stream that replaces another must not open amid a burst that only the old one gets. */
  private final Object announcing = new Object();

  Changes(Engine engine) {
    this.engine = engine;
  }

  /** Starts announcing. What the builder added is no change. */
  void start() {
    engine.settings.store.subscribe(channel(), this);
    started = true;
  }

  void follow(ServerConnection connection) {
    sessions.add(connection);
  }

  void unfollow(ServerConnection connection) {
    sessions.remove(connection);
  }

  /** Answers {@code resources/subscribe} or {@code resources/unsubscribe}. */
  JsonObject subscribe(Call call, boolean wanted) {
    String uri = Params.string(call.params(), "uri");
    if (wanted && !engine.offerings.canRead(uri, call.caller())) {
      engine.offerings.requireScopes(engine.offerings.resource(uri), call.caller());
      throw ResourceEntry.notFound(uri);
    } else if (wanted) {
      requireFew(call.connection.session.state().with(uri, true).keySet());
    }
    call.connection.session.store(SUBSCRIBED + uri, wanted ? true : null);
    return JsonObject.EMPTY;
  }

  /** Answers {@code subscriptions/listen}, with the result that is sent when the stream ends. */
  JsonObject listen(Call call) {
    JsonObject asked = Params.object(call.params(), "notifications");
    if (streams.size() >= engine.settings.maxSubscriptions) {
      throw new RpcException(
          RpcException.OVERLOADED,
          "The server is at its limit of "
              + engine.settings.maxSubscriptions
              + " subscriptions (maxSubscriptions)");
    }
    requireFew(asked.strings("resourceSubscriptions"));
    List<String> uris =
        asked.strings("resourceSubscriptions").stream()
            .filter(uri -> engine.offerings.canRead(uri, call.caller()))
            .toList();
    Set<String> wanted = new HashSet<>();
    uris.forEach(uri -> wanted.add(SUBSCRIBED + uri));
    JsonObject.Builder granted =
        JsonObject.builder().putOptional("resourceSubscriptions", uris.isEmpty() ? null : uris);
    if (asked.containsKey("taskIds")) {
      Tasks.requireDeclared(call);
      requireFew(asked.strings("taskIds"));
      List<String> ids =
          asked.strings("taskIds").stream()
              .filter(id -> engine.tasks().find(id, call.caller()) != null)
              .toList();
      ids.forEach(id -> wanted.add(TASK + id));
      granted.put("taskIds", ids);
      engine.tasks().watch(ids, call.cancellation());
    }
    for (Topic topic : Topic.values()) {
      if (asked.isTrue(topic.filter()) && offers(topic)) {
        granted.put(topic.filter(), true);
        wanted.add(topic.notification());
      }
    }
    call.holdOpen();
    // No change may come before the acknowledgement, and none after it may be missed.
    synchronized (announcing) {
      synchronized (call.wire) {
        streams.put(call, Set.copyOf(wanted));
        call.notify(
            "notifications/subscriptions/acknowledged",
            tag(call).with("notifications", granted.build()));
      }
    }
    call.cancellation().onCancel(() -> streams.remove(call));
    // A task may have ended, or asked its question, before its client knew what to listen for.
    wanted.stream().filter(change -> change.startsWith(TASK)).forEach(this::changed);
    return tag(call);
  }

  void listChanged(Topic topic) {
    if (started && offers(topic)) {
      changed(topic.notification());
    }
  }

  boolean notifySessions(Message.Notification notification) {
    List<ServerConnection> open = List.copyOf(sessions);
    open.forEach(connection -> connection.session.send(notification));
    return !open.isEmpty();
  }

  void resourceUpdated(String uri) {
    changed(SUBSCRIBED + uri);
  }

  void taskChanged(String id) {
    changed(TASK + id);
  }

  /** Takes changes from the store, whichever process made them. */
  @Override
  public void accept(JsonObject message) {
    if (message.isEmpty()) {
      announceEverything();
    }
    announce(new LinkedHashSet<>(message.strings("changes")));
  }

  /** Any change may have been missed. */
  private void announceEverything() {
    Set<String> all = new LinkedHashSet<>();
    streams.values().forEach(all::addAll);
    sessions.forEach(connection -> all.addAll(followedBy(connection)));
    announce(all);
  }

  void announceAllTo(ServerConnection connection) {
    followedBy(connection).forEach(change -> announce(change, List.of(connection), List.of()));
  }

  private List<String> followedBy(ServerConnection connection) {
    return Stream.concat(
            Stream.of(Topic.values()).filter(this::offers).map(Topic::notification),
            connection.session.state().keySet().stream()
                .filter(name -> name.startsWith(SUBSCRIBED)))
        .toList();
  }

  private String channel() {
    return "changes:" + engine.settings.name;
  }

  private boolean offers(Topic topic) {
    return engine.offerings.capabilities().containsKey(topic.capability());
  }

  private void changed(String change) {
    synchronized (unannounced) {
      if (unannounced.add(change) && unannounced.size() == 1) {
        Threads.schedule(Duration.ofMillis(BURST_MILLIS), this::announceAll);
      }
    }
  }

  /** One at a time, so that changes stay in order. */
  private synchronized void announceAll() {
    List<String> due;
    synchronized (unannounced) {
      due = List.copyOf(unannounced);
      unannounced.clear();
    }
    try {
      engine.settings.store.publish(channel(), JsonObject.of("changes", due));
    } catch (StoreException e) {
      Threads.schedule(Duration.ofSeconds(1), () -> due.forEach(this::changed));
    }
  }

  private void announce(Set<String> changes) {
    synchronized (announcing) {
      var subscribers =
          new Audience<>(
              changes,
              changes.stream().anyMatch(change -> change.startsWith(SUBSCRIBED))
                  ? sessions
                  : Set.of(),
              connection -> connection.session.state().keySet());
      var listeners =
          new Audience<>(changes, streams.keySet(), call -> streams.getOrDefault(call, Set.of()));
      changes.forEach(
          change ->
              announce(
                  change,
                  change.startsWith(SUBSCRIBED) ? subscribers.of(change) : sessions,
                  listeners.of(change)));
    }
  }

  private void announceTask(String change, List<Call> listeners) {
    listeners.forEach(
        call -> {
          JsonObject task = engine.tasks().find(change.substring(TASK.length()), call.caller());
          if (task != null) {
            call.notify("notifications/tasks", Meta.add(task, tag(call).object("_meta")));
          }
        });
  }

  private void announce(
      String change, Collection<ServerConnection> subscribers, List<Call> listeners) {
    if (change.startsWith(TASK)) {
      try {
        announceTask(change, listeners);
      } catch (StoreException e) {
        Threads.schedule(Duration.ofSeconds(1), () -> announce(Set.of(change)));
      }
      return;
    }
    boolean isUpdate = change.startsWith(SUBSCRIBED);
    String method = isUpdate ? "notifications/resources/updated" : change;
    JsonObject params =
        isUpdate ? JsonObject.of("uri", change.substring(SUBSCRIBED.length())) : JsonObject.EMPTY;
    for (ServerConnection connection : subscribers) {
      if (!isUpdate || stillShows(params, connection.session.caller())) {
        connection.session.send(new Message.Notification(method, params));
      }
    }
    listeners.forEach(
        call -> {
          if (!isUpdate || stillShows(params, call.caller())) {
            call.notify(method, tag(call).withAll(params));
          }
        });
  }

  private boolean stillShows(JsonObject update, Caller caller) {
    try {
      return !engine.settings.hidesAnything()
          || engine.offerings.canRead(update.string("uri", ""), caller);
    } catch (RuntimeException e) {
      // The other subscribers must still be told.
      Log.error("The filter failed for " + caller, e);
      return false;
    }
  }

  private static void requireFew(Collection<String> names) {
    if (names.size() > MAX_RESOURCES_PER_CLIENT
        || names.stream().mapToLong(String::length).sum() > MAX_CHARACTERS_PER_CLIENT) {
      throw RpcException.invalidParams(
          "A client can subscribe to at most "
              + MAX_RESOURCES_PER_CLIENT
              + " things, whose names take 1 MiB in all");
    }
  }

  static JsonObject tag(Call call) {
    return JsonObject.of("_meta", JsonObject.of(Meta.SUBSCRIPTION_ID, call.id()));
  }
}
