package dev.chela.mcp.client;

import dev.chela.mcp.protocol.JsonObject;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps one link's lists for as long as the server says that they are fresh. */
final class ListCache {
  /** One list of each kind is kept. It may be private to the headers that it was fetched with. */
  private record Cached(
      Collection<JsonObject> entries, Map<String, String> headers, long expires) {}

  private final Map<Listing, Cached> lists = new EnumMap<>(Listing.class);
  private int changes;

  synchronized @Nullable Collection<JsonObject> get(Listing listing, CallOptions options) {
    Cached cached = lists.get(listing);
    return cached != null
            && cached.expires - System.nanoTime() > 0
            && cached.headers.equals(options.headers)
        ? cached.entries
        : null;
  }

  /** Returns what {@link #put} takes to tell whether a change came during the fetch. */
  synchronized int version() {
    return changes;
  }

  synchronized void put(
      Listing listing,
      CallOptions options,
      Collection<JsonObject> entries,
      long expires,
      int version) {
    if (version == changes && expires - System.nanoTime() > 0) {
      lists.put(listing, new Cached(entries, options.headers, expires));
    }
  }

  synchronized void clear() {
    changes++;
    lists.clear();
  }
}
