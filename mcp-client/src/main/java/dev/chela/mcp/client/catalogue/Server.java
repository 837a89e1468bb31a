package dev.chela.mcp.client.catalogue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.internal.SharedWork;
import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One name in a catalogue: shares a connection, keeps the list of tools, and counts failures. Its
 * lock is never held while waiting for a server or running a user's code.
 */
final class Server {
  /** Prevents a busy loop with a server that announces a change after every list. */
  private static final Duration RELIST_DELAY = Duration.ofMillis(100);

  /** A connection that stays open until it is released, and the tools that were listed on it. */
  record Lease(Connection connection, Map<String, CatalogueTool> tools, long failuresBefore) {}

  final String name;
  private final Names names;
  private final Timeouts timeouts;
  private final Runnable toolsChanged;

  /** The connection in use, and earlier ones on which calls still run. */
  @GuardedBy("this")
  private final Set<Connection> open = new HashSet<>();

  @GuardedBy("this")
  private Connection.@Nullable Source source;

  @GuardedBy("this")
  private @Nullable Connection current;

  @GuardedBy("this")
  private CompletableFuture<?> closing = CompletableFuture.completedFuture(true);

  /** The last list, which outlives its connection; null until there has been one. */
  @GuardedBy("this")
  private @Nullable Map<String, CatalogueTool> tools;

  @GuardedBy("this")
  private long failuresEver;

  @GuardedBy("this")
  private int failuresInRow;

  @GuardedBy("this")
  private boolean failedInCall;

  @GuardedBy("this")
  private @Nullable McpException cause;

  @GuardedBy("this")
  private Duration pause = Duration.ZERO;

  @GuardedBy("this")
  private @Nullable Runnable retry;

  @GuardedBy("this")
  private @Nullable Runnable idleCheck;

  @GuardedBy("this")
  private long lastUse;

  Server(String name, Names names, Timeouts timeouts, Runnable toolsChanged) {
    this.name = name;
    this.names = names;
    this.timeouts = timeouts;
    this.toolsChanged = toolsChanged;
  }

  /** Starts afresh from another source, or from none. Returns whether there was one before. */
  synchronized boolean reset(Connection.@Nullable Source next) {
    boolean existed = source != null;
    source = next;
    tools = null;
    failuresInRow = 0;
    recovered();
    retire();
    return existed;
  }

  /** Ends every connection, even under a call. */
  synchronized CompletableFuture<?> close() {
    reset(null);
    List.copyOf(open).forEach(this::discard);
    return closing;
  }

  synchronized Predicate<ToolDefinition> filter() {
    return source == null ? tool -> false : source.filter();
  }

  synchronized boolean exists() {
    return source != null;
  }

  synchronized Collection<CatalogueTool> knownTools() {
    return tools == null ? List.of() : tools.values();
  }

  synchronized ServerStatus status() {
    ServerStatus.State state;
    if (!pause.isZero()) {
      state = ServerStatus.State.PAUSED;
    } else if (current != null && !current.hasListed) {
      state = ServerStatus.State.CONNECTING;
    } else if (cause != null) {
      state = ServerStatus.State.FAILED;
    } else {
      state = current == null ? ServerStatus.State.IDLE : ServerStatus.State.READY;
    }
    return new ServerStatus(name, names.prefix(name), state, failuresInRow, pause, cause);
  }

