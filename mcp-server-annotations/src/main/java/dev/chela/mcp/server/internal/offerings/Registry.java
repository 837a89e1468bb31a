package dev.chela.mcp.server.internal.offerings;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.calls.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The entries of one list, in the order they were added. */
public final class Registry<E extends Entry> {
  private final String noun;
  private final String field;
  private final Settings settings;
  private final Map<String, E> byKey = new ConcurrentHashMap<>();

  @GuardedBy("this")
  private final Map<String, E> inOrder = new LinkedHashMap<>();

  /** The position of the newest entry, or 0 if there has never been one. */
  private final AtomicLong lastPosition = new AtomicLong();

  private volatile @Nullable List<E> snapshot;

  Registry(String noun, String field, Settings settings) {
    this.settings = settings;
    this.noun = noun;
    this.field = field;
  }

  synchronized void put(E entry) {
    E replaced = inOrder.put(entry.key, entry);
    entry.position = replaced == null ? lastPosition.incrementAndGet() : replaced.position;
    byKey.put(entry.key, entry);
    snapshot = null;
  }

  public synchronized boolean remove(String key) {
    if (inOrder.remove(key) == null) {
      return false;
    }
    byKey.remove(key);
    snapshot = null;
    return true;
  }

  boolean wasEverUsed() {
    return lastPosition.get() > 0;
  }

  @Nullable E get(String key) {
    return byKey.get(key);
  }

  /** Returns the error for a key that is absent or hidden. It suggests nothing that is hidden. */
  RpcException unknown(String key, Caller caller) {
    List<String> visible =
        entries().stream()
            .filter(entry -> entry.isVisibleTo(caller))
            .map(entry -> entry.key)
            .toList();
    return RpcException.invalidParams(
        "Unknown " + noun + ": " + Json.describe(key) + "." + Spelling.suggestion(key, visible));
  }

  /** Answers a list request. */
  public JsonObject page(Call call) {
    JsonObject params = call.params();
    long after = params.get("cursor") == null ? 0 : position(Params.string(params, "cursor"));
    List<JsonObject> page = new ArrayList<>();
    String nextCursor = null;
    for (E entry : entriesAfter(after)) {
      if (!entry.isVisibleTo(call.caller())) {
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
                  return entry == null || entry.isVisibleTo(caller);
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

  /** A binary search: with a linear one, reading all the pages would take quadratic time. */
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

  private long position(String cursor) {
    if (!cursor.matches("\\d{0,18}") || Long.parseLong("0" + cursor) > lastPosition.get()) {
      throw RpcException.invalidParams(
          "This server did not issue the cursor " + Json.describe(cursor));
    }
    return Long.parseLong("0" + cursor);
  }
}
