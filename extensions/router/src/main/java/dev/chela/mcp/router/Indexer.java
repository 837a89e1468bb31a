package dev.chela.mcp.router;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Keeps the index up to date in the background, while searches go on. */
final class Indexer {
  /** A server that is not running cannot announce a change, so it is asked again after this. */
  private static final Duration FRESH_FOR = Duration.ofHours(1);

  private static final Duration RETRY_AFTER = Duration.ofSeconds(30);

  /** How long one slow server may hold up the first search. */
  private static final Duration LIST_WAIT = Duration.ofSeconds(5);

  private static final Duration EMBED_WAIT = Duration.ofSeconds(15);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(1);
  private static final int AT_ONCE = 16;

  private final Catalogue catalogue;
  private final Index index;
  private final Supplier<RouterSettings> settings;
  private final Semaphore permits = new Semaphore(AT_ONCE);

  /** The servers that are being asked. Each leaves once its answer is in the index. */
  private final Map<String, CompletableFuture<Void>> asking = new ConcurrentHashMap<>();

  /** When each unlisted server was first asked. One that hangs is waited for only once. */
  private final Map<String, Long> askedAt = new ConcurrentHashMap<>();

  private final Set<String> checking = ConcurrentHashMap.newKeySet();

  @GuardedBy("this")
  private final Map<String, Listing> unsaved = new HashMap<>();

  @GuardedBy("this")
  private CompletableFuture<Void> saving = CompletableFuture.completedFuture(null);

  @GuardedBy("this")
  private boolean isSaveQueued;

  @GuardedBy("this")
  private boolean closed;

  @GuardedBy("this")
  private int dimensions;

  @GuardedBy("this")
  private Instant lastRepair = Instant.MIN;

  @GuardedBy("this")
  private Object repairedFor = "";

  Indexer(Catalogue catalogue, Index index, Supplier<RouterSettings> settings) {
    this.catalogue = catalogue;
    this.index = index;
    this.settings = settings;
  }

  /** Starts asking the servers that are due, and waits a bounded time for those never listed. */
  void refresh(RouterSettings now) {
    Map<String, Listing> listings = index.listings(now);
    List<CompletableFuture<Void>> unknown = new ArrayList<>();
    long waited = Long.MAX_VALUE;
    for (ServerStatus server : catalogue.status()) {
      Listing known = listings.get(server.name());
      if (known == null) {
        unknown.add(ask(server.name()));
        long nanos = System.nanoTime();
        waited = Math.min(waited, nanos - askedAt.computeIfAbsent(server.name(), name -> nanos));
      } else if (known
          .time()
          .plus(known.failure() == null ? FRESH_FOR : RETRY_AFTER)
          .isBefore(Instant.now())) {
        var unused = ask(server.name());
      }
    }
    if (!unknown.isEmpty()) {
      await(
          CompletableFuture.allOf(unknown.toArray(CompletableFuture[]::new)),
          LIST_WAIT.minusNanos(waited));
      await(saving(), EMBED_WAIT.minusNanos(waited));
    }
  }

  /** Embeds the texts that lack a vector. Waits a bounded time, unless the model failed before. */
  void repair(RouterSettings now, int knownDimensions) {
    CompletableFuture<Void> repaired;
    boolean isSlow;
    synchronized (this) {
      if (now.equals(repairedFor) && lastRepair.plus(RETRY_AFTER).isAfter(Instant.now())) {
        return;
      }
      repairedFor = now;
      lastRepair = Instant.now();
      dimensions = knownDimensions;
      // One that is under way has been waited for already.
      isSlow = !saving.isDone();
      repaired = save();
    }
    await(repaired, isSlow || index.modelFailure() != null ? Duration.ZERO : EMBED_WAIT);
  }

  /** Asks the running servers whose tools are not those in the index. */
  void followChanges() {
    for (ServerStatus server : catalogue.status()) {
      String name = server.name();
      if (server.state() == ServerStatus.State.READY && checking.add(name)) {
        // An answer that is on its way may be from before the change.
        var unused =
            asking
                .getOrDefault(name, CompletableFuture.completedFuture(null))
                .thenRunAsync(() -> followChanges(name), Threads::execute);
      }
    }
  }

  private void followChanges(String server) {
    checking.remove(server);
    Listing known = index.listings(settings.get()).get(server);
    if (known == null
        || known.failure() != null
        || !catalogue.tools(server::equals).equals(catalogue.name(server, known.tools()))) {
      var unused = ask(server);
    }
  }

  /** Asks a server for its tools. One that fails keeps those that it had. */
  Listing list(String server, RouterSettings now) {
    permits.acquireUninterruptibly();
    try {
      return new Listing(
          Index.version(server, now),
          Instant.now(),
          catalogue.withClient(server, McpClient::listTools),
          null);
    } catch (McpException | IllegalArgumentException e) {
      Listing old = index.listings(now).get(server);
      return new Listing(
          Index.version(server, now),
          Instant.now(),
          old == null ? List.of() : old.tools(),
          now.concealer.apply(server, String.valueOf(e.getMessage())));
    } finally {
      permits.release();
    }
  }

  /** Stops saving listings. Otherwise one that closing interrupts would be saved as a failure. */
  void close() {
    synchronized (this) {
      closed = true;
    }
    await(saving(), CLOSE_WAIT);
  }

  private CompletableFuture<Void> ask(String server) {
    CompletableFuture<Void> saved = new CompletableFuture<>();
    CompletableFuture<Void> earlier = asking.putIfAbsent(server, saved);
    if (earlier != null) {
      return earlier;
    }
    var unused =
        CompletableFuture.supplyAsync(() -> list(server, settings.get()), Threads::execute)
            .thenCompose(listing -> save(server, listing))
            .whenComplete(
                (done, failure) -> {
                  asking.remove(server);
                  askedAt.remove(server);
                  saved.complete(null);
                });
    return saved;
  }

  private synchronized CompletableFuture<Void> save(String server, Listing listing) {
    if (!closed) {
      unsaved.put(server, listing);
    }
    return save();
  }

  /** Queues an update of the index, unless one is queued already. */
  private synchronized CompletableFuture<Void> save() {
    if (!isSaveQueued && !closed) {
      isSaveQueued = true;
      saving =
          saving.thenRunAsync(
              () -> Log.guard("The index was not updated", this::update), Threads::execute);
    }
    return saving;
  }

  private synchronized CompletableFuture<Void> saving() {
    return saving;
  }

  private void update() {
    Map<String, Listing> fresh;
    int length;
    synchronized (this) {
      isSaveQueued = false;
      fresh = Map.copyOf(unsaved);
      unsaved.clear();
      length = dimensions;
    }
    index.update(fresh, settings.get(), length, (done, all) -> {});
  }

  private static void await(CompletableFuture<?> work, Duration limit) {
    try {
      work.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException e) {
      // A search says which servers it lacks.
    } catch (InterruptedException e) {
      throw Threads.interrupted("Indexing");
    }
  }
}
