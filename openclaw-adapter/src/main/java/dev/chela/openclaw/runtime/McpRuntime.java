package dev.chela.openclaw.runtime;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.registry.CatalogueFeed;
import dev.chela.openclaw.registry.LiveRegistry;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.ToolPolicy;
import dev.chela.openclaw.registry.UtilityTools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tools of the servers in OpenClaw's config, named {@code server__tool}, under its filters and
 * tool policy. Servers start on first use and are shared. Edits to the config take effect on the
 * next list or call. Safe for any thread.
 */
public final class McpRuntime implements AutoCloseable {
  private final LiveRegistry live;
  private final Catalogue catalogue;
  private final CatalogueFeed feed;
  private final UtilityTools utilities;

  private volatile ToolPolicy policy;

  private McpRuntime(Installation installation) {
    live = new LiveRegistry(installation, Registry::read);
    Registry registry = live.get();
    policy = new ToolPolicy(registry);
    Catalogue.Builder builder = Catalogue.builder().allow(name -> policy.allows(name));
    if (registry.config().object("mcp").get("sessionIdleTtlMs") instanceof Number millis
        && millis.longValue() > 0) {
      builder.idleTimeout(Duration.ofMillis(millis.longValue()));
    } else {
      builder.keepConnections();
    }
    catalogue = builder.build();
    feed = new CatalogueFeed(catalogue);
    utilities = new UtilityTools(catalogue);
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

  List<CatalogueTool> tools(Conversation view) {
    Registry now = refresh();
    Set<String> chosen =
        catalogue.status().stream()
            .filter(
                server -> view.hasServer(server.name()) && !policy.deniesServer(server.prefix()))
            .map(ServerStatus::name)
            .collect(Collectors.toSet());
    List<CatalogueTool> tools = new ArrayList<>(catalogue.tools(chosen::contains));
    tools.addAll(
        utilities.of(
            now.servers().stream().filter(server -> chosen.contains(server.name())).toList()));
    return tools.stream()
        .filter(tool -> policy.allows(tool.name()) && view.hasTool(tool.name()))
        .toList();
  }

  ToolResult call(String name, @Nullable String arguments, CallOptions options, Conversation view) {
    Registry now = refresh();
    String owner = catalogue.serverOf(name).orElse(null);
    if (owner == null || !now.entries().containsKey(owner)) {
      return ToolResult.error("There is no tool named " + Json.describe(name) + ".");
    } else if (!policy.allows(name) || !view.hasServer(owner) || !view.hasTool(name)) {
      return ToolResult.error(
          "The tool " + Json.describe(name) + " is not allowed here, and was not called.");
    }
    return utilities
        .call(now.server(owner), name, arguments, options)
        .orElseGet(() -> catalogue.call(name, arguments, options, view::hasTool));
  }

  private synchronized Registry refresh() {
    Registry registry = live.get();
    policy = new ToolPolicy(registry);
    feed.follow(registry);
    return registry;
  }
}
