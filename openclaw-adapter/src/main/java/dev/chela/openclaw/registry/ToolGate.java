package dev.chela.openclaw.registry;

import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.openclaw.config.Installation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Holds a client of one saved server to that server's filter, and to the config's deny list. */
public final class ToolGate implements Interceptor {
  private final Installation installation;
  private final String name;

  /** A tool's qualified name depends on the names of the others. */
  private final Set<String> known = ConcurrentHashMap.newKeySet();

  /** Takes a saved server. The config is read again for each list and call. */
  public ToolGate(SavedServer server) {
    installation = server.installation;
    name = server.name();
  }

  @Override
  public JsonObject intercept(Invocation call, Chain next) {
    if (call.method().equals("tools/list")) {
      JsonObject page = next.proceed(call);
      List<ToolDefinition> tools = note(page);
      Set<String> kept = admitted(Registry.read(installation));
      return page.with("tools", tools.stream().filter(tool -> kept.contains(tool.name())).toList());
    } else if (call.method().equals("tools/call")) {
      Registry registry = Registry.read(installation);
      String tool = call.params().string("name", "");
      if (!known.contains(tool) && new ToolPolicy(registry).deniesAny()) {
        learnNames(call, next);
      }
      known.add(tool);
      if (!admitted(registry).contains(tool)) {
        throw RpcException.invalidParams(
            "The toolFilter or tools.deny in "
                + installation
                + " withholds "
                + Json.describe(tool));
      }
    }
    return next.proceed(call);
  }

  private void learnNames(Invocation call, Chain next) {
    Set<String> cursors = new HashSet<>();
    String cursor = null;
    do {
      JsonObject page =
          next.proceed(
              new Invocation(
                  "tools/list", JsonObject.EMPTY.withOptional("cursor", cursor), call.revision()));
      var unused = note(page);
      cursor = page.string("nextCursor");
    } while (cursor != null && cursors.add(cursor) && cursors.size() < 1000);
  }

  private List<ToolDefinition> note(JsonObject page) {
    List<ToolDefinition> tools = page.objects("tools", ToolDefinition::new);
    tools.forEach(tool -> known.add(tool.name()));
    return tools;
  }

  private Set<String> admitted(Registry registry) {
    if (!registry.entries().containsKey(name) || !registry.server(name).isEnabled()) {
      throw RpcException.invalidParams(
          Json.describe(name) + " has been removed or disabled in " + installation);
    }
    SavedServer server = registry.server(name);
    ToolPolicy policy = new ToolPolicy(registry);
    // For its names alone. It starts nothing.
    try (Catalogue names = Catalogue.create()) {
      registry.servers().stream()
          .filter(SavedServer::isEnabled)
          .forEach(each -> names.put(each.name(), () -> Connections.client(each), each::offers));
      return names
          .name(
              name,
              known.stream()
                  .filter(server::admits)
                  .map(tool -> new ToolDefinition(JsonObject.of("name", tool)))
                  .toList())
          .stream()
          .filter(tool -> !policy.denies(tool.name()))
          .map(tool -> tool.original().name())
          .collect(Collectors.toSet());
    }
  }
}
