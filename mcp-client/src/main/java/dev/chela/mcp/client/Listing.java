package dev.chela.mcp.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.Log;
import dev.chela.mcp.protocol.internal.Threads;
import dev.chela.mcp.protocol.internal.Topic;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One of a server's lists, and how to fetch all of its pages. */
enum Listing {
  TOOLS(Topic.TOOLS, "tools/list", "tools", "name"),
  RESOURCES(Topic.RESOURCES, "resources/list", "resources", "uri"),
  TEMPLATES(Topic.RESOURCES, "resources/templates/list", "resourceTemplates", "uriTemplate"),
  PROMPTS(Topic.PROMPTS, "prompts/list", "prompts", "name");

  /** All pages are held at once, so together they may be only this many times a message. */
  private static final long MAX_MESSAGES = 4;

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
    Link link = connector.link(options);
    Object asker = link.asker(options);
    Collection<JsonObject> cached = link.lists.get(this, asker);
    if (cached != null) {
      return cached;
    }
    int version = link.lists.version();
    long fresh = Long.MAX_VALUE;
    long started = System.nanoTime();
    // Many servers have tools without declaring so, and asking costs only a quick refusal.
    boolean declared = link.server().offers(topic.capability());
    if (!declared && this != TOOLS) {
      return List.of();
    }
    Map<String, JsonObject> entries = new LinkedHashMap<>();
    Set<String> cursors = new HashSet<>();
    String cursor = null;
    long maxBytes = MAX_MESSAGES * link.settings.limits.maxMessageBytes();
    long bytes = 0;
    do {
      JsonObject page;
      try {
        page = connector.request(method, JsonObject.EMPTY.withOptional("cursor", cursor), options);
      } catch (RpcException e) {
        // Servers with resources but no templates often leave that method out.
        if (e.code() == RpcException.METHOD_NOT_FOUND
            && cursor == null
            && (!declared || this == TEMPLATES)) {
          return List.of();
        }
        throw e;
      }
      for (Object entry : page.list(field)) {
        keep(entry, entries, link);
      }
      fresh =
          Math.min(
              fresh,
              Threads.nanos(
                  Duration.ofMillis(
                      Math.max(0, requireNonNullElse(page.number("ttlMs"), 0).longValue()))));
      cursor = page.string("nextCursor");
      if (cursor != null && !cursors.add(cursor)) {
        Log.warn(
            link.settings.transport
                + " repeated a cursor in "
                + method
                + ", so paging stopped there");
        break;
      } else if (cursor != null && cursors.size() >= link.settings.maxPages) {
        throw new McpException(
            method + " has more than " + link.settings.maxPages + " pages (maxPages)");
      } else if (cursor != null) {
        bytes += page.toString().getBytes(UTF_8).length;
        if (bytes > maxBytes) {
          throw new McpException(
              method
                  + " is over the limit of "
                  + maxBytes
                  + " bytes for all of its pages ("
                  + MAX_MESSAGES
                  + " times maxMessageBytes)");
        }
      }
    } while (cursor != null);
    if (this == TOOLS && link.server().offers("tasks")) {
      link.taskOnlyTools = OlderTasks.namesIn(entries.values());
    }
    // Supplied headers may have changed on the way.
    if (fresh > 0 && asker.equals(link.asker(options))) {
      link.lists.put(this, asker, entries.values(), started + fresh, version);
    }
    return entries.values();
  }

  private void keep(@Nullable Object entry, Map<String, JsonObject> entries, Link link) {
    if (!(entry instanceof JsonObject json && json.get(key) instanceof String name)) {
      Log.warn(
          link.settings.transport
              + " listed an entry with no "
              + key
              + ": "
              + Json.describe(entry));
      return;
    }
    Object type = json.object("inputSchema").get("type");
    if (this != TOOLS || "object".equals(type)) {
      entries.putIfAbsent(name, json);
      return;
    }
    Log.warn(
        link.settings.transport
            + " listed tool "
            + Json.describe(name)
            + " without \"type\": \"object\" in its input schema; "
            + (type == null ? "that is assumed" : "it is left out"));
    if (type == null) {
      entries.putIfAbsent(
          name, json.with("inputSchema", json.object("inputSchema").with("type", "object")));
    }
  }
}
