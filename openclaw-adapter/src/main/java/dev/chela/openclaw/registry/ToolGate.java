package dev.chela.openclaw.registry;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.internal.requests.Pages;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Holds a client of one saved server to that server's filter, and to the config's deny list.
 * Resources and prompts go by the names of the {@link UtilityTools} that OpenClaw makes for them.
 */
public final class ToolGate implements Interceptor {
  /** The member that holds each list. */
  private static final Map<String, String> LISTS =
      Map.of(
          "resources/list", "resources",
          "resources/templates/list", "resourceTemplates",
          "prompts/list", "prompts");

  private final LiveRegistry live;
  private final String name;

  /** The server's last whole list. A tool's qualified name depends on the names of the others. */
  @GuardedBy("this")
  private Set<String> listed = Set.of();

  @GuardedBy("this")
  private @Nullable Registry judgedBy;

  @GuardedBy("this")
  private Set<String> admitted = Set.of();

  /** Takes the name of a saved server. */
  public ToolGate(LiveRegistry live, String name) {
    this.live = live;
    this.name = name;
  }

  /** Returns whether requests of a method about resources or prompts would be let through now. */
  public boolean permits(String method) {
    Registry registry = live.get();
    return isEnabled(registry)
        && utilitiesFor(method).stream().allMatch(utility -> admitsUtility(registry, utility));
  }

  @Override
  public JsonObject intercept(Invocation call, Chain next) {
    if (call.method().startsWith("tasks/")) {
      // A task can only come from a call that was already let through.
      return next.proceed(call);
    }
    Registry registry = live.get();
    if (!isEnabled(registry)) {
      throw RpcException.invalidParams(
          Json.describe(name) + " has been removed or disabled in " + registry.installation());
    } else if (call.method().equals("tools/list")) {
      return list(registry, call, next);
    } else if (call.method().equals("tools/call")) {
      String tool = call.params().string("name", "");
      if (!isListed(tool) && new ToolPolicy(registry).deniesAny()) {
        var unused = listAll(call, next);
      }
      if (!admitted(registry, List.of(tool)).contains(tool)) {
        throw withheld(registry, tool);
      }
    }
    for (String utility : utilitiesFor(subject(call))) {
      if (!admitsUtility(registry, utility) && !readsPageOfAdmittedTool(registry, call, next)) {
        if (LISTS.containsKey(call.method())) {
          return JsonObject.of(LISTS.get(call.method()), List.of());
        }
        throw withheld(registry, utility);
      }
    }
    return next.proceed(call);
  }

  /** A completion gives away what a list or a read would, so it goes by what it refers to. */
  private static String subject(Invocation call) {
    if (!call.method().equals("completion/complete")) {
      return call.method();
    }
    return "ref/prompt".equals(call.params().object("ref").get("type"))
        ? "prompts/get"
        : "resources/*";
  }

  private static List<String> utilitiesFor(String method) {
    return switch (method) {
      case "resources/list", "resources/templates/list" -> List.of("resources_list");
      case "resources/read", "resources/subscribe" -> List.of("resources_read");
      case "prompts/list" -> List.of("prompts_list");
      case "prompts/get" -> List.of("prompts_get");
      default ->
          method.startsWith("resources/")
              ? List.of("resources_list", "resources_read")
              : method.startsWith("prompts/") ? List.of("prompts_list", "prompts_get") : List.of();
    };
  }

  private boolean admitsUtility(Registry registry, String utility) {
    ToolPolicy policy = new ToolPolicy(registry);
    if (!registry.server(name).admits(utility)) {
      return false;
    } else if (!policy.deniesAny()) {
      return true;
    }
    String qualified = withNames(registry, names -> names.reserveName(name, utility));
    // A utility tool gets the second name if one of the server's tools has the first.
    return !policy.denies(qualified) && !policy.denies(qualified + "-2");
  }

