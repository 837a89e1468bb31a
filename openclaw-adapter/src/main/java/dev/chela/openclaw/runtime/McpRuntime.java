package dev.chela.openclaw.runtime;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.Log;
import dev.chela.mcp.protocol.internal.Threads;
import dev.chela.openclaw.ChelaException;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.registry.Connections;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.ToolPolicy;
import dev.chela.openclaw.registry.UtilityTools;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tools of the servers in OpenClaw's config, named {@code server__tool}, under its filters and
 * tool policy. Servers start on first use and are shared. The config is read again before each list
 * and call, so edits need no restart. Safe for any thread.
 */
public final class McpRuntime implements AutoCloseable {
  private final Catalogue catalogue = Catalogue.create();
  private final UtilityTools utilities = new UtilityTools(catalogue);
  private final Installation installation;

  /** What each server in the catalogue was put there with. */
  private final Map<String, Object> applied = new HashMap<>();

  /** Unless a server is marked parallel, its calls take turns. */
  private final Map<String, Lock> turns = new ConcurrentHashMap<>();

  private Registry registry;
  private String lastFault = "";

  private McpRuntime(Installation installation) {
    this.installation = installation;
    registry = Registry.read(installation);
  }

  /**
   * Opens the config that OpenClaw would use in this process's environment.
   *
   * @throws ChelaException if it cannot be read
   */
  public static McpRuntime open() {
    return open(System.getenv());
  }

  /** Opens the config that OpenClaw would use in an environment, which also fills in variables. */
  public static McpRuntime open(Map<String, String> environment) {
    return new McpRuntime(Installation.find(Map.copyOf(environment), null));
  }

  /** Returns the tools that an agent may use. A server that is down costs only its own. */
  public List<CatalogueTool> tools() {
    return conversation().tools();
  }

  /**
   * Calls a tool with the JSON text that a model wrote. A refusal or failure is an error result.
   */
  public ToolResult call(String name, @Nullable String arguments) {
    return conversation().call(name, arguments, new CallOptions());
  }

  /** Returns a view in which servers and tools can be switched off. It needs no closing. */
  public Conversation conversation() {
    return new Conversation(this);
  }

  /** Returns how each enabled server stands. Starts none. */
  public List<ServerStatus> status() {
    refresh();
    return catalogue.status();
  }

  /** Ends every server. */
  @Override
  public void close() {
    catalogue.close();
  }

  List<CatalogueTool> tools(Predicate<String> servers, Predicate<String> names) {
    Registry now = refresh();
    ToolPolicy policy = new ToolPolicy(now);
    Set<String> wanted =
        catalogue.status().stream()
            .filter(server -> servers.test(server.name()) && !policy.deniesServer(server.prefix()))
            .map(ServerStatus::name)
            .collect(Collectors.toSet());
    List<CatalogueTool> tools = new ArrayList<>(catalogue.tools(wanted::contains));
    now.servers().stream()
        .filter(server -> wanted.contains(server.name()))
        .forEach(server -> tools.addAll(utilities.of(server)));
    return tools.stream()
        .filter(tool -> policy.allows(tool.name()) && names.test(tool.name()))
        .toList();
  }

  ToolResult call(
      String name,
      @Nullable String arguments,
      CallOptions options,
      Predicate<String> servers,
      Predicate<String> names) {
    Registry now = refresh();
    // Of servers "a" and "a__b", either may have a tool whose name starts with "a__b__".
    List<String> candidates =
        catalogue.status().stream()
            .filter(server -> name.startsWith(server.prefix() + "__"))
            .map(ServerStatus::name)
            .toList();
    String owner =
        candidates.size() < 2
            ? candidates.stream().findFirst().orElse(null)
            : tools(server -> candidates.contains(server) && servers.test(server), name::equals)
                .stream()
                .map(CatalogueTool::server)
                .findFirst()
                .orElse(null);
    if (owner == null || !now.entries().containsKey(owner)) {
      return ToolResult.error("There is no tool named " + Json.describe(name) + ".");
    } else if (!new ToolPolicy(now).allows(name) || !servers.test(owner) || !names.test(name)) {
      return ToolResult.error(
          "The tool " + Json.describe(name) + " is not allowed here, and was not called.");
    }
    SavedServer saved = now.server(owner);
    Lock turn =
        saved.written().isTrue("supportsParallelToolCalls")
            ? new ReentrantLock()
            : turns.computeIfAbsent(owner, unused -> new ReentrantLock(true));
    try {
      turn.lockInterruptibly();
    } catch (InterruptedException e) {
      throw Threads.interrupted("Waiting to call " + name);
    }
    try {
      return utilities
          .call(saved, name, arguments, options)
          .orElseGet(() -> catalogue.call(name, arguments, options));
    } finally {
      turn.unlock();
    }
  }

  private synchronized Registry refresh() {
    try {
      registry = Registry.read(installation);
      lastFault = "";
    } catch (ChelaException e) {
      // An editor may be halfway through saving.
      if (!lastFault.equals(e.getMessage())) {
        lastFault = String.valueOf(e.getMessage());
        Log.warn("Keeping the last good config. " + lastFault);
      }
    }
    String reloads = registry.reloadMark();
    Set<String> gone = new HashSet<>(applied.keySet());
    for (SavedServer server : registry.servers()) {
      if (server.isEnabled()) {
        gone.remove(server.name());
        Object state = List.of(server.resolved(), reloads);
        if (!state.equals(applied.put(server.name(), state))) {
          catalogue.put(server.name(), () -> Connections.client(server.direct()), server::offers);
        }
      }
    }
    gone.forEach(catalogue::remove);
    applied.keySet().removeAll(gone);
    return registry;
  }
}
