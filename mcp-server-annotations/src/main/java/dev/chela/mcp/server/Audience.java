package dev.chela.mcp.server;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Who wants each change of a burst, found in one pass over the clients and not one per change. */
final class Audience {
  private final Map<String, List<Subscriber>> byChange = new HashMap<>();

  Audience(Set<String> changes, Collection<Subscriber> clients) {
    for (Subscriber client : clients) {
      Set<String> wanted = client.wishes().keySet();
      for (String change : wanted.size() < changes.size() ? wanted : changes) {
        if (wanted.contains(change) && changes.contains(change)) {
          byChange.computeIfAbsent(change, unused -> new ArrayList<>()).add(client);
        }
      }
    }
  }

  List<Subscriber> of(String change) {
    return byChange.getOrDefault(change, List.of());
  }
}
