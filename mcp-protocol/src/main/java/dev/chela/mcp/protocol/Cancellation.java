package dev.chela.mcp.protocol;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.internal.logging.Log;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A signal that a result is no longer wanted. A client cancels a call with one, and a handler can
 * take one as a parameter and pass it on. Safe for any thread.
 */
public final class Cancellation {
  private volatile boolean cancelled;

  @GuardedBy("this")
  private @Nullable List<Runnable> actions;

  /** Makes a signal that has not been given. */
  public Cancellation() {}

  /** Returns whether {@link #cancel} has been called. */
  public boolean isCancelled() {
    return cancelled;
  }

  /** Gives the signal, and runs each registered action on this thread. Later calls do nothing. */
  public void cancel() {
    List<Runnable> due;
    synchronized (this) {
      cancelled = true;
      due = actions;
      actions = null;
    }
    if (due != null) {
      for (Runnable action : due) {
        Log.guard("A cancellation action failed", action);
      }
    }
  }

  /**
   * Runs {@code action} on cancellation, or now if that has happened.
   *
   * @return what withdraws the action
   */
  public Registration onCancel(Runnable action) {
    synchronized (this) {
      if (!cancelled) {
        actions = actions == null ? new ArrayList<>(2) : actions;
        actions.add(action);
        return () -> withdraw(action);
      }
    }
    action.run();
    return () -> {};
  }

  private synchronized void withdraw(Runnable action) {
    if (actions != null) {
      actions.remove(action);
    }
  }
}
