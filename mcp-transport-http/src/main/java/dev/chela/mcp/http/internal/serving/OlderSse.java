package dev.chela.mcp.http.internal.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.http.internal.sse.EventWriter;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.DuplexSession;
import dev.chela.mcp.protocol.transport.Service;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP+SSE transport of 2024-11-05. A GET opens the stream that carries everything to the
 * client, and names the URL to post to. The session lasts as long as that stream.
 *
 * <p>That stream cannot be resumed, so it takes its access from the latest POST, and a client whose
 * token has lapsed is prompted to send one.
 */
public final class OlderSse implements Binding {
  private static final Pattern SESSION_ID = Pattern.compile("(?:^|&)sessionId=(\\w+)");

  /** How long a stream whose access has lapsed waits for a POST with a fresh token. */
  private static final long RENEWAL_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final int MAX_HELD = 1000;

  private final Endpoint endpoint;
  private final Map<String, Client> clients = new ConcurrentHashMap<>();

  OlderSse(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  @Override
  public void serveWithoutBody(HttpCall call) {
    if (!call.method.equals("GET")) {
      call.refuseMethod("GET");
    } else if (!endpoint.refuseIfFull(clients.size(), call)) {
      Client client = new Client(call);
      clients.put(client.id, client);
      call.onLapse = client::lapsed;
      call.watcher = client;
      // The query may hold a key that a proxy in front of the server needs.
      String query = (call.query == null ? "" : call.query + "&") + "sessionId=" + client.id;
      client.events.write(
          ("event: endpoint\ndata: " + call.path + "?" + query + "\n\n").getBytes(UTF_8), false);
      if (call.hasEnded()) {
        client.disconnected();
      }
    }
  }

  @Override
  public void post(HttpCall call, Message message) {
    String id = null;
    for (Matcher found = SESSION_ID.matcher(requireNonNullElse(call.query, "")); found.find(); ) {
      id = found.group(1);
    }
    Client client = id == null ? null : clients.get(id);
    if (id == null) {
      // This status is how a client that tries Streamable HTTP first learns to fall back.
      call.refuseMethod("GET");
    } else if (client == null || !client.owner.name().equals(call.caller.name())) {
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

    @GuardedBy("this")
    private boolean draining;

    /** Calls that have yet to be answered, apart from subscriptions. */
    private final AtomicInteger unanswered = new AtomicInteger();

    private final Set<Posted> subscriptions = ConcurrentHashMap.newKeySet();

    /** Sends that wait for a fresh token. */
    @GuardedBy("held")
    private final Queue<Runnable> held = new ArrayDeque<>(0);

    @GuardedBy("held")
    private boolean awaitsToken;

    @GuardedBy("held")
    private long awaitedSince;

    Client(HttpCall call) {
      owner = call.caller;
      events = new EventStream(call, endpoint.keepAlive);
      connection = endpoint.service.connect(this);
    }

    @Override
    public Caller caller() {
      return owner;
    }

    @Override
    public @Nullable Map<String, String> headers() {
      return events.call.headers();
    }

    @Override
    public @Nullable Executor threadContext() {
      return events.call.threadContext;
    }

    /** Refuses messages once the stream is closing, since replies could not be sent. */
    synchronized void accept(Message message, HttpCall post) {
      if (draining) {
        post.refuseWhileStopping();
        return;
      }
      synchronized (held) {
        // The same user, perhaps with other scopes.
        owner = post.caller;
        events.call.access = post.access;
        for (Posted each : subscriptions) {
          // A subscription keeps its first scopes, so it must end if the new token lacks one.
          if (!Access.covers(owner, each.caller())) {
            each.unsubscribe(AccessException.insufficientScope(each.caller().scopes()));
          }
        }
        releaseHeld();
      }
      Runnable work = connection.accept(message, new Posted(post, message));
      if (!post.isCommitted()) {
        post.respond(202);
      }
      endpoint.dispatch(work);
    }

    @Override
    public void send(Message message) {
      Caller audience = EventStream.dependsOnScopes(message) ? owner : Caller.ANONYMOUS;
      withAccess(
          () -> {
            if (Access.covers(owner, audience)) {
              write(message);
            } else {
              Threads.execute(connection::announceAllChanges);
            }
          });
    }

    /** Sends now, or once there is a fresh token. */
    private void withAccess(Runnable send) {
      synchronized (held) {
        if (!events.call.hasLapsed() && held.isEmpty()) {
          send.run();
        } else if (held.size() < MAX_HELD) {
          held.add(send);
        } else {
          events.call.abort();
        }
      }
    }

    private void releaseHeld() {
      synchronized (held) {
        if (!events.call.hasLapsed()) {
          awaitsToken = false;
          while (!held.isEmpty()) {
            held.remove().run();
          }
        }
      }
    }

    private void write(Message message) {
      if (events.hasRoomFor(
          message,
          Math.max(endpoint.service.limits().maxMessageBytes(), EventStream.MAX_BACKLOG))) {
        events.write(EventWriter.event(null, message), false);
      }
    }

    synchronized void lapsed() {
      long now = System.nanoTime();
      synchronized (held) {
        if (!events.call.hasLapsed()) {
          return;
        }
        // Make the client POST with a fresh token: end its subscriptions, or ping its session.
        subscriptions.forEach(
            each -> each.unsubscribe(AccessException.unauthenticated("The token has lapsed")));
        if (!awaitsToken && !state().isEmpty()) {
          write(new Message.Request("access-" + Sessions.newId(), "ping", JsonObject.EMPTY));
        }
        if (!awaitsToken || (unanswered.get() > 0 && !events.call.isRevoked())) {
          awaitsToken = true;
          awaitedSince = now;
        }
        if (now - awaitedSince < RENEWAL_NANOS || clients.remove(id) == null) {
          return;
        }
      }
      draining = true;
      events.write(HttpCall.NOTHING, true);
      Threads.execute(connection::close);
    }

    @Override
    public void disconnected() {
      clients.remove(id);
      connection.close();
    }

    @Override
    public void tick(long nanoTime) {
      releaseHeld();
      events.keepAlive(nanoTime);
    }

    @Override
    public synchronized void stopping() {
      if (!draining) {
        draining = true;
        var unused = connection.drain().thenRun(() -> events.write(HttpCall.NOTHING, true));
      }
    }

    /** One POST, whose replies go to the stream. */
    private final class Posted extends HttpExchange {
      private final @Nullable Object subscriptionId;
      private volatile boolean isUnsubscribed;

      Posted(HttpCall post, Message message) {
        super(post);
        subscriptionId =
            StatelessPost.isSubscription(message) ? ((Message.Request) message).id() : null;
        if (subscriptionId == null) {
          unanswered.incrementAndGet();
        } else {
          subscriptions.add(this);
        }
      }

      @Override
      public void send(Message message) {
        if (subscriptionId != null) {
          withAccess(
              () -> {
                if (!isUnsubscribed) {
                  write(message);
                }
              });
        } else if (events.call.hasLapsed() && !events.call.isRevoked()) {
          Optional.ofNullable(EventStream.essential(message)).ifPresent(Client.this::write);
        } else {
          withAccess(() -> write(message));
        }
      }

      /** Ends the subscription. The lock on {@code held} is taken. */
      void unsubscribe(AccessException cause) {
        subscriptions.remove(this);
        isUnsubscribed = true;
        write(new Message.Failure(subscriptionId, cause));
        Message cancel =
            new Message.Notification(Http.CANCELLED, JsonObject.of("requestId", subscriptionId));
        endpoint.dispatch(connection.accept(cancel, Client.this));
      }

      @Override
      public void finish(@Nullable Message reply) {
        if (reply instanceof Message.Failure failure
            && failure.error() instanceof AccessException refusal
            && !call.isCommitted()) {
          call.respond(endpoint.gate.challenge(call, refusal), reply);
        } else if (reply != null) {
          send(reply);
        }
        if (subscriptionId == null) {
          unanswered.decrementAndGet();
        } else {
          subscriptions.remove(this);
        }
      }
    }
  }
}
