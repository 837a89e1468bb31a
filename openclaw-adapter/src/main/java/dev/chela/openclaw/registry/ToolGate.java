package dev.chela.openclaw.registry;

import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.internal.Pages;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds a client of one saved server to that server's filter, and to the config's deny list. */
public final class ToolGate implements Interceptor {
  private final LiveRegistry live;
  private final String name;

  /** What the server has listed. A tool's qualified name depends on the names of the others. */
  private final Set<String> listed = new HashSet<>();

  private @Nullable Registry judgedBy;
  private Set<String> admitted = Set.of();

  /** Takes the name of a saved server. */
  public ToolGate(LiveRegistry live, String name) {
    this.live = live;
    this.name = name;
  }

  @Override
  public JsonObject intercept(Invocation call, Chain next) {
    if (call.method().equals("tools/list")) {
      JsonObject page = next.proceed(call);
      List<ToolDefinition> tools = note(call, page);
      Set<String> kept = admitted(live.get());
      return page.with("tools", tools.stream().filter(tool -> kept.contains(tool.name())).toList());
    } else if (call.method().equals("tools/call")) {
      Registry registry = live.get();
      String tool = call.params().string("name", "");
      if (!isListed(tool) && new ToolPolicy(registry).deniesAny()) {
        learnNames(call, next);
      }
      if (!admits(registry, tool)) {
        throw RpcException.invalidParams(
            "The toolFilter or tools.deny in "
                + registry.installation()
                + " withholds "
                + Json.describe(tool));
      }
    }
    return next.proceed(call);
  }

  private void learnNames(Invocation call, Chain next) {
    Pages.follow(
        "tools/list",
        Pages.DEFAULT_MAX,
        Limits.DEFAULT,
        params -> {
          Invocation list = new Invocation("tools/list", params, call.revision());
          JsonObject page = next.proceed(list);
          var unused = note(list, page);
          return page;
        });
  }

  private synchronized List<ToolDefinition> note(Invocation list, JsonObject page) {
    if (list.params().get("cursor") == null && page.get("nextCursor") == null) {
      listed.clear();
    }
    List<ToolDefinition> tools = page.objects("tools", ToolDefinition::new);
    tools.forEach(tool -> listed.add(tool.name()));
    judgedBy = null;
    return tools;
  }

  private synchronized boolean isListed(String tool) {
    return listed.contains(tool);
  }

  /** A name that only a caller gave is not kept, or it could shift a listed tool's suffix. */
  private synchronized boolean admits(Registry registry, String tool) {
    if (listed.contains(tool)) {
      return admitted(registry).contains(tool);
    }
    Set<String> tools = new HashSet<>(listed);
    tools.add(tool);
    return judge(registry, tools).contains(tool);
  }

  private synchronized Set<String> admitted(Registry registry) {
    if (!registry.equals(judgedBy)) {
      admitted = judge(registry, listed);
      judgedBy = registry;
    }
    return admitted;
  }

  private Set<String> judge(Registry registry, Set<String> tools) {
    if (!registry.entries().containsKey(name) || !registry.server(name).isEnabled()) {
      throw RpcException.invalidParams(
          Json.describe(name) + " has been removed or disabled in " + registry.installation());
    }
    SavedServer server = registry.server(name);
    ToolPolicy policy = new ToolPolicy(registry);
    if (!policy.deniesAny()) {
      return tools.stream().filter(server::admits).collect(Collectors.toSet());
    }
    // For its names alone. It starts nothing.
    try (Catalogue names = Catalogue.create()) {
      new CatalogueFeed(names).follow(registry);
      return names
          .name(
              name,
              tools.stream()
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
