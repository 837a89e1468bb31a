package dev.chela.mcp.server;

import static dev.chela.mcp.server.Subscriber.RESOURCE;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.messages.Topic;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Session;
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
import org.jspecify.annotations.Nullable;

/** Tells clients of changes: sessions unasked, and stateless clients on streams that they open. */
final class Changes implements Consumer<JsonObject> {
  /** A burst of changes within this time is announced once. */
  private static final long BURST_MILLIS = 10;

  private static final int MAX_RESOURCES_PER_CLIENT = 10_000;
  private static final int MAX_CHARACTERS_PER_CLIENT = 1 << 20;

  private static final String TASK = "task ";

  private final Engine engine;
  private volatile boolean started;
  private final Updates updates;
  private final Map<ServerConnection, Subscriber> sessions = new ConcurrentHashMap<>();
  private final Set<Subscriber> streams = ConcurrentHashMap.newKeySet();

  /** Each sender's newest stream. A client that adds a subscription sends all of them again. */
  private final Map<Object, Subscriber> newest = new ConcurrentHashMap<>();

  private final Set<String> unannounced = new LinkedHashSet<>();

  /** A stream that replaces another must not open amid a burst that only the old one gets. */
  private final Object announcing = new Object();

  Changes(Engine engine) {
    this.engine = engine;
    updates = new Updates(engine);
  }

  /** Starts announcing. What the builder added is no change. */
  void start() {
    engine.settings.store.subscribe(channel(), this);
    started = true;
  }

  void follow(ServerConnection connection) {
    sessions.putIfAbsent(connection, Subscriber.of(connection.session));
  }

  void unfollow(ServerConnection connection) {
    sessions.remove(connection);
  }

  /** Answers {@code resources/subscribe} or {@code resources/unsubscribe}. */
  JsonObject subscribe(Call call, boolean wanted) {
    String uri = Params.string(call.params(), "uri");
    String change = Subscriber.change(uri);
    Session session = call.connection.session;
    if (wanted) {
      requireFew(session.state().with(uri, true).keySet());
      RpcException refusal = refusal(uri, call);
      if (refusal != null) {
        throw refusal;
      }
    }
    // A client that uses two spellings at once ends each by itself.
    List<String> spellings =
        wanted || session.state().containsKey(RESOURCE + uri)
            ? List.of(uri)
            : Subscriber.of(session).wishes().getOrDefault(change, List.of());
    spellings.forEach(spelling -> session.store(RESOURCE + spelling, wanted ? true : null));
    Subscriber subscriber = sessions.get(call.connection);
    if (subscriber != null) {
      subscriber.refused.remove(change);
    }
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
    Object identity = TrialRead.identity(call.exchange);
    Subscriber earlier = newest.get(identity);
    List<String> uris =
        asked.strings("resourceSubscriptions").stream()
            .filter(
                uri ->
                    (earlier != null && earlier.wishes().containsKey(Subscriber.change(uri)))
                        ? engine.offerings.canRead(uri, call.caller())
                        : refusal(uri, call) == null)
            .toList();
    Set<String> wanted = new HashSet<>();
    uris.forEach(uri -> wanted.add(RESOURCE + uri));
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
    Subscriber stream = Subscriber.of(call, wanted);
    if (earlier != null) {
      earlier.refused.stream().filter(stream.wishes()::containsKey).forEach(stream.refused::add);
    }
    call.holdOpen();
    // No change may come before the acknowledgement, and none after it may be missed.
    synchronized (announcing) {
      synchronized (call.wire) {
        streams.add(stream);
        newest.put(identity, stream);
        call.notify(
            "notifications/subscriptions/acknowledged",
            tag(call).with("notifications", granted.build()));
      }
    }
    call.cancellation()
        .onCancel(
            () -> {
              streams.remove(stream);
              newest.remove(identity, stream);
            });
    // A task may have ended, or asked its question, before its client knew what to listen for.
    wanted.stream().filter(change -> change.startsWith(TASK)).forEach(this::changed);
    return tag(call);
  }

  private @Nullable RpcException refusal(String uri, Call call) {
    JsonObject client = call.declared(Meta.CLIENT_INFO, Negotiation.CLIENT_INFO);
    JsonObject meta = call.params().object("_meta").with(Meta.CLIENT_INFO, client);
    return engine.offerings.resource(uri) == null
        ? ResourceEntry.notFound(uri)
        : TrialRead.refusal(engine, uri, call.exchange, meta);
  }

  void listChanged(Topic topic) {
    if (started && offers(topic)) {
      changed(topic.notification());
    }
  }

  boolean notifySessions(Message.Notification notification) {
    List<ServerConnection> open = List.copyOf(sessions.keySet());
    open.forEach(connection -> connection.session.send(notification));
    return !open.isEmpty();
  }

  void resourceUpdated(String uri) {
    changed(Subscriber.change(uri));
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
    streams.forEach(stream -> all.addAll(stream.wishes().keySet()));
    sessions.values().forEach(session -> all.addAll(followedBy(session)));
    announce(all);
  }

  void announceAllTo(ServerConnection connection) {
    Subscriber session = sessions.get(connection);
    if (session != null) {
      followedBy(session).forEach(change -> announce(change, List.of(session)));
    }
  }

  private List<String> followedBy(Subscriber session) {
    return Stream.concat(
            Stream.of(Topic.values()).filter(this::offers).map(Topic::notification),
            session.wishes().keySet().stream())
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
      // A session's subscriptions may have to be fetched from the store.
      boolean anyUpdate = changes.stream().anyMatch(change -> change.startsWith(RESOURCE));
      Audience inSessions = new Audience(changes, anyUpdate ? sessions.values() : List.of());
      Audience onStreams = new Audience(changes, streams);
      for (String change : changes) {
        if (!change.startsWith(TASK)) {
          announce(change, change.startsWith(RESOURCE) ? inSessions.of(change) : sessions.values());
        }
        announce(change, onStreams.of(change));
      }
    }
  }

  private void announce(String change, Collection<Subscriber> subscribers) {
    if (change.startsWith(RESOURCE)) {
      subscribers.forEach(subscriber -> updates.announce(change, subscriber));
    } else if (!change.startsWith(TASK)) {
      subscribers.forEach(subscriber -> subscriber.send(change, JsonObject.EMPTY));
    } else {
      try {
        for (Subscriber stream : subscribers) {
          String id = change.substring(TASK.length());
          JsonObject task = engine.tasks().find(id, stream.sender().caller());
          if (task != null) {
            stream.send("notifications/tasks", task);
          }
        }
      } catch (StoreException e) {
        Threads.schedule(Duration.ofSeconds(1), () -> announce(Set.of(change)));
      }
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
