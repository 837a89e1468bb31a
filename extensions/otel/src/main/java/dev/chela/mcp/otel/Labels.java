package dev.chela.mcp.otel;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The values of one metric attribute. Peers choose them, and each makes a series, so they are
 * bounded.
 */
final class Labels {
  static final String OTHER = "_OTHER";

  private final Set<String> known = ConcurrentHashMap.newKeySet();
  private final int limit;

  Labels(int limit, String... standard) {
    this.limit = limit;
    known.addAll(Set.of(standard));
  }

  /**
   * Returns {@code value} if it has a series, or deserves one and there is room; else {@link
   * #OTHER}.
   */
  String of(String value, boolean deserving) {
    return known.contains(value) || (deserving && admit(value)) ? value : OTHER;
  }

  private synchronized boolean admit(String value) {
    if (known.size() < limit) {
      known.add(value);
    }
    return known.contains(value);
  }
}
