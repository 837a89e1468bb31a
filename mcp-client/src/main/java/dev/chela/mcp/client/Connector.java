package dev.chela.mcp.client;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.client.internal.SharedWork;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.SessionEndedException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps one live connection to the server. Callers that find none share one attempt to connect. */
final class Connector {
  private static final Duration RENEWAL_DELAY = Duration.ofMillis(500);

  final Settings settings;
  final Subscriptions subscriptions;

  /** Every connection that has been opened and not yet closed, including one in its handshake. */
  @GuardedBy("this")
  private final Set<ServerConnection> open = new HashSet<>();

  private volatile @Nullable ServerConnection current;

  @GuardedBy("this")
  private @Nullable CompletableFuture<ServerConnection> attempt;

  @GuardedBy("this")
  private boolean closed;

  Connector(Settings settings) {
    this.settings = settings;
    subscriptions = new Subscriptions(settings);
  }

  /** Returns the live connection, waiting for a new one no longer than the caller allows. */
  ServerConnection connection(CallOptions options) {
    ServerConnection connection = live();
    if (connection != null) {
      return connection;
    }
    return SharedWork.await(attempt(), options.timeout, options.cancellation, settings.transport);
  }

  /** Sends a request. One that may change something is sent again only if it did not run. */
  JsonObject request(String method, JsonObject params, CallOptions options) {
    ServerConnection connection = connection(options);
    try {
      return connection.request(method, params, options);
    } catch (SessionEndedException e) {
      return connection(options).request(method, params, options);
    } catch (TransportException e) {
      // A request that only reads is safe to send again.
      if (e.getClass() != TransportException.class
          || !connection.isAlive()
          || !connection.rules.losesBrokenReplies()
          || !method.matches(".*/list|resources/read|prompts/get|completion/complete")) {
        throw e;
      }
      return connection.request(method, params, options);
    } catch (RpcException e) {
      if (e.code() != RpcException.HEADER_MISMATCH
          || !connection.rules.mirrorsArguments()
          || !method.equals("tools/call")) {
        throw e;
      }
      // The tool has not run. The transport learns from the list which headers it needs.
      connection.lists.clear();
      Listing.TOOLS.fetch(this, options);
      return connection.request(method, params, options);
    }
  }

  /** Returns the live connection, without connecting. */
  @Nullable ServerConnection live() {
    ServerConnection connection = current;
    return connection != null && connection.isAlive() ? connection : null;
  }

  /** Returns the newest connection, alive or not. There is one once a request has been answered. */
  ServerConnection latest() {
    return requireNonNull(current);
  }

  synchronized boolean isClosed() {
    return closed;
  }

  void close() {
    List<ServerConnection> connections;
    synchronized (this) {
      closed = true;
      connections = List.copyOf(open);
    }
    connections.forEach(this::discard);
  }

  /** Opens a connection that has not had its handshake. */
  synchronized ServerConnection open() {
    requireOpen();
    ServerConnection connection =
        new ServerConnection(
            settings, subscriptions, () -> Threads.schedule(RENEWAL_DELAY, this::renew));
    open.add(connection);
    return connection;
  }

  void discard(ServerConnection connection) {
    connection.close();
    synchronized (this) {
      open.remove(connection);
    }
  }

  private synchronized CompletableFuture<ServerConnection> attempt() {
    requireOpen();
    ServerConnection connection = live();
    if (connection != null) {
      return CompletableFuture.completedFuture(connection);
    } else if (attempt == null || attempt.isDone()) {
      // On a thread of its own, so that one caller giving up does not fail the others.
      attempt = CompletableFuture.supplyAsync(this::connect, Threads::execute);
    }
    return attempt;
  }

  /** Reconnects after a session has expired. A client that only listens would never do so. */
  private synchronized void renew() {
    if (!closed && subscriptions.hasListeners()) {
      var unused = attempt();
    }
  }

  private ServerConnection connect() {
    ServerConnection dead = current;
    if (dead != null) {
      Threads.execute(() -> retire(dead));
    }
    ServerConnection connection = new Handshake(this).perform();
    subscriptions.resume(connection);
    current = connection;
    return connection;
  }

  /** Closes a dead connection once it is idle, so that its requests can still be retried. */
  private void retire(ServerConnection connection) {
    if (connection.pending.isBusy()) {
      Threads.schedule(Duration.ofMillis(200), () -> retire(connection));
    } else {
      // A caller may have picked this connection a moment ago, and not yet have sent its request.
      connection.closed(new SessionEndedException(settings.transport + " has ended the session"));
      discard(connection);
    }
  }

  @GuardedBy("this")
  private void requireOpen() {
    if (closed) {
      throw new TransportException(ServerConnection.CLOSED);
    }
  }
}
