package dev.chela.openclaw.registry;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Keeps a catalogue's servers in step with a registry's, disturbing only those that changed. */
public final class CatalogueFeed {
  private final Catalogue catalogue;

  /** What each server in the catalogue was put there with. */
  @GuardedBy("this")
  private final Map<String, Object> applied = new HashMap<>();

  @GuardedBy("this")
  private @Nullable Registry followed;

  /** Takes a catalogue that has no servers of its own. */
  public CatalogueFeed(Catalogue catalogue) {
    this.catalogue = catalogue;
  }

  /** Puts and removes servers. Starts none. */
  public synchronized void follow(Registry registry) {
    if (registry.equals(followed)) {
      return;
    }
    followed = registry;
    Set<String> gone = new HashSet<>(applied.keySet());
    for (SavedServer server : registry.servers()) {
      if (server.isEnabled()) {
        gone.remove(server.name());
        Object state = registry.state(server.name());
        if (!state.equals(applied.put(server.name(), state))) {
          catalogue.put(server.name(), () -> client(server.direct()), server::offers);
        }
      }
    }
    gone.forEach(catalogue::remove);
    applied.keySet().removeAll(gone);
  }

  private static McpClient.Builder client(SavedServer server) {
    McpClient.Builder client = Connections.client(server);
    Lock turn = new ReentrantLock(true);
    return server.takesParallelCalls()
        ? client
        : client.intercept(
            (call, next) -> {
              if (!call.method().equals("tools/call")) {
                return next.proceed(call);
              }
              try {
                turn.lockInterruptibly();
              } catch (InterruptedException e) {
                throw Threads.interrupted("Waiting to call " + call.target());
              }
              try {
                return next.proceed(call);
              } finally {
                turn.unlock();
              }
            });
  }
}
