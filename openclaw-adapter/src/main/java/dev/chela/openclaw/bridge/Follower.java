package dev.chela.openclaw.bridge;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.openclaw.gateway.Gateway;
import dev.chela.openclaw.gateway.GatewayException;
import dev.chela.openclaw.gateway.GatewaySocket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts the Gateway's events in the queue. A Gateway replays nothing, so what happened during an
 * outage is read from its transcripts. Times are by the Gateway's clock, and one thread calls this.
 */
final class Follower implements Gateway.Listener {
  /** How long after a message is stored its event may still be on the way. */
  private static final long LAG_MILLIS = 60_000;

  private static final int MAX_CONVERSATIONS = 2_000;
  private static final int PAGE = 200;

  /** A transcript so large that reading it breaks the connection must not be tried forever. */
  private static final int MAX_TRIES = 3;

  private final EventQueue queue;
  private final ClaudeChannel claude;
  private final long startNanos = System.nanoTime();

  /** When each recent message was queued, by its conversation and id; the oldest first. */
  private final Map<String, Long> seen = new LinkedHashMap<>();

  private final Map<ApprovalTools.Kind, Set<String>> openApprovals = new HashMap<>();

  /** The conversations that were last known to exist. */
  private final Set<String> existing = new HashSet<>();

  /** Every message that was stored before this time has been dealt with. */
  private long since;

  private int tries;

  Follower(EventQueue queue, ClaudeChannel claude) {
    this.queue = queue;
    this.claude = claude;
  }

  private record Missed(long order, JsonObject payload) {}

  @Override
  public void connected(GatewaySocket socket) {
    if (since == 0) {
      since = socket.now() - (System.nanoTime() - startNanos) / 1_000_000;
    } else if (socket.now() < since || tries >= MAX_TRIES) {
      gap(
          null,
          tries >= MAX_TRIES
              ? "The connection broke each time they were read."
              : "The Gateway's clock has gone back.");
      since = socket.now();
      tries = 0;
    }
    tries++;
    // Rows are listed by when they changed, and that has to be asked for in whole minutes.
    long minutes = (socket.now() - since + LAG_MILLIS) / 60_000 + 1;
    JsonObject query = JsonObject.of("limit", MAX_CONVERSATIONS, "archived", "all");
    Map<Object, JsonObject> changed = new LinkedHashMap<>();
    // In a long turn, messages are stored without the row changing.
    for (JsonObject filter :
        List.of(JsonObject.of("activeOnly", true), JsonObject.of("activeMinutes", minutes))) {
      JsonObject page = socket.request("sessions.list", query.withAll(filter));
      if (page.isTrue("hasMore")) {
        gap(null, "More than " + MAX_CONVERSATIONS + " conversations changed.");
      }
      page.objects("sessions", row -> row).forEach(row -> changed.put(row.string("key", ""), row));
    }
    catchUp(socket, List.copyOf(changed.values()));
    try {
      findDeleted(socket);
    } catch (GatewayException e) {
      Log.warn("Cannot check for deleted conversations. " + e.getMessage());
    }
    tries = 0;
    for (ApprovalTools.Kind kind : ApprovalTools.Kind.values()) {
      try {
        catchUp(socket, kind);
      } catch (GatewayException e) {
        // Messages must flow even so, and permissions_list_open asks for itself.
        Log.warn("Cannot load the open approvals. " + e.getMessage());
      }
    }
  }

  @Override
  public void event(GatewaySocket socket, String name, JsonObject payload, boolean isLatest) {
    if (name.equals("session.message")) {
      message(socket, payload);
    } else if (name.equals("sessions.changed")
        && "message".equals(payload.get("phase"))
        && !payload.containsKey("messageId")) {
      // This is what a Gateway sends when it has stored a message and cannot read it back yet.
      catchUp(socket, List.of(payload.with("key", payload.get("sessionKey"))));
    } else if (name.equals("sessions.changed") && "delete".equals(payload.get("reason"))) {
      existing.remove(payload.string("sessionKey", ""));
    }
    for (ApprovalTools.Kind kind : ApprovalTools.Kind.values()) {
      if (name.equals(kind.method("requested")) || name.equals(kind.method("resolved"))) {
        approval(kind, name.endsWith("requested"), payload);
      }
    }
    if (isLatest && socket.isOpen()) {
      since = Math.max(since, socket.now() - LAG_MILLIS);
      var oldest = seen.values().iterator();
      while (oldest.hasNext() && oldest.next() < since - LAG_MILLIS) {
        oldest.remove();
      }
    }
  }

  /** A conversation's transcript goes with it, so what was said in it meanwhile is lost. */
  private void findDeleted(GatewaySocket socket) {
    Set<String> unlisted = new HashSet<>(existing);
    JsonObject page;
    int offset = 0;
    do {
      page =
          socket.request(
              "sessions.list", JsonObject.of("limit", PAGE, "offset", offset, "archived", "all"));
      for (JsonObject row : page.objects("sessions", each -> each)) {
        String key = row.string("key", "");
        unlisted.remove(key);
        Chat.of(key, row).ifPresent(routed -> existing.add(key));
      }
      offset += PAGE;
    } while (page.isTrue("hasMore"));
    for (String key : unlisted) {
      // A row that moves between two pages is in neither.
      if (socket
          .request("sessions.describe", JsonObject.of("key", key))
          .object("session")
          .isEmpty()) {
        existing.remove(key);
        gap(key, "It was deleted meanwhile.");
      }
    }
  }

