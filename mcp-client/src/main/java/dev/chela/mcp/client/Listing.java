package dev.chela.mcp.client;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Topic;
import dev.chela.mcp.protocol.internal.requests.Pages;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One of a server's lists, and how to fetch all of its pages. */
enum Listing {
  TOOLS(Topic.TOOLS, "tools/list", "tools", "name"),
  RESOURCES(Topic.RESOURCES, "resources/list", "resources", "uri"),
  TEMPLATES(Topic.RESOURCES, "resources/templates/list", "resourceTemplates", "uriTemplate"),
  PROMPTS(Topic.PROMPTS, "prompts/list", "prompts", "name");

  private final Topic topic;
  private final String method;
  private final String field;
  private final String key;

  Listing(Topic topic, String method, String field, String key) {
    this.topic = topic;
    this.method = method;
    this.field = field;
    this.key = key;
  }

  /** Returns each entry once. */
  Collection<JsonObject> fetch(Connector connector, CallOptions options) {
    ServerConnection connection = connector.connection(options);
    Settings settings = connector.settings;
    Object asker = connection.asker(options);
    long started = settings.nanos();
    Collection<JsonObject> cached = connection.lists.get(this, asker, started);
    if (cached != null) {
      return cached;
    }
    int version = connection.lists.version();
    // Many servers have tools without declaring so, and asking costs only a quick refusal.
    boolean declared = connection.server().offers(topic.capability());
    if (!declared && this != TOOLS) {
      return List.of();
    }
    Map<String, JsonObject> entries = new LinkedHashMap<>();
    LongAccumulator fresh = new LongAccumulator(Math::min, Long.MAX_VALUE);
    UnaryOperator<JsonObject> ask =
        params -> {
          boolean mayBeAbsent = params.isEmpty() && (!declared || this == TEMPLATES);
          JsonObject page = page(connector, params, options, mayBeAbsent);
          page.list(field).forEach(entry -> keep(entry, entries, settings.transport));
          fresh.accumulate(requireNonNullElse(page.number("ttlMs"), 0).longValue());
          return page;
        };
    if (!Pages.follow(method, settings.maxPages, settings.limits, ask)) {
      Log.warn(
          settings.transport + " repeated a cursor in " + method + ", so paging stopped there");
    }
    if (this == TOOLS) {
      connection.lists.putOutputSchemas(entries.values(), asker, version);
    }
    if (this == TOOLS && connection.server().offers("tasks")) {
      connection.lists.putTaskOnlyTools(OlderTasks.namesIn(entries.values()), version);
    }
    // If supplied headers changed during the fetch, it is unclear whose list this is.
    if (fresh.get() > 0 && asker.equals(connection.asker(options))) {
      long expires = started + Threads.nanos(Duration.ofMillis(fresh.get()));
      connection.lists.put(this, asker, entries.values(), expires, version);
    }
    return entries.values();
  }

  /** Servers with resources but no templates often leave that method out. */
  private JsonObject page(
      Connector connector, JsonObject params, CallOptions options, boolean mayBeAbsent) {
    try {
      return connector.request(method, params, options);
    } catch (RpcException e) {
      if (mayBeAbsent && e.code() == RpcException.METHOD_NOT_FOUND) {
        return JsonObject.EMPTY;
      }
      throw e;
    }
  }

  private void keep(@Nullable Object entry, Map<String, JsonObject> entries, Object server) {
    if (!(entry instanceof JsonObject json && json.get(key) instanceof String name)) {
      Log.warn(server + " listed an entry with no " + key + ": " + Json.describe(entry));
      return;
    }
    Object type = json.object("inputSchema").get("type");
    if (this != TOOLS || "object".equals(type)) {
      entries.putIfAbsent(name, json);
      return;
    }
    Log.warn(
        "%s listed tool %s without \"type\": \"object\" in its input schema; %s"
            .formatted(
                server, Json.describe(name), type == null ? "that is assumed" : "it is left out"));
    if (type == null) {
      entries.putIfAbsent(
          name, json.with("inputSchema", json.object("inputSchema").with("type", "object")));
    }
  }
}