  /** A host reads an MCP App's page for itself, and OpenClaw's filter does not apply to that. */
  private boolean readsPageOfAdmittedTool(Registry registry, Invocation call, Chain next) {
    String uri = call.params().string("uri", "");
    if (!call.method().equals("resources/read") || !uri.startsWith("ui://")) {
      return false;
    }
    List<String> owners =
        listAll(call, next).stream()
            .filter(
                tool -> {
                  JsonObject meta = tool.json().object("_meta");
                  return uri.equals(meta.object("ui").get("resourceUri"))
                      || uri.equals(meta.get("ui/resourceUri"));
                })
            .map(ToolDefinition::name)
            .toList();
    return owners.stream().anyMatch(admitted(registry, owners)::contains);
  }

  private JsonObject list(Registry registry, Invocation call, Chain next) {
    JsonObject page = next.proceed(call);
    List<ToolDefinition> tools = page.objects("tools", ToolDefinition::new);
    List<String> names = tools.stream().map(ToolDefinition::name).toList();
    boolean isFirst = call.params().get("cursor") == null;
    if (isFirst && page.get("nextCursor") == null) {
      note(tools);
    } else if (new ToolPolicy(registry).deniesAny()
        && (isFirst || !names.stream().allMatch(this::isListed))) {
      var unused = listAll(call, next);
    }
    Set<String> kept = admitted(registry, names);
    return page.with("tools", tools.stream().filter(tool -> kept.contains(tool.name())).toList());
  }

  private List<ToolDefinition> listAll(Invocation call, Chain next) {
    List<ToolDefinition> tools = new ArrayList<>();
    Pages.follow(
        "tools/list",
        Pages.DEFAULT_MAX,
        Limits.DEFAULT,
        params -> {
          JsonObject page = next.proceed(new Invocation("tools/list", params, call.revision()));
          tools.addAll(page.objects("tools", ToolDefinition::new));
          return page;
        });
    note(tools);
    return tools;
  }

  private synchronized void note(List<ToolDefinition> tools) {
    listed = tools.stream().map(ToolDefinition::name).collect(Collectors.toSet());
    judgedBy = null;
  }

  private synchronized boolean isListed(String tool) {
    return listed.contains(tool);
  }

  /** A name that only a caller gave is not kept, or it could shift a listed tool's suffix. */
  private synchronized Set<String> admitted(Registry registry, List<String> wanted) {
    if (!listed.containsAll(wanted)) {
      Set<String> tools = new HashSet<>(listed);
      tools.addAll(wanted);
      return judge(registry, tools);
    } else if (!registry.equals(judgedBy)) {
      admitted = judge(registry, listed);
      judgedBy = registry;
    }
    return admitted;
  }

  private Set<String> judge(Registry registry, Set<String> tools) {
    SavedServer server = registry.server(name);
    ToolPolicy policy = new ToolPolicy(registry);
    if (!policy.deniesAny()) {
      return tools.stream().filter(server::admits).collect(Collectors.toSet());
    }
    List<ToolDefinition> offered =
        tools.stream()
            .filter(server::admits)
            .map(tool -> new ToolDefinition(JsonObject.of("name", tool)))
            .toList();
    return withNames(registry, names -> names.name(name, offered)).stream()
        .filter(tool -> !policy.denies(tool.name()))
        .map(tool -> tool.original().name())
        .collect(Collectors.toSet());
  }

  /** Lends a catalogue for its names alone. It starts nothing. */
  private static <T> T withNames(Registry registry, Function<Catalogue, T> work) {
    try (Catalogue names = Catalogue.create()) {
      new CatalogueFeed(names).follow(registry);
      return work.apply(names);
    }
  }

  private boolean isEnabled(Registry registry) {
    return registry.entries().containsKey(name) && registry.server(name).isEnabled();
  }

  private static RpcException withheld(Registry registry, String tool) {
    return RpcException.invalidParams(
        "The server's toolFilter, or tools.deny in "
            + registry.installation()
            + ", withholds "
            + Json.describe(tool));
  }
}
