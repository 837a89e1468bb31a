package dev.chela.mcp.client;

import static java.util.Objects.requireNonNull;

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

/** Keeps one live link to the server. Callers that find none share one attempt to connect. */
final class Connector {
  private static final Duration RENEWAL_DELAY = Duration.ofMillis(500);

  final Settings settings;
  final Subscriptions subscriptions;

  /** Every link that has been opened and not yet closed, including one in its handshake. */
  private final Set<Link> open = new HashSet<>();

  private volatile @Nullable Link current;
  private @Nullable CompletableFuture<Link> attempt;
  private boolean closed;

  Connector(Settings settings) {
    this.settings = settings;
    subscriptions = new Subscriptions(settings);
  }

  /** Returns the live link, waiting for a new one no longer than the caller allows. */
  Link link(CallOptions options) {
    Link link = liveLink();
    if (link != null) {
      return link;
    }
    return SharedWork.await(attempt(), options.timeout, options.cancellation, settings.transport);
  }

  /** Sends a request. One that may change something is sent again only if it did not run. */
  JsonObject request(String method, JsonObject params, CallOptions options) {
    Link link = link(options);
    try {
      return link.request(method, params, options);
    } catch (SessionEndedException e) {
      return link(options).request(method, params, options);
    } catch (TransportException e) {
      // A stateless stream cannot be resumed, so what only reads is asked for once more.
      if (e.getClass() != TransportException.class
          || !link.isAlive()
          || !link.server().revision().isStateless()
          || !method.matches(".*/list|resources/read|prompts/get|completion/complete")) {
        throw e;
      }
      return link.request(method, params, options);
    } catch (RpcException e) {
      boolean isRefusedUnrun =
          e.code() == RpcException.HEADER_MISMATCH && link.server().revision().isStateless();
      if (!isRefusedUnrun || !method.equals("tools/call")) {
        throw e;
      }
      // The tool wants arguments repeated in headers, which the transport learns from the list.
      link.lists.clear();
      Listing.TOOLS.fetch(this, options);
      return link.request(method, params, options);
    }
  }

  /** Returns the live link, without connecting. */
  @Nullable Link liveLink() {
    Link link = current;
    return link != null && link.isAlive() ? link : null;
  }

  /** Returns the newest link, alive or not. There is one once a request has been answered. */
  Link lastLink() {
    return requireNonNull(current);
  }

  synchronized boolean isClosed() {
    return closed;
  }

  void close() {
    List<Link> links;
    synchronized (this) {
      closed = true;
      links = List.copyOf(open);
    }
    links.forEach(this::discard);
  }

  /** Opens a link that has not had its handshake. */
  synchronized Link open() {
    requireOpen();
    Link link =
        new Link(settings, subscriptions, () -> Threads.schedule(RENEWAL_DELAY, this::renew));
    open.add(link);
    return link;
  }

  void discard(Link link) {
    link.close();
    synchronized (this) {
      open.remove(link);
    }
  }

  private synchronized CompletableFuture<Link> attempt() {
    requireOpen();
    Link link = liveLink();
    if (link != null) {
      return CompletableFuture.completedFuture(link);
    } else if (attempt == null || attempt.isDone()) {
      // On a thread of its own, so that one caller giving up does not fail the others.
      attempt = CompletableFuture.supplyAsync(this::connect, Threads::execute);
    }
    return attempt;
  }

  /** A client that only listens makes no call that would replace a session which has ended. */
  private synchronized void renew() {
    if (!closed && subscriptions.hasListeners()) {
      var unused = attempt();
    }
  }

  private Link connect() {
    Link dead = current;
    if (dead != null) {
      Threads.execute(() -> retire(dead));
    }
    Link link = new Handshake(this).perform();
    subscriptions.resume(link);
    current = link;
    return link;
  }

  /** Requests on a session that has ended are each about to learn that they can be sent again. */
  private void retire(Link link) {
    if (link.isBusy()) {
      Threads.schedule(Duration.ofMillis(200), () -> retire(link));
    } else {
      // A caller may have picked this link a moment ago, and not yet have sent its request.
      link.closed(new SessionEndedException(settings.transport + " has ended the session"));
      discard(link);
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new TransportException(Link.CLOSED);
    }
  }
}
