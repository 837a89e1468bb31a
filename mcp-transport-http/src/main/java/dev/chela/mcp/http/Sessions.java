package dev.chela.mcp.http;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.Sweeper;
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

  private static final String FORMAT = "format";
  private static final int FORMAT_VERSION = 1;

  private static final Duration RETENTION = Duration.ofMinutes(5);
  private static final SecureRandom RANDOM = new SecureRandom();

  final OtherNodes others;
  private final McpEndpoint endpoint;
  private final Store store;
  private final Map<String, HttpSession> local = new ConcurrentHashMap<>();
  private final Sweeper sweeper;

  /** Apart, so that busy clients' replies cannot push out one that its client has yet to fetch. */
  private final FinishedStreams sent = new FinishedStreams(8 << 20);

  private final FinishedStreams unsent = new FinishedStreams(64 << 20);

  Sessions(McpEndpoint endpoint) {
    this.endpoint = endpoint;
    store = endpoint.service.store();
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

  /** Answers a request for a session that there is no room for, and returns whether it was one. */
  static boolean refuseIfFull(int count, McpEndpoint endpoint, HttpCall call) {
    if (count >= endpoint.maxSessions) {
      call.setHeader("Retry-After", "60");
      call.refuse(
          503,
          new RpcException(
              RpcException.OVERLOADED,
              "The server is at its limit of " + endpoint.maxSessions + " sessions (maxSessions)"));
    }
    return count >= endpoint.maxSessions;
  }

  String key(String id) {
    return "session:" + endpoint.service.name() + ":" + id;
  }

  /** Returns a new session, or null after refusing the request. */
  @Nullable HttpSession open(HttpCall call) {
    if (refuseIfFull(local.size(), endpoint, call)) {
      return null;
    }
    String id = newId();
    store.put(
        key(id),
        JsonObject.of(FORMAT, FORMAT_VERSION, OWNER, call.caller().name()),
        endpoint.sessionTimeout);
    HttpSession session = adopt(id, JsonObject.EMPTY);
    session.hasListener = true;
    return session;
  }

  /** Returns the request's session, or null after refusing the request. */
  @Nullable HttpSession find(HttpCall call) {
    String id = call.header(StreamableHttp.SESSION);
    if (id == null) {
      call.refuse(
          400,
          "The Mcp-Session-Id header is missing. Send \"initialize\" first, or use protocol version "
              + Revision.V2026_07_28);
      return null;
    }
    HttpSession known = local.get(id);
    int changeCount = known == null ? 0 : known.changeCount();
    JsonObject record = store.renew(known != null ? known.key : key(id), endpoint.sessionTimeout);
    if (record == null && known != null) {
      known.end();
    }
    // Someone else's session looks like none at all.
    if (record == null || !call.caller().name().equals(record.get(OWNER))) {
      call.refuse(404, "The session has ended, or never existed. Send \"initialize\" again");
      return null;
    }
    HttpSession session = known != null ? known : adopt(id, record);
    session.noteState(record, known == null ? -1 : changeCount);
    session.lastCaller = call.caller();
    return session;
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

  private HttpSession adopt(String id, JsonObject record) {
    HttpSession session =
        local.computeIfAbsent(id, unused -> new HttpSession(id, record, this, endpoint));
    sweeper.wake();
    return session;
  }

  private void sweep() {
    try {
      for (HttpSession session : local.values()) {
        if ((session.isInUse()
                ? store.renew(session.key, endpoint.sessionTimeout)
                : store.get(session.key))
            == null) {
          release(session);
        }
      }
    } catch (StoreException e) {
      // The sessions may well be there when it is back.
    }
    sent.sweep(RETENTION);
    unsent.sweep(RETENTION);
  }
}
