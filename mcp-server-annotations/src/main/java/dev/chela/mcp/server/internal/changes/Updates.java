package dev.chela.mcp.server.internal.changes;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.server.internal.calls.Settings;
import dev.chela.mcp.server.internal.offerings.Offerings;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells a resource's subscribers that it has changed, as long as they may still read it. */
final class Updates {
  private final Settings settings;
  private final Offerings offerings;
  private final Changes.Server server;

  /** For each resource that is being read for its subscribers, those that are yet to be told. */
  @GuardedBy("waiting")
  private final Map<String, Set<Subscriber>> waiting = new HashMap<>();

  Updates(Settings settings, Offerings offerings, Changes.Server server) {
    this.settings = settings;
    this.offerings = offerings;
    this.server = server;
  }

  void announce(String change, Subscriber subscriber) {
    if (subscriber.sender.caller().name().isEmpty()) {
      tell(change, subscriber);
      return;
    }
    // A named caller can lose its access, which only the handler knows, and the handler may block.
    synchronized (waiting) {
      Set<Subscriber> others = waiting.get(change);
      if (others != null) {
        others.add(subscriber);
        return;
      }
      waiting.put(change, new LinkedHashSet<>(List.of(subscriber)));
    }
    settings.continueWith(() -> checkAndTell(change));
  }

  private void checkAndTell(String change) {
    for (Set<Subscriber> due = take(change); !due.isEmpty(); due = take(change)) {
      Map<Object, Boolean> readable = new HashMap<>();
      for (Subscriber subscriber : due) {
        String failure = "Cannot tell " + subscriber.sender.caller() + " of a change";
        Log.guard(failure, () -> checkAndTell(change, subscriber, readable));
      }
    }
  }

  private void checkAndTell(String change, Subscriber subscriber, Map<Object, Boolean> readable) {
    Object identity = TrialRead.identity(subscriber.sender);
    if (readable.computeIfAbsent(identity, unused -> reads(change, subscriber))) {
      subscriber.refused.remove(change);
      tell(change, subscriber);
    } else if (subscriber.refused.add(change)) {
      // The first refusal is announced too, because the resource may have been deleted.
      tell(change, subscriber);
    }
  }

  private Set<Subscriber> take(String change) {
    synchronized (waiting) {
      Set<Subscriber> due = waiting.getOrDefault(change, Set.of());
      if (due.isEmpty()) {
        waiting.remove(change);
      } else {
        waiting.put(change, new LinkedHashSet<>());
      }
      return due;
    }
  }

  private boolean reads(String change, Subscriber subscriber) {
    List<String> uris = subscriber.wishes().getOrDefault(change, List.of());
    TrialRead read = new TrialRead(subscriber.sender);
    return !uris.isEmpty()
        && read.refusal(server, offerings, uris.get(0), subscriber.meta()) == null;
  }

  private void tell(String change, Subscriber subscriber) {
    for (String uri : subscriber.wishes().getOrDefault(change, List.of())) {
      // A filter that throws must not keep the other subscribers from being told.
      Log.guard(
          "The filter failed",
          () -> {
            if (!offerings.hidesAnything() || offerings.canRead(uri, subscriber.sender.caller())) {
              subscriber.send("notifications/resources/updated", JsonObject.of("uri", uri));
            }
          });
    }
  }
}
