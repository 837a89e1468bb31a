package dev.chela.mcp.client;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.JsonObject;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps one connection's lists for as long as the server says that they are fresh. */
final class ListCache {
  /** One list of each kind is kept. It may be private to whoever asked for it. */
  private record Cached(Collection<JsonObject> entries, Object asker, long expires) {}

  @GuardedBy("this")
  private final Map<Listing, Cached> lists = new EnumMap<>(Listing.class);

  @GuardedBy("this")
  private int changes;

  private volatile @Nullable OutputSchemas outputSchemas;

  @GuardedBy("this")
  private @Nullable Set<String> taskOnlyTools;

  synchronized @Nullable Collection<JsonObject> get(Listing listing, Object asker, long now) {
    Cached cached = lists.get(listing);
    return cached != null && cached.expires - now > 0 && cached.asker.equals(asker)
        ? cached.entries
        : null;
  }

  /** Returns what {@link #put} takes to tell whether a change came during the fetch. */
  synchronized int version() {
    return changes;
  }

  synchronized void put(
      Listing listing, Object asker, Collection<JsonObject> entries, long expires, int version) {
    if (version == changes) {
      lists.put(listing, new Cached(entries, asker, expires));
    }
  }

  /** Returns null until the tools have been listed, and again when they have changed. */
  synchronized @Nullable Set<String> taskOnlyTools() {
    return taskOnlyTools;
  }

  synchronized void putTaskOnlyTools(Set<String> names, int version) {
    taskOnlyTools = version == changes ? names : null;
  }

  /** Returns null until the tools have been listed, and again when they have changed. */
  @Nullable OutputSchemas outputSchemas() {
    return outputSchemas;
  }

  synchronized void putOutputSchemas(Collection<JsonObject> tools, Object asker, int version) {
    if (version == changes) {
      outputSchemas = new OutputSchemas(tools, asker, outputSchemas);
    }
  }

  /** Takes the method of a notification that a list has changed. */
  synchronized void changed(String notification) {
    if (notification.equals("notifications/tools/list_changed")) {
      outputSchemas = null;
    }
    clear();
  }

  synchronized void clear() {
    taskOnlyTools = null;
    changes++;
    lists.clear();
  }
}
