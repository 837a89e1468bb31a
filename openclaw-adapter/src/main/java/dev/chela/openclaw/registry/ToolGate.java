package dev.chela.openclaw.registry;

import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds a client of one saved server to that server's filter, and to the config's deny list. */
public final class ToolGate implements Interceptor {
  private final Registry registry;
  private final SavedServer server;

  /** Takes a server of the registry. */
  public ToolGate(Registry registry, SavedServer server) {
    this.registry = registry;
    this.server = server;
  }

  @Override
  public JsonObject intercept(Invocation call, Chain next) {
    if (call.method().equals("tools/call")
        && admitted(List.of(call.params().string("name", ""))).isEmpty()) {
      throw RpcException.invalidParams(
          "The toolFilter or tools.deny in "
              + registry.installation()
              + " withholds "
              + Json.describe(call.target()));
    }
    JsonObject result = next.proceed(call);
    if (!call.method().equals("tools/list")) {
      return result;
    }
    List<ToolDefinition> tools = result.objects("tools", ToolDefinition::new);
    Set<String> kept = admitted(tools.stream().map(ToolDefinition::name).toList());
    return result.with("tools", tools.stream().filter(tool -> kept.contains(tool.name())).toList());
  }

  private Set<String> admitted(List<String> tools) {
    ToolPolicy policy = new ToolPolicy(registry);
    // For its names alone. It starts nothing.
    try (Catalogue names = Catalogue.create()) {
      registry.servers().stream()
          .filter(SavedServer::isEnabled)
          .forEach(each -> names.put(each.name(), () -> Connections.client(each), each::offers));
      return tools.stream()
          .filter(
              tool -> server.admits(tool) && !policy.denies(names.reserveName(server.name(), tool)))
          .collect(Collectors.toSet());
    }
  }
}
