package dev.chela.mcp.server;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.messages.Topic;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The entries of one list, in the order they were added. */
final class Registry<E extends Entry> {
  private final String noun;
  private final String field;
  private final Topic topic;
  private final Settings settings;
  private final Changes changes;
  private final Map<String, E> byKey = new ConcurrentHashMap<>();
  private final Map<String, E> inOrder = new LinkedHashMap<>();
  private volatile boolean everUsed;
  private long lastPosition;
  private volatile @Nullable List<E> snapshot;

  Registry(String noun, String field, Topic topic, Settings settings, Changes changes) {
    this.settings = settings;
    this.noun = noun;
    this.field = field;
    this.topic = topic;
    this.changes = changes;
  }

  synchronized void put(E entry) {
    E replaced = inOrder.put(entry.key, entry);
    entry.position = replaced == null ? ++lastPosition : replaced.position;
    byKey.put(entry.key, entry);
    everUsed = true;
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

  boolean wasEverUsed() {
    return everUsed;
  }

  @Nullable E get(String key) {
    return byKey.get(key);
  }

  /** Returns the error for a key that is absent or hidden. It suggests nothing that is hidden. */
  RpcException unknown(String key, Caller caller) {
    List<String> visible =
        entries().stream()
            .filter(entry -> settings.shows(caller, entry))
            .map(entry -> entry.key)
            .toList();
    return RpcException.invalidParams(
        "Unknown " + noun + ": " + Json.describe(key) + "." + Spelling.suggestion(key, visible));
  }

  /** Answers a list request. */
  JsonObject page(Call call) {
    JsonObject params = call.params();
    long after = params.get("cursor") == null ? 0 : position(Params.string(params, "cursor"));
    List<JsonObject> page = new ArrayList<>();
    String nextCursor = null;
    for (E entry : entriesAfter(after)) {
      if (!settings.shows(call.caller(), entry)) {
        continue;
      } else if (page.size() == settings.pageSize) {
        nextCursor = Long.toString(entry.position - 1);
        break;
      }
      page.add(entry.definition.json());
    }
    return JsonObject.of(field, page)
        .withOptional("nextCursor", nextCursor)
        .withOptional("ttlMs", settings.listTtl.isZero() ? null : settings.listTtl.toMillis());
  }

  /** Takes the entries that a caller may not see out of a page, whoever made it. */
  JsonObject withoutHidden(JsonObject page, Function<JsonObject, String> key, Caller caller) {
    List<?> shown =
        page.list(field).stream()
            .filter(
                listed -> {
                  E entry = listed instanceof JsonObject json ? get(key.apply(json)) : null;
                  return entry == null || settings.shows(caller, entry);
                })
            .toList();
    return shown.size() == page.list(field).size() ? page : page.with(field, shown);
  }

  List<E> entries() {
    List<E> entries = snapshot;
    if (entries == null) {
      synchronized (this) {
        entries = new ArrayList<>(inOrder.values());
        snapshot = entries;
      }
    }
    return entries;
  }

  /** Searches by halves, so that reading all the pages takes time in proportion to their number. */
  private List<E> entriesAfter(long position) {
    List<E> entries = entries();
    int low = 0;
    for (int high = entries.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (entries.get(middle).position <= position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return entries.subList(low, entries.size());
  }

  private void changed() {
    snapshot = null;
    changes.listChanged(topic);
  }

  private long position(String cursor) {
    if (!cursor.matches("\\d{0,18}") || Long.parseLong("0" + cursor) > lastPosition) {
      throw RpcException.invalidParams(
          "This server did not issue the cursor " + Json.describe(cursor));
    }
    return Long.parseLong("0" + cursor);
  }
}
