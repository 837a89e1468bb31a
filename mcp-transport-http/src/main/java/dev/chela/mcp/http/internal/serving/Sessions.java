package dev.chela.mcp.http.internal.serving;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.threads.Sweeper;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Opens, finds and expires an endpoint's sessions. */
final class Sessions {
  /** Names in a session's record, beside those that the server stores. */
  private static final String OWNER = "owner";

  private static final String GENERATION = "generation";
  private static final String FORMAT = "format";
  private static final int FORMAT_VERSION = 1;

  private static final Duration RETENTION = Duration.ofMinutes(5);
  private static final SecureRandom RANDOM = new SecureRandom();

  final OtherNodes others;
  private final Endpoint endpoint;
  private final Store store;
  private final Map<String, HttpSession> local = new ConcurrentHashMap<>();
  private final Sweeper sweeper;

  /** Stands in for the generation of a record that has none, as those of 0.1.0 do. */
  private final String firstGeneration;

  /** Two budgets, so that delivered replies cannot evict one that has yet to be fetched. */
  private final FinishedStreams sent = new FinishedStreams(8 << 20);

  private final FinishedStreams unsent = new FinishedStreams(64 << 20);

  Sessions(Endpoint endpoint) {
    this.endpoint = endpoint;
    store = endpoint.service.store();
    firstGeneration = store.generation();
    Duration period =
        Collections.min(List.of(endpoint.sessionTimeout.dividedBy(4), Duration.ofSeconds(30)));
    sweeper =
        new Sweeper(
            period, this::sweep, () -> local.isEmpty() && sent.isEmpty() && unsent.isEmpty());
    others = new OtherNodes(endpoint, this);
  }

  /** Returns an id that cannot be guessed. */
  static String newId() {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  String key(String id) {
    return "session:" + endpoint.service.name() + ":" + id;
  }

  /** Returns a new session, or null after refusing the request. */
  @Nullable HttpSession open(HttpCall call) {
    if (endpoint.refuseIfFull(local.size(), call)) {
      return null;
    }
    String id = newId();
    Caller caller = call.caller;
    JsonObject record =
        JsonObject.of(FORMAT, FORMAT_VERSION, OWNER, caller.name())
            .withOptional(
                HttpSession.SCOPES, store.isShared() ? List.copyOf(caller.scopes()) : null);
    String generation;
    // The put may reveal that the store has restarted. Then store it with the new generation.
    do {
      generation = store.generation();
      store.put(
          key(id),
          record.withOptional(GENERATION, generation.isEmpty() ? null : generation),
          endpoint.sessionTimeout);
    } while (!generation.equals(store.generation()));
    HttpSession session = adopt(id, caller, JsonObject.EMPTY);
    session.hasListener = true;
    return session;
  }

  /** Returns the request's session, or null after refusing the request. */
  @Nullable HttpSession find(String id, HttpCall call) {
    HttpSession known = local.get(id);
    int changeCount = known == null ? 0 : known.changeCount();
    String key = known != null ? known.key : key(id);
    // Someone else's session looks like none at all, and is not kept alive by being asked for.
    Object owner =
        known != null
            ? known.owner
            : requireNonNullElse(store.get(key), JsonObject.EMPTY).get(OWNER);
    boolean isOwn = call.caller.name().equals(owner);
    JsonObject record = isOwn ? ifCurrent(key, store.renew(key, endpoint.sessionTimeout)) : null;
    if (record == null) {
      if (isOwn && known != null) {
        known.end();
      }
      call.refuse(404, "The session has ended, or never existed. Send \"initialize\" again");
      return null;
    }
    HttpSession session = known != null ? known : adopt(id, call.caller, record);
    session.noteState(record, known == null ? -1 : changeCount);
    session.noteCaller(call, record);
    return session;
  }

  /** Drops a record from before the store restarted, since its session may have ended since. */
  private @Nullable JsonObject ifCurrent(String key, @Nullable JsonObject record) {
    String generation = store.generation();
    if (record == null || generation.isEmpty() || generation.equals(record.get(GENERATION))) {
      return record;
    } else if (!record.containsKey(GENERATION)
        && (firstGeneration.isEmpty() || firstGeneration.equals(generation))) {
      store.update(key, JsonObject.of(GENERATION, generation));
      return record;
    }
    store.remove(key);
    return null;
  }

  /** Returns this node's part of a session, if it has one. */
  @Nullable HttpSession local(String id) {
    return local.get(id);
  }

  /** Finds out what has become of the sessions, after news of them may have been missed. */
  void checkAll() {
    local.values().forEach(HttpSession::forgetState);
    sweep();
  }

  void release(HttpSession session) {
    if (local.remove(session.id, session)) {
      session.close();
    }
  }

  void retain(ResumableStream stream, long bytes, boolean wasSent) {
    (wasSent ? sent : unsent).add(stream, bytes);
    sweeper.wake();
  }

  void close() {
    others.close();
    local.values().forEach(this::release);
    sent.sweep(Duration.ZERO);
    unsent.sweep(Duration.ZERO);
  }

  private HttpSession adopt(String id, Caller caller, JsonObject record) {
    HttpSession session =
        local.computeIfAbsent(id, unused -> new HttpSession(id, caller, record, this, endpoint));
    sweeper.wake();
    return session;
  }

  private void sweep() {
    try {
      for (HttpSession session : local.values()) {
        JsonObject record =
            session.isInUse()
                ? store.renew(session.key, endpoint.sessionTimeout)
                : store.get(session.key);
        if (ifCurrent(session.key, record) == null) {
          release(session);
        }
      }
    } catch (StoreException e) {
      // Keep the sessions: the store may still have them when it is back.
    }
    sent.sweep(RETENTION);
    unsent.sweep(RETENTION);
  }
}
