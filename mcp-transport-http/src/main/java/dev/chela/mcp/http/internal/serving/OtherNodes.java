package dev.chela.mcp.http.internal.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Exchange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells the other nodes that share a store what they need to know of a session, and hears them. A
 * session's calls and streams may be on any of them.
 */
final class OtherNodes {
  /** What a node says of a session. */
  enum News {
    /** Its record has changed. */
    CHANGED,
    ENDED,
    /** Its standalone stream is now on the sending node. */
    LISTENING,
    /** A message from its client, for the node that has the call. */
    FROM_CLIENT,
    /** A message for its client, for the node that has that stream. */
    TO_CLIENT,
    /** The sender has the client of a stream, and wants the events. */
    RESUME,
    /** The answer to that. */
    EVENTS
  }

  private final String node = Sessions.newId();
  private final Endpoint endpoint;
  private final Sessions sessions;
  private final Store store;
  private final String channel;
  private final List<Registration> subscriptions;
  private final Map<String, RemoteStream> resumed = new ConcurrentHashMap<>();

  OtherNodes(Endpoint endpoint, Sessions sessions) {
    this.endpoint = endpoint;
    this.sessions = sessions;
    store = endpoint.service.store();
    channel = "sessions:" + endpoint.service.name();
    subscriptions =
        List.of(
            store.subscribe(channel, this::heard),
            store.subscribe(channel + ":" + node, this::heard));
  }

  /**
   * Tells the other nodes.
   *
   * @throws StoreException if they cannot be told
   */
  void tell(News news, String session, JsonObject details) {
    store.publish(channel, envelope(news, session, details));
  }

  /** Like {@link #tell}, for news that the others can do without, or find out by themselves. */
  void tryTell(News news, String session, JsonObject details) {
    try {
      tell(news, session, details);
    } catch (StoreException e) {
      Log.debug(() -> "The other nodes were not told: " + news);
    }
  }

  /** Serves a stream that is on another node, if any has it. */
  void resume(HttpSession session, String stream, long lastSeen, HttpCall call) {
    String id = Sessions.newId();
    RemoteStream remote =
        new RemoteStream(
            call,
            endpoint,
            lastSeen,
            question ->
                tryTell(News.RESUME, session.id, question.with("stream", stream).with("for", id)),
            () -> resumed.remove(id));
    resumed.put(id, remote);
    remote.start();
  }

  void close() {
    subscriptions.forEach(Registration::close);
  }

  private JsonObject envelope(News news, String session, JsonObject details) {
    return JsonObject.of("news", news.name(), "session", session, "from", node).withAll(details);
  }

  private void heard(JsonObject heard) {
    HttpSession session = sessions.local(heard.string("session", ""));
    if (heard.isEmpty()) {
      sessions.checkAll();
    } else if (session != null && "TO_CLIENT".equals(heard.get("news"))) {
      session.offer(message(heard));
    } else if (session != null && !node.equals(heard.get("from"))) {
      // Unknown kinds, from a newer version, are ignored.
      switch (heard.string("news", "")) {
        case "CHANGED" -> session.forgetState();
        case "ENDED" -> sessions.release(session);
        case "LISTENING" -> session.listening(false);
        case "FROM_CLIENT" ->
            endpoint.dispatch(session.connection.accept(message(heard), new Unanswered()));

        case "RESUME" -> sendEvents(session, heard);
        case "EVENTS" ->
            Optional.ofNullable(resumed.get(heard.string("for", "")))
                .ifPresent(stream -> stream.received(heard));
        default -> {}
      }
    }
  }

  private void sendEvents(HttpSession session, JsonObject request) {
    ResumableStream stream = session.stream(request.string("stream", ""));
    if (stream != null) {
      endpoint.noteUse();
      Set<String> scopes = Set.copyOf(request.strings("scopes"));
      Caller caller =
          new Caller(session.owner, scopes, request.isTrue("hasEveryScope"), JsonObject.EMPTY);
      AccessException refusal = stream.refusal(caller);
      if (refusal == null && request.isTrue("first")) {
        stream.detach();
      }
      JsonObject events =
          (refusal == null
                  ? stream.handOver(requireNonNull(request.number("after")).longValue())
                  : JsonObject.of("needs", refusal.neededScopes()))
              .with("for", request.get("for"));
      Threads.execute(
          () -> {
            try {
              store.publish(
                  channel + ":" + request.get("from"), envelope(News.EVENTS, session.id, events));
            } catch (StoreException e) {
              // The other node polls again.
            }
          });
    }
  }

  private Message message(JsonObject heard) {
    byte[] bytes = Json.write(heard.get("message")).getBytes(UTF_8);
    return Message.decode(bytes, 0, bytes.length, endpoint.service.limits());
  }

  /** The node that took the message has answered it. */
  private static final class Unanswered implements Exchange {
    @Override
    public void send(Message message) {}

    @Override
    public void finish(@Nullable Message reply) {}
  }
}
