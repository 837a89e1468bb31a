package dev.chela.mcp.server.internal.changes;

import static dev.chela.mcp.server.internal.changes.Subscriber.RESOURCE;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.messages.Topic;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.protocol.transport.Session;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Failures;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.calls.Settings;
import dev.chela.mcp.server.internal.offerings.Offerings;
import dev.chela.mcp.server.internal.offerings.ResourceEntry;
import dev.chela.mcp.server.internal.tasks.Tasks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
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
public final class Changes implements Consumer<JsonObject> {
  /** A burst of changes within this time is announced once. */
  private static final long BURST_MILLIS = 10;

  private static final int MAX_RESOURCES_PER_CLIENT = 10_000;
  private static final int MAX_CHARACTERS_PER_CLIENT = 1 << 20;

  private static final String TASK = "task ";

  /** What is needed here of the server as a whole. */
  public interface Server {
    Tasks tasks();

    /** Runs a request as a stateless one, which returns its questions, and waits for the reply. */
    Message callOnce(Exchange exchange, Message.Request request);
  }

  private final Settings settings;
  private final Offerings offerings;
  private final Server server;
  private final Updates updates;
  private final Map<Session, Subscriber> sessions = new ConcurrentHashMap<>();
  private final Set<Subscriber> streams = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Registration subscription;

  /** Each sender's newest stream. A client that adds a subscription sends all of them again. */
  private final Map<Object, Subscriber> newest = new ConcurrentHashMap<>();

  @GuardedBy("unannounced")
  private final Set<String> unannounced = new LinkedHashSet<>();

  /**
   * Held while a burst of changes is sent, and while a stream opens. Otherwise the rest of a burst
   * could go only to the stream that the client is replacing, and the client would never see it.
   */
  private final Object announcing = new Object();

  public Changes(Settings settings, Offerings offerings, Server server) {
    this.settings = settings;
    this.offerings = offerings;
    this.server = server;
    updates = new Updates(settings, offerings, server);
  }

  /** Starts listening to the store. */
  public void start() {
    subscription = settings.store.subscribe(channel(), this);
  }

  /** Publishes the changes that are waiting, and stops listening to the store. */
  public void stop() {
    Registration started = subscription;
    subscription = null;
    if (started != null) {
      publish();
      started.close();
    }
  }

  public void follow(Session session) {
    sessions.putIfAbsent(session, new Subscriber(session));
  }

  public void unfollow(Session session) {
    sessions.remove(session);
  }

  /** Answers {@code resources/subscribe} or {@code resources/unsubscribe}. */
  public JsonObject subscribe(Call call, boolean wanted) {
    String uri = Params.string(call.params(), "uri");
    String change = Subscriber.change(uri);
    Session session = call.session();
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
            : new Subscriber(session).wishes().getOrDefault(change, List.of());
    spellings.forEach(spelling -> session.store(RESOURCE + spelling, wanted ? true : null));
    Subscriber subscriber = sessions.get(session);
    if (subscriber != null) {
      subscriber.refused.remove(change);
    }
    return JsonObject.EMPTY;
  }

  /** Answers {@code subscriptions/listen}, with the result that is sent when the stream ends. */
  public JsonObject listen(Call call) {
    JsonObject asked = Params.object(call.params(), "notifications");
    if (streams.size() >= settings.maxSubscriptions) {
      throw Failures.overloaded(settings.maxSubscriptions, "subscriptions (maxSubscriptions)");
    }
    requireFew(asked.strings("resourceSubscriptions"));
    Object identity = TrialRead.identity(call.exchange());
    Subscriber earlier = newest.get(identity);
    Set<String> known = earlier == null ? Set.of() : earlier.wishes().keySet();
    List<String> uris =
        asked.strings("resourceSubscriptions").stream()
            .filter(
                uri ->
                    known.contains(Subscriber.change(uri))
                        ? offerings.canRead(uri, call.caller())
                        : refusal(uri, call) == null)
            .toList();
    Set<String> wanted = new HashSet<>();
    uris.forEach(uri -> wanted.add(RESOURCE + uri));
    JsonObject.Builder granted =
        JsonObject.builder().putOptional("resourceSubscriptions", uris.isEmpty() ? null : uris);
    if (asked.containsKey("taskIds")) {
      call.requireTasks();
      requireFew(asked.strings("taskIds"));
      List<String> ids =
          asked.strings("taskIds").stream()
              .filter(id -> server.tasks().find(id, call.caller()) != null)
              .toList();
      ids.forEach(id -> wanted.add(TASK + id));
      granted.put("taskIds", ids);
      server.tasks().watch(ids, call.cancellation());
    }
    for (Topic topic : Topic.values()) {
      if (asked.isTrue(topic.filter()) && offers(topic)) {
        granted.put(topic.filter(), true);
        wanted.add(topic.notification());
      }
    }
    Subscriber stream = new Subscriber(call, wanted);
    if (earlier != null) {
      earlier.refused.stream().filter(stream.wishes()::containsKey).forEach(stream.refused::add);
    }
    call.holdOpen();
    // Under the lock, so that no change comes before the acknowledgement or is missed after it.
    synchronized (announcing) {
      streams.add(stream);
      newest.put(identity, stream);
      call.notify(
          "notifications/subscriptions/acknowledged",
          tag(call).with("notifications", granted.build()));
    }
    call.cancellation().onCancel(() -> streams.remove(stream));
    call.cancellation().onCancel(() -> newest.remove(identity, stream));
    // A task may have ended, or asked its question, before its client knew what to listen for.
    wanted.stream().filter(change -> change.startsWith(TASK)).forEach(this::changed);
    return tag(call);
  }

