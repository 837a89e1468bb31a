package dev.chela.openclaw.router;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.cli.ChelaException;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.router.Listing;
import dev.chela.mcp.router.RouterSettings;
import dev.chela.mcp.router.ToolRouter;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.registry.CatalogueFeed;
import dev.chela.openclaw.registry.LiveRegistry;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.RouterConfig;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.ToolPolicy;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A router that follows OpenClaw's config: its own list of servers, and the deny list. */
public final class Routing implements AutoCloseable {
  private final LiveRegistry live;

  /**
   * For the deny list, which must not wait for a mistake in the router's own files to be mended.
   */
  private final LiveRegistry saved;

  private final ToolRouter router;
  private final CatalogueFeed feed;
  private final boolean hasShell;
  private volatile ToolPolicy policy;

  @GuardedBy("this")
  private Registry followed;

  @GuardedBy("this")
  private Registry policySource;

  @GuardedBy("this")
  private RouterSettings settings;

  /**
   * Reads the config. No server is started.
   *
   * @param hasShell whether the router's clients are on this machine
   * @throws ChelaException if the config cannot be used
   */
  public Routing(Installation installation, boolean hasShell) {
    this.hasShell = hasShell;
    live = new LiveRegistry(installation, Routing::checked);
    saved = new LiveRegistry(installation, Registry::read);
    followed = live.get();
    policySource = saved.get();
    policy = new ToolPolicy(policySource);
    settings = settingsOf(followed, hasShell);
    RouterConfig config = followed.routerConfig();
    Catalogue.Builder catalogue = Catalogue.builder().allow(name -> !policy.denies(name));
    long idle = config.number("idleTimeoutMs", 600_000).longValue();
    long pause = Math.max(1, config.number("indexer.initialRetryDelay", 2_000).longValue());
    catalogue.pauseAfter(
        config.retries() + 1,
        Duration.ofMillis(pause),
        Duration.ofMillis(
            Math.max(pause, config.number("indexer.maxRetryDelay", 30_000).longValue())));
    router =
        new ToolRouter(
            idle > 0 ? catalogue.idleTimeout(Duration.ofMillis(idle)) : catalogue.keepConnections(),
            config.indexFile(),
            this::settings);
    feed = new CatalogueFeed(router.catalogue());
    feed.follow(followed);
  }

  /** Returns the router. */
  public ToolRouter router() {
    return router;
  }

  /** Returns the routed servers as they are now. */
  public Registry registry() {
    return live.get();
  }

  /** Returns {@code chela router list --json}. It starts no server. */
  public JsonObject overview() {
    Registry registry = registry();
    Map<String, Listing> listings = router.listings();
    List<JsonObject> servers = new ArrayList<>();
    int total = 0;
    for (SavedServer server : registry.servers()) {
      Listing listing = listings.get(server.name());
      int tools =
          listing == null ? 0 : router.catalogue().name(server.name(), listing.tools()).size();
      String faults = String.join("; ", server.faults());
      String failure =
          !faults.isEmpty()
              ? faults.replace("connectionTimeoutMs", "timeout, in milliseconds,")
              : server.transport() == null
                  ? "It needs a command or a url"
                  : listing == null ? null : listing.failure();
      total += tools;
      servers.add(
          JsonObject.of(
                  "name",
                  server.name(),
                  "transport",
                  requireNonNullElse(server.transport(), "invalid"),
                  "endpoint",
                  server.launch(),
                  "tools",
                  tools,
                  "status",
                  !server.isEnabled()
                      ? "disabled"
                      : failure != null ? "failed" : listing == null ? "not indexed" : "ok")
              .withOptional("error", failure));
    }
    return JsonObject.of(
            "servers",
            servers,
            "tools",
            total,
            "index",
            registry.routerConfig().indexFile().toString(),
            "model",
            Models.chosen(registry).id())
        .withOptional("modelError", router.modelFailure())
        .withOptional(
            "indexedAt",
            listings.values().stream()
                .map(Listing::time)
                .max(Instant::compareTo)
                .map(time -> time.truncatedTo(ChronoUnit.SECONDS).toString())
                .orElse(null));
  }

  @Override
  public void close() {
    router.close();
  }

  private synchronized RouterSettings settings() {
    Registry now = live.get();
    Registry config = saved.get();
    if (!now.equals(followed) || !config.equals(policySource)) {
      followed = now;
      policySource = config;
      policy = new ToolPolicy(config);
      feed.follow(now);
      settings = settingsOf(now, hasShell);
    }
    return settings;
  }

  private static Registry checked(Installation installation) {
    Registry registry = Registry.routed(installation);
    var unused = settingsOf(registry, false);
    return registry;
  }

  private static RouterSettings settingsOf(Registry registry, boolean hasShell) {
    RouterConfig config = registry.routerConfig();
    try {
      RouterSettings settings =
          new RouterSettings()
              .embedder(Models.chosen(registry))
              .hits(config.number("search.topK", 5).intValue())
              .minScore(config.number("search.minScore", 0.3).doubleValue())
              .chunks(
                  config.number("indexer.maxChunkChars", 500).intValue(),
                  config.number("indexer.overlapChars", 100).intValue())
              .versions(name -> address(registry, name))
              .concealing((name, text) -> registry.serverOrEmpty(name).conceal(text));
      if (config.settings().object("search").get("includeParametersDefault")
          instanceof Boolean shown) {
        settings = settings.schemas(shown);
      }
      return hasShell ? settings.commands(new ShellRoutes(registry)::command) : settings;
    } catch (IllegalArgumentException e) {
      throw new ChelaException("The router's settings are wrong: " + e.getMessage());
    }
  }

  /**
   * As written, since processes that differ in a variable's value still share the index. Not
   * masked, since two servers may differ only in a secret; the index keeps a hash of it.
   */
  private static String address(Registry registry, String name) {
    JsonObject entry = registry.serverOrEmpty(name).direct().written();
    return entry.without("toolFilter").without("enabled").toString();
  }
}
