package dev.chela.mcp.server.internal.offerings;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Completion;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.messages.Topic;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.calls.Settings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server's tools, resources and prompts, as each caller may see them. */
public final class Offerings {
  private static final String COMPLETE = "completion/complete";

  public final Registry<ToolEntry> tools;
  public final Registry<PromptEntry> prompts;
  public final Registry<ResourceEntry> resources;
  public final Registry<ResourceEntry> templates;

  private final Settings settings;

  /** Set once any entry needs a scope. */
  private volatile boolean hasScopes;

  /** Set once any tool could become a task. */
  private volatile boolean hasTasks;

  public Offerings(Settings settings) {
    this.settings = settings;
    tools = new Registry<>("tool", "tools", settings);
    prompts = new Registry<>("prompt", "prompts", settings);
    resources = new Registry<>("resource", "resources", settings);
    templates = new Registry<>("resource template", "resourceTemplates", settings);
  }

  /** Adds or replaces an entry, and returns the list that has changed. */
  public Topic add(Entry entry) {
    if (!entry.scopes.isEmpty()) {
      hasScopes = true;
    }
    if (entry instanceof ToolEntry tool) {
      if (tool.mayStartTask) {
        hasTasks = true;
      }
      tools.put(tool);
      return Topic.TOOLS;
    } else if (entry instanceof ResourceEntry resource) {
      (resource.template == null ? resources : templates).put(resource);
      return Topic.RESOURCES;
    }
    prompts.put((PromptEntry) entry);
    return Topic.PROMPTS;
  }

  public boolean hidesAnything() {
    return settings.filter != null || hasScopes;
  }

  /** Hosts add tools for resources and prompts, so these are declared only if there are any. */
  public boolean offersResources() {
    return settings.offersResources || resources.wasEverUsed() || templates.wasEverUsed();
  }

  public boolean offersPrompts() {
    return settings.offersPrompts || prompts.wasEverUsed();
  }

  public JsonObject capabilities() {
    JsonObject changing = JsonObject.of("listChanged", true);
    JsonObject extensions = settings.capabilities.object("extensions");
    // Declared only if needed: it makes a client keep cancelled calls open, to wait for a task id.
    if (hasTasks || !tools.wasEverUsed()) {
      extensions = extensions.with(Meta.TASKS, JsonObject.EMPTY);
    }
    return JsonObject.builder()
        .put("tools", changing)
        .putOptional("resources", offersResources() ? changing.with("subscribe", true) : null)
        .putOptional("prompts", offersPrompts() ? changing : null)
        .putOptional("completions", offersResources() || offersPrompts() ? JsonObject.EMPTY : null)
        .put("logging", JsonObject.EMPTY)
        .putOptional("extensions", extensions.isEmpty() ? null : extensions)
        .build()
        .withAll(settings.capabilities.without("extensions"));
  }

  /** Returns what serves a URI, whether or not the caller may see it. */
  public @Nullable ResourceEntry resource(String uri) {
    String normal = Uris.normal(uri);
    ResourceEntry best = resources.get(normal);
    if (best != null) {
      return best;
    }
    for (ResourceEntry entry : templates.entries()) {
      UriTemplate template = requireNonNull(entry.template);
      if (normal.startsWith(template.start)
          && (best == null || entry.outranks(best))
          && template.accepts(uri)) {
        best = entry;
      }
    }
    return best;
  }

  public boolean canRead(String uri, Caller caller) {
    ResourceEntry entry = resource(uri);
    return entry != null && entry.isVisibleTo(caller) && !isShadowed(entry, uri, caller);
  }

  /** A hidden resource must not be reached through a wider template, however its URI is spelt. */
  private boolean isShadowed(ResourceEntry entry, String uri, Caller caller) {
    if (entry.template == null || !hidesAnything()) {
      return false;
    }
    String folded = Uris.folded(uri);
    // A variable can hold a ? or #, so also try the URI with these as part of its path.
    String whole = Uris.folded(uri.replace("?", "%3F").replace("#", "%23"));
    boolean spanning =
        ResourceEntry.paths(entry.variables(uri))
            .anyMatch(value -> value.contains("/") || value.contains("\\"));
    return Stream.concat(resources.entries().stream(), templates.entries().stream())
        .anyMatch(
            other ->
                other.outranks(entry)
                    && (other.covers(folded, spanning) || other.covers(whole, spanning))
                    && other.endsLike(uri)
                    && !other.isVisibleTo(caller));
  }

