package dev.chela.mcp.protocol.transport;

import dev.chela.mcp.protocol.Authenticator;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Store;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A server, as a transport sees it. */
public interface Service {
  /** Returns the server's name, which keeps its records apart from others' in a shared store. */
  String name();

  /** Returns where sessions are kept. */
  Store store();

  /** Returns what establishes the callers of network transports, or null if anyone may call. */
  @Nullable Authenticator authenticator();

  /** Returns how long running calls get to finish when serving ends. */
  Duration shutdownGrace();

  /** Returns the bounds that the transport applies to what it reads. */
  Limits limits();

  /** Returns the clock by which sessions and tokens expire. */
  InstantSource clock();

  /** Starts serving one client. Request ids and cancellations are scoped to the connection. */
  Connection connect(Session session);

  /** One client's requests in flight. Safe for any thread. */
  interface Connection extends AutoCloseable {
    /**
     * Admits a message, without blocking and without running a handler. A request that is refused
     * is answered before this returns.
     *
     * @return the work that remains, which may block and may be run on any thread; or null
     */
    @Nullable Runnable accept(Message message, Exchange exchange);

    /**
     * Says that no more messages will come. Subscriptions end, and running calls carry on.
     *
     * @return what completes once every request has been answered and every handler has returned
     */
    CompletableFuture<Void> drain();

    /** Tells the client that anything it follows may have changed, as it may not have heard. */
    default void announceAllChanges() {}

    /** Cancels whatever is still running. */
    @Override
    void close();
  }
}