  private void catchUp(GatewaySocket socket, List<JsonObject> sessions) {
    List<Missed> missed = new ArrayList<>();
    for (JsonObject session : sessions) {
      long order = 0;
      for (ChatMessage message : storedSince(socket, session)) {
        // Whatever the clock did, a conversation keeps its own order.
        order = Math.max(order, message.storedAt());
        JsonObject payload =
            session
                .with("sessionKey", session.get("key"))
                .with("message", message.json())
                .with("messageId", message.id())
                .with("replayed", true)
                .withOptional("messageSeq", message.notes().get("seq"))
                .withOptional("senderIsOwner", message.notes().get("senderIsOwner"));
        missed.add(new Missed(order, payload));
      }
    }
    missed.sort(Comparator.comparingLong(Missed::order));
    missed.forEach(each -> message(socket, each.payload));
  }

  private List<ChatMessage> storedSince(GatewaySocket socket, JsonObject session) {
    String key = session.string("key", "");
    try {
      int limit = 50;
      List<ChatMessage> latest = ChatMessage.latest(socket, key, limit);
      if (latest.size() == limit && isNew(key, latest.get(0))) {
        limit = EventQueue.CAPACITY;
        latest = ChatMessage.latest(socket, key, limit);
      }
      List<ChatMessage> unseen = latest.stream().filter(message -> isNew(key, message)).toList();
      boolean isAllNew = !latest.isEmpty() && isNew(key, latest.get(0));
      // The Gateway limits the bytes of an answer too.
      if (isAllNew
          && (latest.size() == limit
              || requireNonNullElse(latest.get(0).notes().number("seq"), 1).longValue() > 1)) {
        gap(key, "Only its last " + latest.size() + " could be read.");
      } else if (unseen.stream().anyMatch(message -> "reset".equals(message.notes().get("kind")))
          || (isAllNew
              && session.get("createdAt") instanceof Number created
              && created.longValue() < since - LAG_MILLIS)) {
        gap(key, "It was reset or compacted, so its transcript starts later.");
      }
      List<ChatMessage> shown = new ArrayList<>();
      for (ChatMessage message : unseen) {
        if (raisesEvent(socket, key, message)) {
          shown.add(message);
        } else {
          seen.put(key + " " + message.id(), socket.now());
        }
      }
      return shown;
    } catch (GatewayException e) {
      if (!socket.isOpen()) {
        throw e;
      }
      gap(key, String.valueOf(e.getMessage()));
      return List.of();
    }
  }

  /** A transcript also has tools' results, heartbeats and other things that are not for people. */
  private static boolean raisesEvent(GatewaySocket socket, String key, ChatMessage message) {
    return message.role().matches("user|assistant")
        && !(socket.offers("chat.message.get")
            && "not_visible"
                .equals(ChatMessage.lookUp(socket, key, message.id()).get("unavailableReason")));
  }

  private boolean isNew(String sessionKey, ChatMessage message) {
    return message.storedAt() >= since && !seen.containsKey(sessionKey + " " + message.id());
  }

  private void message(GatewaySocket socket, JsonObject payload) {
    String key = payload.string("sessionKey", "");
    Chat.of(key, payload).ifPresent(routed -> existing.add(key));
    String id = payload.string("messageId", new ChatMessage(payload.object("message")).id());
    boolean isRepeat =
        !id.isEmpty()
            && seen.putIfAbsent(payload.get("sessionKey") + " " + id, socket.now()) != null;
    if (!isRepeat && !claude.takeAsAnswer(payload)) {
      claude.announce(queue.add(cursor -> Event.message(cursor, payload)));
    }
  }

  private void catchUp(GatewaySocket socket, ApprovalTools.Kind kind) {
    Set<String> ended = new HashSet<>(openApprovals.getOrDefault(kind, Set.of()));
    for (JsonObject open : socket.list(kind.method("list"))) {
      ended.remove(open.string("id", ""));
      approval(kind, true, open);
    }
    // How they ended is not kept.
    ended.forEach(id -> approval(kind, false, JsonObject.of("id", id, "replayed", true)));
  }

  private void approval(ApprovalTools.Kind kind, boolean isOpen, JsonObject payload) {
    Set<String> open = openApprovals.computeIfAbsent(kind, unused -> new HashSet<>());
    String id = payload.string("id", "");
    boolean isNews = isOpen ? open.add(id) : open.remove(id) || !payload.isTrue("replayed");
    if (isNews) {
      String name = kind.method(isOpen ? "requested" : "resolved");
      var unused = queue.add(cursor -> Event.approval(cursor, name, payload));
    }
  }

  private void gap(@Nullable String sessionKey, String why) {
    String text =
        "Messages"
            + (sessionKey == null ? "" : " of " + sessionKey)
            + " may have been missed while the Gateway was out of reach. "
            + why;
    claude.announce(queue.add(cursor -> Event.gap(cursor, sessionKey, text)));
  }
}
