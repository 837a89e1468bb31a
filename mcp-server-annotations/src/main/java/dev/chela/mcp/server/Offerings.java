package dev.chela.mcp.server;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Completion;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.Meta;
import dev.chela.mcp.protocol.internal.Topic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server's tools, resources and prompts, as each caller may see them. */
final class Offerings {
  final Registry<ToolEntry> tools;
  final Registry<PromptEntry> prompts;
  final Registry<ResourceEntry> resources;
  final Registry<ResourceEntry> templates;

  private final Settings settings;

  Offerings(Settings settings, Changes changes) {
    this.settings = settings;
    tools = new Registry<>("tool", "tools", Topic.TOOLS, settings, changes);
    prompts = new Registry<>("prompt", "prompts", Topic.PROMPTS, settings, changes);
    resources = new Registry<>("resource", "resources", Topic.RESOURCES, settings, changes);
    templates =
        new Registry<>(
            "resource template", "resourceTemplates", Topic.RESOURCES, settings, changes);
  }

  void addAll(List<Entry> entries) {
    for (Entry entry : entries) {
      if (!entry.scopes.isEmpty()) {
        settings.hasScopes = true;
      }
      if (entry instanceof ToolEntry tool) {
        tools.put(tool);
      } else if (entry instanceof ResourceEntry resource) {
        (resource.template == null ? resources : templates).put(resource);
      } else {
        prompts.put((PromptEntry) entry);
      }
    }
  }

  /** Hosts add tools of their own for these two, so they are declared only where there are any. */
  boolean offersResources() {
    return settings.offersResources || resources.wasEverUsed() || templates.wasEverUsed();
  }

  boolean offersPrompts() {
    return settings.offersPrompts || prompts.wasEverUsed();
  }

  JsonObject capabilities() {
    JsonObject changing = JsonObject.of("listChanged", true);
    return JsonObject.builder()
        .put("tools", changing)
        .putOptional("resources", offersResources() ? changing.with("subscribe", true) : null)
        .putOptional("prompts", offersPrompts() ? changing : null)
        .putOptional("completions", offersResources() || offersPrompts() ? JsonObject.EMPTY : null)
        .put("logging", JsonObject.EMPTY)
        .put(
            "extensions",
            settings.capabilities.object("extensions").with(Meta.TASKS, JsonObject.EMPTY))
        .build()
        .withAll(settings.capabilities.without("extensions"));
  }

  /** Returns what serves a URI, whether or not the caller may see it. */
  @Nullable ResourceEntry resource(String uri) {
    ResourceEntry best = resources.get(uri);
    if (best != null) {
      return best;
    }
    for (ResourceEntry entry : templates.entries()) {
      if ((best == null || entry.specificity > best.specificity)
          && requireNonNull(entry.template).accepts(uri)) {
        best = entry;
      }
    }
    return best;
  }

  /** A hidden resource must not be reached through a wider template, however its URI is spelt. */
  boolean canRead(String uri, Caller caller) {
    ResourceEntry entry = resource(uri);
    if (entry == null || !settings.shows(caller, entry)) {
      return false;
    } else if (entry.template == null || !settings.hidesAnything()) {
      return true;
    }
    String plain = plain(uri);
    ResourceEntry narrower = resource(plain);
    return (narrower == null || settings.shows(caller, narrower))
        && resources.entries().stream()
            .noneMatch(fixed -> !settings.shows(caller, fixed) && plain(fixed.key).equals(plain));
  }

  /**
   * Checks that a request's target is its caller's to use.
   *
   * @throws RpcException as if there were no such target, if a filter hides it
   * @throws AccessException if all that the caller lacks is a scope, which it can then ask for
   */
  void requireAccess(Entry entry, Call call) {
    Caller caller = call.caller();
    if (!settings.passesFilter(caller, entry)) {
      throw unknownTarget(call);
    }
    requireScopes(entry, caller);
    if (entry instanceof ResourceEntry
        && settings.hidesAnything()
        && !canRead(Params.string(call.params(), "uri"), caller)) {
      throw unknownTarget(call);
    }
  }

  /** Tells a caller that lacks nothing but a scope which one to ask for. */
  void requireScopes(@Nullable Entry entry, Caller caller) {
    if (entry != null && !caller.hasScopes(entry.scopes) && settings.passesFilter(caller, entry)) {
      throw AccessException.insufficientScope(entry.scopes);
    }
  }

  /** Returns a URI decoded, and without its query, fragment, and empty or "." segments. */
  private static String plain(String uri) {
    String path = uri.split("[?#]", 2)[0];
    try {
      path = UriTemplate.decode(path);
    } catch (RpcException badEscape) {
      // Such a URI is refused when it is read.
    }
    return path.replaceAll("(?<![:/])(?:/\\.?(?=/))++", "");
  }

  /** Returns the entry that a request to call, get or read names, or null if there is none. */
  @Nullable Entry target(String method, JsonObject params) {
    return switch (method) {
      case "tools/call" -> tools.get(Params.string(params, "name"));
      case "prompts/get" -> prompts.get(Params.string(params, "name"));
      default -> resource(Params.string(params, "uri"));
    };
  }

  /** Returns the error for a target that does not exist, which is also that for a hidden one. */
  RpcException unknownTarget(Call call) {
    return call.method().equals("resources/read")
        ? ResourceEntry.notFound(Params.string(call.params(), "uri"))
        : (call.method().equals("tools/call") ? tools : prompts)
            .unknown(Params.string(call.params(), "name"), call.caller());
  }

  /** Answers {@code completion/complete}. */
  JsonObject complete(Call call) throws Exception {
    JsonObject ref = Params.object(call.params(), "ref");
    JsonObject argument = Params.object(call.params(), "argument");
    boolean isPrompt = Params.string(ref, "type").equals("ref/prompt");
    String key = Params.string(ref, isPrompt ? "name" : "uri");
    Registry<?> registry = isPrompt ? prompts : key.contains("{") ? templates : resources;
    Entry entry = registry.get(key);
    requireScopes(entry, call.caller());
    if (entry == null || !settings.shows(call.caller(), entry)) {
      throw registry.unknown(key, call.caller());
    }
    List<String> matches =
        entry.handler.complete(
            Params.string(argument, "name"),
            Params.string(argument, "value"),
            call.params().object("context").object("arguments"),
            call.context());
    return JsonObject.of("completion", Completion.of(matches));
  }
}
