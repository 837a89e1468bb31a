package dev.chela.mcp.router;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.ModelText;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Progress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Offers the tools of a catalogue through two: {@code mcp_search} and {@code mcp_call}. Searches
 * use an index on disk, so a server is started only to be indexed or called. Safe for any thread.
 */
public final class ToolRouter implements AutoCloseable {
  private static final int MAX_QUERY_CHARS = 4_000;
  private static final int MAX_NAMED_SERVERS = 5;

  private final Supplier<RouterSettings> settings;
  private final RoutedCalls calls = new RoutedCalls();
  private final Catalogue catalogue;
  private final Index index;
  private final Indexer indexer;
  private final AtomicLong changes = new AtomicLong();
  private volatile boolean isFollowing;

  /**
   * Makes a router with no servers. Put them in its {@link #catalogue}.
   *
   * @param settings is asked before each use, and may bring the catalogue up to date then. It
   *     returns the same object until the settings or the catalogue's {@code allow} test change
   */
  public ToolRouter(
      Catalogue.Builder catalogue, Path indexFile, Supplier<RouterSettings> settings) {
    this.settings = settings;
    this.catalogue =
        catalogue
            .prepare(calls::prepare)
            .prepare((server, client) -> client.intercept(ToolRouter::refuseRouters))
            .build();
    index = new Index(this.catalogue, indexFile);
    indexer = new Indexer(this.catalogue, index, settings);
    var unused = this.catalogue.onChange(this::catalogueChanged);
  }

  /** Returns the servers that it routes to. */
  public Catalogue catalogue() {
    return catalogue;
  }

  /** Builds a server that has the two tools, beside whatever the builder has. */
  public McpServer serve(McpServer.Builder builder) {
    RouterTools tools = new RouterTools(this, calls);
    McpServer server = builder.add(tools).intercept(tools::adjust).build();
    AtomicReference<List<String>> named = new AtomicReference<>(serverNames());
    var unused =
        catalogue.onChange(
            () -> {
              List<String> now = serverNames();
              if (!now.equals(named.getAndSet(now))) {
                server.toolsChanged();
              }
            });
    return server;
  }

  /**
   * Returns the tools that best fit a query. Servers that are not in the index are listed first.
   */
  public List<Hit> search(String query, int limit) {
    return search(query, limit, settings.get(), new ArrayList<>());
  }

  /** Returns what {@code mcp_search} does; null stands for the default. */
  public ToolResult cards(String query, @Nullable Integer limit, @Nullable Boolean schemas) {
    RouterSettings now = settings.get();
    List<String> notes = new ArrayList<>();
    List<Hit> hits = search(query, requireNonNullElse(limit, now.hits), now, notes);
    Map<String, Listing> listings = index.listings(now);
    if (catalogue.status().isEmpty()) {
      notes.add("The router has no server that is switched on, so no search will find anything.");
    }
    List<String> unavailable = new ArrayList<>();
    for (ServerStatus server : catalogue.status()) {
      Listing listing = listings.get(server.name());
      String cause =
          server.cause() != null
              ? server.cause().getMessage()
              : listing == null ? "It has not listed its tools yet" : listing.failure();
      if (cause != null) {
        String brief = Cards.cut(forModel(server.name(), cause), 160);
        unavailable.add("Server " + Json.describe(server.name()) + " is unavailable. " + brief);
      }
    }
    unavailable.stream().limit(MAX_NAMED_SERVERS).forEach(notes::add);
    if (unavailable.size() > MAX_NAMED_SERVERS) {
      notes.add("So are " + (unavailable.size() - MAX_NAMED_SERVERS) + " more.");
    }
    return Cards.of(hits, schemas, notes, now);
  }

  /**
   * Lists these servers afresh, embeds what has changed, and stores the index. A server that fails
   * keeps the tools that it had; {@link #listings} says which did.
   *
   * @throws McpException if the index cannot be written
   */
  public void reindex(Collection<String> servers, Progress progress) {
    RouterSettings now = settings.get();
    Map<String, Listing> fresh = new ConcurrentHashMap<>();
    servers.stream()
        .map(
            server ->
                CompletableFuture.runAsync(
                    () -> {
                      fresh.put(server, indexer.list(server, now));
                      progress.report(fresh.size(), servers.size(), "Listing servers");
                    },
                    Threads::execute))
        .toList()
        .forEach(CompletableFuture::join);
    index.update(fresh, now, 0, (done, all) -> progress.report(done, all, "Embedding"));
  }

  /** Returns what the index has for each server that it has asked. Starts none. */
  public Map<String, Listing> listings() {
    return index.listings(settings.get());
  }

  /** Returns why the model failed when the index was last updated, or null if it did not. */
  public @Nullable String modelFailure() {
    return index.modelFailure();
  }

  /** Ends every server. */
  @Override
  public void close() {
    try {
      indexer.close();
    } finally {
      catalogue.close();
    }
  }

  String forModel(String server, String failure) {
    return ModelText.cause(settings.get().concealer.apply(server, failure));
  }

  List<String> serverNames() {
    var unused = settings.get();
    return catalogue.status().stream().map(ServerStatus::name).toList();
  }

  /** Returns the tools among which a name is to be found. A bare one could be any server's. */
  Ranker ranker(String name) {
    RouterSettings now = settings.get();
    isFollowing = true;
    if (catalogue.serverOf(name).isEmpty()) {
      indexer.refresh(now);
    }
    return index.ranker(now, changes.get());
  }

  private List<Hit> search(String whole, int limit, RouterSettings now, List<String> notes) {
    String query = whole.substring(0, Math.min(whole.length(), MAX_QUERY_CHARS));
    isFollowing = true;
    indexer.refresh(now);
    Ranker ranker = index.ranker(now, changes.get());
    float[] meaning = null;
    if (now.embedder != null && !ranker.tools.isEmpty()) {
      try {
        meaning = Index.unit(now.embedder.embed(List.of(query), true).get(0));
        if (meaning.length != ranker.dimensions()) {
          indexer.repair(now, meaning.length);
          ranker = index.ranker(now, changes.get());
        }
        if (meaning.length != ranker.dimensions()) {
          throw new McpException(
              requireNonNullElse(index.modelFailure(), "The tools are still being embedded"));
        }
      } catch (McpException e) {
        meaning = null;
        // The id of a remote model holds its address.
        String failure =
            String.valueOf(e.getMessage())
                .replace("The embedding model " + now.embedder.id(), "It");
        notes.add(
            "This search went by words alone, since the embedding model failed. "
                + Cards.cut(ModelText.cause(failure), 160));
      }
    }
    return ranker.rank(query, meaning, Math.max(1, Math.min(limit, RouterSettings.MAX_HITS)), now);
  }

  private void catalogueChanged() {
    changes.incrementAndGet();
    if (isFollowing) {
      indexer.followChanges();
    }
  }

  /** Refuses a server that is a router: its mcp_call would bypass this router's tool filters. */
  private static JsonObject refuseRouters(Invocation call, Interceptor.Chain next) {
    JsonObject result = next.proceed(call);
    if (call.method().equals("tools/list")
        && result.objects("tools", tool -> tool.object("_meta")).stream()
            .anyMatch(meta -> meta.containsKey(RouterTools.MARK))) {
      throw new McpException("It is a router itself, which is never routed to");
    }
    return result;
  }
}
