package dev.chela.mcp.server;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Who wants each change of a burst, found in one pass over the clients and not one per change. */
final class Audience<T> {
  private final Map<String, List<T>> byChange = new HashMap<>();

  Audience(Set<String> changes, Collection<T> clients, Function<T, Set<String>> wishes) {
    for (T client : clients) {
      Set<String> wanted = wishes.apply(client);
      for (String change : wanted.size() < changes.size() ? wanted : changes) {
        if (wanted.contains(change) && changes.contains(change)) {
          byChange.computeIfAbsent(change, unused -> new ArrayList<>()).add(client);
        }
      }
    }
  }

  List<T> of(String change) {
    return byChange.getOrDefault(change, List.of());
  }
}
