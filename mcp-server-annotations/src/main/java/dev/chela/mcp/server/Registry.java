package dev.chela.mcp.server;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.Spelling;
import dev.chela.mcp.protocol.internal.Topic;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The entries of one list, in the order they were added. */
final class Registry<E extends Entry> {
  private final String noun;
  private final String field;
  private final Topic topic;
  private final Changes changes;
  private final Map<String, E> byKey = new ConcurrentHashMap<>();
  private final Map<String, E> inOrder = new LinkedHashMap<>();
  private long lastPosition;
  private volatile @Nullable List<E> snapshot;

  Registry(String noun, String field, Topic topic, Changes changes) {
    this.noun = noun;
    this.field = field;
    this.topic = topic;
    this.changes = changes;
  }

  synchronized void put(E entry) {
    E replaced = inOrder.put(entry.key, entry);
    entry.position = replaced == null ? ++lastPosition : replaced.position;
    byKey.put(entry.key, entry);
    changed();
  }

  synchronized boolean remove(String key) {
    if (inOrder.remove(key) == null) {
      return false;
    }
    byKey.remove(key);
    changed();
    return true;
  }

  E require(String key) {
    E entry = byKey.get(key);
    if (entry == null) {
      throw RpcException.invalidParams(
          "Unknown "
              + noun
              + ": "
              + Json.describe(key)
              + "."
              + Spelling.suggestion(key, byKey.keySet()));
    }
    return entry;
  }

  /** Answers a list request. */
  JsonObject page(JsonObject params, int pageSize) {
    long after = params.get("cursor") == null ? 0 : position(Params.string(params, "cursor"));
    List<JsonObject> page = new ArrayList<>();
    String nextCursor = null;
    for (E entry : entries()) {
      if (entry.position <= after) {
        continue;
      } else if (page.size() == pageSize) {
        nextCursor = Long.toString(entry.position - 1);
        break;
      }
      page.add(entry.listing);
    }
    return JsonObject.of(field, page).withOptional("nextCursor", nextCursor);
  }

  private List<E> entries() {
    List<E> entries = snapshot;
    if (entries == null) {
      synchronized (this) {
        entries = new ArrayList<>(inOrder.values());
        snapshot = entries;
      }
    }
    return entries;
  }

  private void changed() {
    snapshot = null;
    changes.listChanged(topic);
  }

  private static long position(String cursor) {
    try {
      return cursor.isEmpty() ? 0 : Long.parseLong(cursor);
    } catch (NumberFormatException e) {
      throw RpcException.invalidParams(
          "This server did not issue the cursor " + Json.describe(cursor));
    }
  }
}