  private @Nullable RpcException refusal(String uri, Call call) {
    JsonObject meta = call.meta().with(Meta.CLIENT_INFO, call.clientInfo().json());
    return offerings.resource(uri) == null
        ? ResourceEntry.notFound(uri)
        : new TrialRead(call.exchange()).refusal(server, offerings, uri, meta);
  }

  public void listChanged(Topic topic) {
    if (offers(topic)) {
      changed(topic.notification());
    }
  }

  public boolean notifySessions(String method, JsonObject params) {
    List<Subscriber> open = List.copyOf(sessions.values());
    open.forEach(session -> session.send(method, params));
    return !open.isEmpty();
  }

  public void resourceUpdated(String uri) {
    changed(Subscriber.change(uri));
  }

  public void taskChanged(String id) {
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

  /** The store may have lost messages, so clients are told that all they follow has changed. */
  private void announceEverything() {
    Set<String> all = new LinkedHashSet<>();
    streams.forEach(stream -> all.addAll(stream.wishes().keySet()));
    sessions.values().forEach(session -> all.addAll(followedBy(session)));
    announce(all);
  }

  public void announceAllTo(Session client) {
    Subscriber session = sessions.get(client);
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
    return "changes:" + settings.name;
  }

  private boolean offers(Topic topic) {
    return offerings.capabilities().containsKey(topic.capability());
  }

  private void changed(String change) {
    synchronized (unannounced) {
      if (subscription != null && unannounced.add(change) && unannounced.size() == 1) {
        Threads.schedule(Duration.ofMillis(BURST_MILLIS), this::publish);
      }
    }
  }

  /** One at a time, so that changes stay in order. */
  private synchronized void publish() {
    List<String> due;
    synchronized (unannounced) {
      due = List.copyOf(unannounced);
      unannounced.clear();
    }
    try {
      if (!due.isEmpty()) {
        settings.store.publish(channel(), JsonObject.of("changes", due));
      }
    } catch (StoreException e) {
      Threads.schedule(Duration.ofSeconds(1), () -> due.forEach(this::changed));
    }
  }

  private void announce(Set<String> changes) {
    synchronized (announcing) {
      // Look at sessions' subscriptions only if needed, since that may read the store.
      boolean anyUpdate = changes.stream().anyMatch(change -> change.startsWith(RESOURCE));
      var inSessions = audience(changes, anyUpdate ? sessions.values() : List.of());
      var onStreams = audience(changes, streams);
      for (String change : changes) {
        if (change.startsWith(RESOURCE)) {
          announce(change, inSessions.getOrDefault(change, List.of()));
        } else if (!change.startsWith(TASK)) {
          announce(change, sessions.values());
        }
        announce(change, onStreams.getOrDefault(change, List.of()));
      }
    }
  }

  /** Returns who wants each change, found in one pass over the clients and not one per change. */
  private static Map<String, List<Subscriber>> audience(
      Set<String> changes, Collection<Subscriber> clients) {
    Map<String, List<Subscriber>> byChange = new HashMap<>();
    for (Subscriber client : clients) {
      Set<String> wanted = client.wishes().keySet();
      for (String change : wanted.size() < changes.size() ? wanted : changes) {
        if (wanted.contains(change) && changes.contains(change)) {
          byChange.computeIfAbsent(change, unused -> new ArrayList<>()).add(client);
        }
      }
    }
    return byChange;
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
          JsonObject task = server.tasks().find(id, stream.sender.caller());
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

  public static JsonObject tag(Call call) {
    return JsonObject.of("_meta", JsonObject.of(Meta.SUBSCRIPTION_ID, call.id()));
  }
}
