package dev.chela.openclaw.bridge;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.server.WebSocketUpgradeHandler;

/** As much of a Gateway as it takes to stage what a real one cannot be made to do on cue. */
public final class FakeGateway implements AutoCloseable {
  final List<JsonObject> requests = new CopyOnWriteArrayList<>();
  final List<JsonObject> sessions = new CopyOnWriteArrayList<>();
  final Map<String, List<JsonObject>> transcripts = new ConcurrentHashMap<>();
  final List<JsonObject> approvals = new CopyOnWriteArrayList<>();

  /** While set, connections are refused as during a Gateway's start. */
  volatile boolean isDown;

  /** Runs in place of answering a send, and then the connection is cut. */
  volatile Consumer<JsonObject> cutSend;

  /** Errors that answer the next requests, one each, by method. */
  private final Map<String, Queue<JsonObject>> refusals = new ConcurrentHashMap<>();

  /** No more is read from a client until this is complete. */
  volatile CompletableFuture<Void> reading = CompletableFuture.completedFuture(null);

  volatile int boot;

  private final Server server = new Server();
  private final ServerConnector connector;
  private final AtomicInteger ids = new AtomicInteger();
  private volatile Session subscriber;

  FakeGateway(SSLContext identity) {
    SslContextFactory.Server tls = new SslContextFactory.Server();
    tls.setSslContext(identity);
    connector =
        identity == null
            ? new ServerConnector(server, 1, 1)
            : new ServerConnector(server, 1, 1, tls);
    connector.setHost("127.0.0.1");
    server.addConnector(connector);
    server.setHandler(
        WebSocketUpgradeHandler.from(
            server,
            container -> container.addMapping("/", (request, response, callback) -> new Peer())));
    LifeCycle.start(server);
  }

  int port() {
    return connector.getLocalPort();
  }

  void refuse(String method, JsonObject... errors) {
    refusals.put(method, new ConcurrentLinkedQueue<>(List.of(errors)));
  }

  void addSession(String key, String channel) {
    sessions.add(
        JsonObject.of("key", key)
            .withOptional(
                "deliveryContext",
                channel == null
                    ? null
                    : JsonObject.of("channel", channel, "to", "to:" + key, "threadId", 7)));
  }

  /** Stores a message, and raises its event if a client is there. */
  synchronized void say(String key, String role, String text, boolean isOwner) {
    String id = "m" + ids.incrementAndGet();
    JsonObject message =
        JsonObject.of(
            "role",
            role,
            "content",
            text,
            "__openclaw",
            JsonObject.of(
                "id",
                id,
                "recordTimestampMs",
                System.currentTimeMillis() + 5,
                "senderIsOwner",
                isOwner));
    transcript(key).add(message);
    if (!role.equals("toolResult")) {
      raise(
          "session.message",
          session(key)
              .withAll(
                  JsonObject.of(
                      "sessionKey",
                      key,
                      "message",
                      message,
                      "messageId",
                      id,
                      "senderIsOwner",
                      isOwner)));
    }
  }

  void raise(String event, JsonObject payload) {
    Session to = subscriber;
    if (to != null) {
      to.sendText(
          JsonObject.of("type", "event", "event", event, "payload", payload).toString(),
          Callback.NOOP);
    }
  }

  synchronized void cut() {
    if (subscriber != null) {
      subscriber.disconnect();
      subscriber = null;
    }
  }

  List<JsonObject> transcript(String key) {
    return transcripts.computeIfAbsent(key, unused -> new CopyOnWriteArrayList<>());
  }

  List<JsonObject> paramsOf(String method) {
    return requests.stream()
        .filter(request -> method.equals(request.get("method")))
        .map(request -> request.object("params"))
        .toList();
  }

  @Override
  public void close() {
    LifeCycle.stop(server);
  }

  private JsonObject session(String key) {
    return sessions.stream()
        .filter(session -> key.equals(session.get("key")))
        .findFirst()
        .orElse(JsonObject.EMPTY);
  }

  /** Public for Jetty. */
  public final class Peer implements Session.Listener.AutoDemanding {
    private Session session;

    @Override
    public void onWebSocketOpen(Session opened) {
      session = opened;
      opened.setMaxTextMessageSize(64 << 20);
      send(
          JsonObject.of(
              "type",
              "event",
              "event",
              "connect.challenge",
              "payload",
              JsonObject.of("nonce", "n", "ts", System.currentTimeMillis())));
    }

    @Override
    public void onWebSocketText(String text) {
      JsonObject request = JsonObject.parse(text);
      requests.add(request);
      reading.join();
      JsonObject answer = JsonObject.of("type", "res", "id", request.get("id"), "ok", !isDown);
      Consumer<JsonObject> instead = "send".equals(request.get("method")) ? cutSend : null;
      Queue<JsonObject> errors = refusals.get(request.string("method"));
      if (errors != null && !errors.isEmpty()) {
        send(answer.with("ok", false).with("error", errors.remove()));
      } else if (instead != null) {
        cutSend = null;
        instead.accept(request.object("params"));
        cut();
      } else {
        send(
            isDown
                ? answer.with("error", JsonObject.of("message", "gateway starting"))
                : answer.with(
                    "payload", answer(request.string("method"), request.object("params"))));
      }
    }

    private Object answer(String method, JsonObject params) {
      int limit = (int) params.getOrDefault("limit", 0);
      int offset = (int) params.getOrDefault("offset", 0);
      List<JsonObject> transcript = List.copyOf(transcript(params.string("key", "")));
      if (method.equals("sessions.subscribe")) {
        subscriber = session;
      }
      return switch (method) {
        case "connect" ->
            JsonObject.of(
                "server",
                JsonObject.of("bootId", "boot" + boot),
                "auth",
                JsonObject.of("scopes", params.get("scopes")));
        case "sessions.list" ->
            JsonObject.of(
                "sessions",
                sessions.stream().skip(offset).limit(limit).toList(),
                "hasMore",
                sessions.size() > offset + limit);
        case "sessions.describe" -> JsonObject.of("session", session(params.string("key")));
        case "sessions.get" ->
            JsonObject.of(
                "messages",
                transcript.subList(Math.max(0, transcript.size() - limit), transcript.size()));
        case "exec.approval.list" -> approvals;
        case "plugin.approval.list" -> List.of();
        default -> JsonObject.of("ok", true);
      };
    }

    private void send(JsonObject frame) {
      session.sendText(frame.toString(), Callback.NOOP);
    }
  }
}