  /** Starts bringing the list up to date, and returns what waits a bounded time for that. */
  synchronized Runnable update() {
    if (source == null || !pause.isZero() || (current == null && tools != null)) {
      return () -> {};
    }
    Connection connection = connect();
    CompletableFuture<?> listing = connection.listing;
    // Counted from the start of the attempt, so that a hanging server is waited for only once.
    long deadline =
        connection.listingStart
            + (cause instanceof McpTimeoutException ? 0 : Threads.nanos(timeouts.listWait()));
    return () -> {
      try {
        listing.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (ExecutionException | TimeoutException e) {
        // The status tells of it.
      } catch (InterruptedException e) {
        throw Threads.interrupted("Listing tools");
      }
    };
  }

  /** Waits until the server is connected and listed, anew if {@code relist} is set. */
  Lease lease(CallOptions options, boolean relist) {
    Connection connection;
    CompletableFuture<Map<String, CatalogueTool>> listing;
    long failuresBefore;
    synchronized (this) {
      if (source == null) {
        throw new TransportException("It has been removed");
      } else if (!pause.isZero()) {
        throw new TransportException(
            "It is paused for %s after %s.%s%s"
                .formatted(
                    Threads.describe(pause),
                    failuresInRow == 1 ? "a failure" : failuresInRow + " failures in a row",
                    Causes.PAUSE_CAUSE,
                    requireNonNull(cause).getMessage()),
            cause);
      } else if (relist && current != null && current.listing.isDone()) {
        current.stale = true;
      }
      connection = connect();
      connection.leases++;
      listing = connection.listing;
      failuresBefore = failuresEver;
    }
    try {
      var listed = SharedWork.await(listing, options.timeout(), options.cancellation(), "It");
      return new Lease(connection, listed, failuresBefore);
    } catch (Throwable e) {
      release(connection);
      throw e;
    }
  }

  /** Uses a leased client, and notes whether the server answered. */
  <T extends @Nullable Object> T use(Lease lease, Function<McpClient, T> work) {
    try {
      T result = work.apply(lease.connection.client());
      answered(lease.connection);
      return result;
    } catch (RpcException e) {
      answered(lease.connection);
      throw e;
    } catch (TransportException | McpTimeoutException e) {
      failedInUse(lease, e);
      throw e;
    }
  }

  /** Counts a failed call, but not a refusal: one caller's bad token must not pause the server. */
  private synchronized void failedInUse(Lease lease, McpException failure) {
    if (Refusals.isRefusal(failure)) {
      return;
    } else if (failure instanceof HttpStatusException) {
      // Some servers answer a bad token with 500. A listing shows whether everyone gets that.
      announced(lease.connection);
    } else {
      failed(lease.connection, lease.failuresBefore, failure, true);
    }
  }

  synchronized void release(Connection connection) {
    connection.leases--;
    if (connection == current) {
      lastUse = System.nanoTime();
      watchIdleness();
    } else if (connection.leases == 0) {
      discard(connection);
    }
  }

  /** Returns the connection, with a listing that is up to date or under way. */
  private synchronized Connection connect() {
    if (current == null) {
      current = new Connection(requireNonNull(source));
      open.add(current);
      lastUse = System.nanoTime();
    }
    Connection connection = current;
    if (connection.stale && connection.listing.isDone()) {
      CompletableFuture<Map<String, CatalogueTool>> listing = new CompletableFuture<>();
      CompletableFuture<?> earlier = closing;
      connection.stale = false;
      connection.listing = listing;
      connection.failuresBeforeListing = failuresEver;
      connection.listingStart = System.nanoTime();
      // On a thread of its own, so that one caller giving up does not fail the others.
      Threads.execute(() -> list(connection, listing, earlier));
    }
    return connection;
  }

  private void list(
      Connection connection,
      CompletableFuture<Map<String, CatalogueTool>> listing,
      CompletableFuture<?> earlier) {
    try {
      // The last process may hold a port or a lock that the next one needs.
      earlier.join();
      Map<String, CatalogueTool> found =
          names.name(name, connection.list(name, () -> announced(connection)));
      synchronized (this) {
        listed(connection, found);
        listing.complete(found);
      }
    } catch (Throwable e) {
      McpException failure =
          e instanceof McpException known
              ? known
              : new McpException(Secrets.mask(requireNonNullElse(e.getMessage(), e.toString())), e);
      synchronized (this) {
        connection.stale = true;
        failed(connection, connection.failuresBeforeListing, failure, false);
        listing.completeExceptionally(failure);
      }
    }
  }

  private synchronized void listed(Connection connection, Map<String, CatalogueTool> found) {
    connection.hasListed = true;
    if (connection != current) {
      return;
    }
    // A server that lists well but fails every call must still come to be paused.
    failuresInRow = failedInCall ? failuresInRow : 0;
    recovered();
    watchIdleness();
    if (!found.equals(requireNonNullElse(tools, Map.of()))) {
      toolsChanged.run();
    }
    tools = found;
    if (connection.stale) {
      Threads.schedule(RELIST_DELAY, () -> catchUp(connection));
    }
  }

  private synchronized void announced(Connection connection) {
    connection.stale = true;
    catchUp(connection);
  }

  private synchronized void catchUp(Connection connection) {
    if (connection == current) {
      connect();
    }
  }

  private synchronized void answered(Connection connection) {
    if (connection == current && !connection.listing.isCompletedExceptionally()) {
      failuresInRow = 0;
      recovered();
    }
  }

  private synchronized void recovered() {
    cause = null;
    pause = Duration.ZERO;
    retry = cancel(retry);
  }

  private synchronized void failed(
      Connection connection, long failuresBefore, McpException failure, boolean inCall) {
    if (connection != current) {
      return;
    } else if (failuresBefore != failuresEver) {
      // Requests that were in flight together count as one failure.
      failedInCall |= inCall;
      watchIdleness();
      return;
    }
    long thisFailure = ++failuresEver;
    failuresInRow++;
    failedInCall = inCall;
    cause = failure;
    Duration delay = timeouts.pause(failuresInRow);
    boolean pausing = failuresInRow >= timeouts.failuresToPause();
    pause = pausing ? delay : Duration.ZERO;
    if (pausing || !connection.hasListed) {
      retire();
    } else {
      watchIdleness();
    }
    if (pausing || !inCall) {
      cancel(retry);
      retry = Threads.schedule(delay, () -> tryAgain(thisFailure));
    }
  }

  private synchronized void tryAgain(long afterFailure) {
    if (cause != null && afterFailure == failuresEver) {
      pause = Duration.ZERO;
      connect();
    }
  }

  /** One timer that looks at the last use is cheaper than a new one for every call. */
  private synchronized void watchIdleness() {
    Duration timeout = timeouts.idleTimeout();
    Connection connection = current;
    if (timeout != null && connection != null && idleCheck == null) {
      Duration left = timeout.minusNanos(System.nanoTime() - lastUse);
      idleCheck = Threads.schedule(left, () -> endIfIdle(connection, timeout));
    }
  }

  private synchronized void endIfIdle(Connection connection, Duration timeout) {
    if (connection != current) {
      return;
    }
    idleCheck = null;
    // A call or a listing that is under way starts the watch again when it ends.
    if (connection.leases == 0 && connection.listing.isDone()) {
      if (System.nanoTime() - lastUse >= Threads.nanos(timeout)) {
        retire();
      } else {
        watchIdleness();
      }
    }
  }

  /** Gives up the connection, which closes once the calls on it have ended. */
  private synchronized void retire() {
    Connection old = current;
    current = null;
    idleCheck = cancel(idleCheck);
    if (old != null && old.leases == 0) {
      discard(old);
    }
  }

  private synchronized void discard(Connection connection) {
    if (open.remove(connection)) {
      Runnable close = () -> Log.guard("Cannot close " + Json.describe(name), connection::close);
      closing =
          CompletableFuture.allOf(closing, CompletableFuture.runAsync(close, Threads::execute));
      connection.listing.completeExceptionally(new TransportException("The connection was closed"));
    }
  }

  private static @Nullable Runnable cancel(@Nullable Runnable timer) {
    if (timer != null) {
      timer.run();
    }
    return null;
  }
}
