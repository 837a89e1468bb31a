package dev.chela.openclaw.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.chela.cli.ChelaException;
import dev.chela.cli.TextFiles;
import dev.chela.cli.targets.ShellWords;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.secrets.PrivateFiles;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.openclaw.config.Config;
import dev.chela.openclaw.config.ConfigWriter;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.config.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The saved servers, as they were when the config was read. */
public final class Registry {
  private final Installation installation;
  private final Config config;
  private final Variables variables;
  private final String reloadMark;

  /** Set if the servers are the router's, and not those of {@code mcp.servers}. */
  private final @Nullable RouterConfig routerConfig;

  private final JsonObject entries;

  private Registry(Installation installation, Config config, boolean isRouted) {
    routerConfig = isRouted ? new RouterConfig(installation, config.json()) : null;
    entries =
        routerConfig != null
            ? routerConfig.entries()
            : config.json().object("mcp").object("servers");
    this.installation = installation;
    this.config = config;
    variables = config.variables();
    reloadMark = Files.exists(reloadFile()) ? TextFiles.read(reloadFile()) : "";
  }

  /**
   * Reads the registry. An entry's own faults do not stop that.
   *
   * @throws ChelaException if the config cannot be read
   */
  public static Registry read(Installation installation) {
    return new Registry(installation, Config.read(installation), false);
  }

  /** Reads the router's own list of servers. */
  public static Registry routed(Installation installation) {
    return new Registry(installation, Config.read(installation), true);
  }

  /**
   * Reads the list that a name stands for: the router's, unless a saved server that is on has it.
   */
  public static Registry holding(Installation installation, String name) {
    Registry saved = read(installation);
    if (saved.entries.containsKey(name) && saved.server(name).isEnabled()) {
      return saved;
    }
    Registry routed = new Registry(installation, saved.config, true);
    return routed.entries.containsKey(name) ? routed : saved;
  }

  /** Returns the same list as it is now. */
  public Registry reread() {
    return new Registry(installation, Config.read(installation), isRouted());
  }

  /** Returns whether this is the router's list. */
  public boolean isRouted() {
    return routerConfig != null;
  }

  /** Returns the router's settings, if this is its list. */
  public RouterConfig routerConfig() {
    return requireNonNull(routerConfig);
  }

  /**
   * Saves the entries that {@code changes} returns by name, and removes those that are null. It is
   * given the registry as it is under the lock.
   *
   * @throws ChelaException if OpenClaw would refuse one, in which case none is saved
   */
  public void update(Function<Registry, JsonObject> changes) {
    Function<Registry, JsonObject> checked =
        now -> {
          JsonObject changed = changes.apply(now);
          changed.forEach(
              (name, entry) -> {
                if (entry instanceof JsonObject json) {
                  now.entry(name, json).requireValid();
                }
              });
          return changed;
        };
    if (routerConfig != null) {
      routerConfig.update(checked);
    } else {
      new ConfigWriter(installation, List.of("mcp", "servers"))
          .update(locked -> checked.apply(new Registry(installation, locked, false)));
    }
  }

  /** Tells every process that uses this registry to connect afresh. */
  public void requestReload() {
    try {
      PrivateFiles.createFolder(installation.ownFolder());
      PrivateFiles.replace(reloadFile(), UUID.randomUUID().toString().getBytes(UTF_8));
    } catch (IOException e) {
      throw new ChelaException("Cannot write " + reloadFile() + ": " + e, e);
    }
  }

  /** Returns a value that changes with a server's entry, its variables, and each reload. */
  Object state(String name) {
    return List.of(serverOrEmpty(name).resolved(), reloadMark);
  }

  /** Like {@link #state}, but blind to the filter, which needs no new connection. */
  public Object addressState(String name) {
    return List.of(serverOrEmpty(name).direct().resolved().without("toolFilter"), reloadMark);
  }

  /** Returns the files that it depends on, whether or not they exist. */
  List<Path> files() {
    return Stream.of(
            List.of(installation.configFile(), reloadFile()),
            config.files(),
            variables.files(),
            routerConfig == null ? List.<Path>of() : routerConfig.files())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  boolean hasSameContents(Registry other) {
    // As text, because the order of the servers decides their prefixes.
    return config().toString().equals(other.config().toString())
        && entries.toString().equals(other.entries.toString())
        && isRouted() == other.isRouted()
        && (routerConfig == null || routerConfig.settings().equals(other.routerConfig().settings()))
        && reloadMark.equals(other.reloadMark)
        && variables.hasSameValues(other.variables)
        && files().equals(other.files());
  }

  /** Returns where the files are. */
  public Installation installation() {
    return installation;
  }

  /** Returns the whole config, as written. */
  public JsonObject config() {
    return config.json();
  }

  /** Returns the entries by name, as written. */
  public JsonObject entries() {
    return entries;
  }

  /** Returns the servers in the file's order. */
  public List<SavedServer> servers() {
    return entries.keySet().stream().map(this::serverOrEmpty).toList();
  }

  /**
   * Returns a server.
   *
   * @throws ChelaException if there is none of that name
   */
  public SavedServer server(String name) {
    if (!entries().containsKey(name)) {
      throw new ChelaException(
          "No MCP server named "
              + Json.describe(name)
              + " in "
              + (isRouted() ? "the router's list" : installation)
              + "."
              + Spelling.suggestion(name, entries().keySet())
              + " Run chela "
              + (isRouted() ? "router" : "mcp")
              + " list to see configured servers.");
    }
    return serverOrEmpty(name);
  }

  /** Like {@link #server}, but gives an empty entry for a name that is not saved. */
  public SavedServer serverOrEmpty(String name) {
    return entry(name, entries.get(name));
  }

  /** Like {@link #server}, but refuses one that is switched off. */
  public SavedServer enabledServer(String name) {
    SavedServer server = server(name);
    if (!server.isEnabled()) {
      throw new ChelaException(
          "MCP server "
              + Json.describe(name)
              + " is disabled. Run chela "
              + (isRouted() ? "router enable %s." : "mcp configure %s --enable.")
                  .formatted(ShellWords.quote(name)));
    }
    return server;
  }

  /** Returns the server that an entry would be, if it were saved here. */
  public SavedServer entry(String name, @Nullable Object json) {
    return new SavedServer(name, json, installation, variables, isRouted());
  }

  /** Returns a sentence for each block of servers that stands where OpenClaw does not look. */
  public List<String> misplaced() {
    return Stream.of("mcpServers", "servers", "mcp.mcpServers")
        .filter(
            key ->
                key.startsWith("mcp.")
                    ? config().object("mcp").containsKey("mcpServers")
                    : config().containsKey(key))
        .map(
            key ->
                installation
                    + " has a \""
                    + key
                    + "\" block, which makes it invalid for OpenClaw. Run chela mcp import on this file, then delete the block.")
        .toList();
  }

  private Path reloadFile() {
    return installation.ownFolder().resolve("reload");
  }
}
