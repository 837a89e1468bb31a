package dev.chela.mcp.client.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.internal.logging.Log;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Runs listeners one at a time and in order, never on the thread that reads from the server. */
public final class Callbacks {
  /** Only log messages can pile up like this, and then the oldest are dropped. */
  private static final int MAX_DUE = 100_000;

  private final Executor executor;

  @GuardedBy("this")
  private final Set<Runnable> due = new LinkedHashSet<>();

  private final AtomicBoolean running = new AtomicBoolean();

  public Callbacks(Executor executor) {
    this.executor = executor;
  }

  /** Runs a listener soon. If it is already queued, it still runs only once. */
  public void runOnce(Runnable listener) {
    synchronized (this) {
      if (due.size() == MAX_DUE) {
        due.remove(due.iterator().next());
      }
      due.add(listener);
    }
    try {
      if (!running.getAndSet(true)) {
        executor.execute(this::runAll);
      }
    } catch (RejectedExecutionException e) {
      running.set(false);
      Log.warn("The executor rejected a listener, which will run with the next one: " + e);
    }
  }

  private void runAll() {
    for (Runnable listener; (listener = take()) != null; ) {
      Log.guard("A listener failed", listener);
    }
  }

  private synchronized @Nullable Runnable take() {
    if (due.isEmpty()) {
      running.set(false);
      return null;
    }
    Runnable first = due.iterator().next();
    due.remove(first);
    return first;
  }
}
