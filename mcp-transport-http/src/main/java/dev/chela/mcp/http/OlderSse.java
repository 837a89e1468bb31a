package dev.chela.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.transport.DuplexSession;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.protocol.transport.Service;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP+SSE transport of 2024-11-05. A GET opens the stream that carries everything to the
 * client, and names the URL to post to. The session lasts as long as that stream.
 */
final class OlderSse implements Binding {
  private static final Pattern SESSION_ID = Pattern.compile("(?:^|&)sessionId=(\\w+)");

  private final McpEndpoint endpoint;
  private final Map<String, Client> clients = new ConcurrentHashMap<>();

  OlderSse(McpEndpoint endpoint) {
    this.endpoint = endpoint;
  }

  @Override
  public void bodiless(HttpCall call) {
    if (!call.method().equals("GET")) {
      call.refuseMethod("GET");
    } else if (!Sessions.refuseIfFull(clients.size(), endpoint, call)) {
      Client client = new Client(call);
      clients.put(client.id, client);
      call.watcher = client;
      // The query may hold a key that a proxy in front of the server needs.
      String query = (call.query() == null ? "" : call.query() + "&") + "sessionId=" + client.id;
      client.events.write(
          ("event: endpoint\ndata: " + call.path() + "?" + query + "\n\n").getBytes(UTF_8), false);
      if (call.hasEnded()) {
        client.disconnected();
      }
    }
  }

  @Override
  public void post(HttpCall call, Message message) {
    List<String> ids =
        SESSION_ID
            .matcher(requireNonNullElse(call.query(), ""))
            .results()
            .map(found -> found.group(1))
            .toList();
    Client client = ids.isEmpty() ? null : clients.get(ids.get(ids.size() - 1));
    if (ids.isEmpty()) {
      // This status is how a client that tries Streamable HTTP first learns to fall back.
      call.refuseMethod("GET");
    } else if (client == null || !client.owner.name().equals(call.caller().name())) {
      call.refuse(404, "The session has ended, or never existed. Open a new stream");
    } else if (message instanceof Message.Malformed bad && bad.id() == null) {
      call.respond(400, bad);
    } else {
      client.accept(message, call);
    }
  }

  @Override
  public void close() {
    clients.values().forEach(Client::disconnected);
  }

  private final class Client extends DuplexSession implements HttpCall.Watcher {
    final String id = Sessions.newId();
    volatile Caller owner;
    final EventStream events;
    final Service.Connection connection;
    private boolean draining;

    Client(HttpCall call) {
      owner = call.caller();
      events = new EventStream(call, endpoint.keepAlive);
      connection = endpoint.service.connect(this);
    }

    @Override
    public Caller caller() {
      return owner;
    }

    /** Once the stream is due to end, a request's reply would have nowhere to go. */
    synchronized void accept(Message message, HttpCall post) {
      if (draining) {
        McpEndpoint.refuseWhileStopping(post);
        return;
      }
      // The same user, perhaps with more scopes.
      owner = post.caller();
      Runnable work = connection.accept(message, exchange(post));
      if (!post.isCommitted()) {
        post.respond(202);
      }
      endpoint.dispatch(work);
    }

    private Exchange exchange(HttpCall post) {
      return new HttpExchange(post) {
        @Override
        public void send(Message message) {
          Client.this.send(message);
        }

        @Override
        public void finish(@Nullable Message reply) {
          if (reply instanceof Message.Failure failure
              && failure.error() instanceof AccessException refusal
              && !post.isCommitted()) {
            post.respond(endpoint.gate.challenge(post, refusal), reply);
          } else {
            Client.this.finish(reply);
          }
        }
      };
    }

    @Override
    public void send(Message message) {
      if (events.hasRoomFor(
          message,
          Math.max(endpoint.service.limits().maxMessageBytes(), EventStream.MAX_BACKLOG))) {
        events.write(EventStream.event(null, message), false);
      }
    }

    @Override
    public void disconnected() {
      clients.remove(id);
      connection.close();
    }

    @Override
    public void tick(long nanoTime) {
      events.keepAlive(nanoTime);
    }

    @Override
    public synchronized void stopping() {
      if (!draining) {
        draining = true;
        var unused = connection.drain().thenRun(() -> events.write(HttpCall.NOTHING, true));
      }
    }
  }
}
