package dev.chela.mcp.client.internal;

import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs listeners one at a time and in order, never on the thread that reads from the server. */
public final class Callbacks {
  /** Only log messages can pile up like this, and then the oldest are dropped. */
  private static final int MAX_DUE = 100_000;

  private final Set<Runnable> due = new LinkedHashSet<>();
  private boolean running;

  /** Runs a listener soon. One that is already waiting runs once for both reasons. */
  public synchronized void runOnce(Runnable listener) {
    if (due.size() == MAX_DUE) {
      due.remove(due.iterator().next());
    }
    due.add(listener);
    if (!running) {
      running = true;
      Threads.execute(this::runAll);
    }
  }

  private void runAll() {
    for (Runnable listener; (listener = take()) != null; ) {
      Log.guard("A listener failed", listener);
    }
  }

  private synchronized @Nullable Runnable take() {
    running = !due.isEmpty();
    if (!running) {
      return null;
    }
    Runnable first = due.iterator().next();
    due.remove(first);
    return first;
  }
}