  /**
   * Checks that what a request names, if it exists, is its caller's to use.
   *
   * @throws RpcException as if there were no such target, if a filter hides it
   * @throws AccessException if all that the caller lacks is a scope, which it can then ask for
   */
  public void requireAccess(String method, JsonObject params, Caller caller) {
    Entry entry = hidesAnything() ? target(method, params) : null;
    if (entry != null) {
      requireAccess(entry, method, params, caller);
    }
  }

  /** The same, for the entry that is about to run. Another may have taken its name meanwhile. */
  public void requireAccess(Entry entry, String method, JsonObject params, Caller caller) {
    if (!entry.passesFilter(caller)) {
      throw unknownTarget(method, params, caller);
    } else if (!caller.hasScopes(entry.scopes)) {
      throw AccessException.insufficientScope(entry.scopes);
    } else if (entry instanceof ResourceEntry resource
        && !method.equals(COMPLETE)
        && isShadowed(resource, Params.string(params, "uri"), caller)) {
      throw unknownTarget(method, params, caller);
    }
  }

  /** Takes what the caller may not see out of a list that an interceptor has returned. */
  public JsonObject withoutHidden(String method, JsonObject result, Caller caller) {
    return switch (hidesAnything() ? method : "") {
      case "tools/list" -> tools.withoutHidden(result, tool -> tool.string("name", ""), caller);
      case "prompts/list" ->
          prompts.withoutHidden(result, prompt -> prompt.string("name", ""), caller);
      case "resources/list", "resources/templates/list" ->
          (method.equals("resources/list") ? resources : templates)
              .withoutHidden(
                  result, resource -> Uris.normal(new ResourceDefinition(resource).uri()), caller);
      default -> result;
    };
  }

  /** Returns the entry that a request names, or null if there is none. */
  public @Nullable Entry target(String method, JsonObject params) {
    return switch (method) {
      case "tools/call" -> tools.get(Params.string(params, "name"));
      case "prompts/get" -> prompts.get(Params.string(params, "name"));
      case "resources/read", "resources/subscribe" -> resource(Params.string(params, "uri"));
      case COMPLETE -> completed(params).get(completedKey(params));
      default -> null;
    };
  }

  /** Returns the error for a target that does not exist, which is also that for a hidden one. */
  public RpcException unknownTarget(String method, JsonObject params, Caller caller) {
    return switch (method) {
      case "tools/call" -> tools.unknown(Params.string(params, "name"), caller);
      case "prompts/get" -> prompts.unknown(Params.string(params, "name"), caller);
      case COMPLETE -> completed(params).unknown(completedKey(params), caller);
      default -> ResourceEntry.notFound(Params.string(params, "uri"));
    };
  }

  /** Answers {@code completion/complete}. */
  public JsonObject complete(Call call) throws Exception {
    JsonObject argument = Params.object(call.params(), "argument");
    Entry entry = target(COMPLETE, call.params());
    if (entry == null) {
      throw unknownTarget(COMPLETE, call.params(), call.caller());
    }
    requireAccess(entry, COMPLETE, call.params(), call.caller());
    String name = Params.string(argument, "name");
    String typed = Params.string(argument, "value");
    JsonObject others = call.params().object("context").object("arguments");
    // A completer may list a folder, so it is kept from the same paths as the resource is.
    boolean unsafe =
        entry instanceof ResourceEntry resource
            && (resource.unsafeValue(others).isPresent()
                || resource.unsafeValue(JsonObject.of(name, typed)).isPresent());
    return JsonObject.of(
        "completion",
        Completion.of(unsafe ? List.of() : entry.handler.complete(name, typed, others, call)));
  }

  private Registry<?> completed(JsonObject params) {
    return isPrompt(params) ? prompts : completedKey(params).contains("{") ? templates : resources;
  }

  private static String completedKey(JsonObject params) {
    JsonObject ref = params.object("ref");
    return isPrompt(params) ? Params.string(ref, "name") : Uris.normal(Params.string(ref, "uri"));
  }

  private static boolean isPrompt(JsonObject params) {
    return Params.string(Params.object(params, "ref"), "type").equals("ref/prompt");
  }
}
