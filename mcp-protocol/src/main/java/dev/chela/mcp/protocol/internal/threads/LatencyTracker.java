package dev.chela.mcp.protocol.internal.threads;

import org.jspecify.annotations.Nullable;

/**
 * Remembers whether one handler's calls have lately been quick. Updates race, harmlessly: a wrong
 * guess costs one hand-off or one pause of the {@link Dispatcher}.
 */
public final class LatencyTracker {
  /** Above this, running calls side by side gains more than the hand-off costs. */
  private static final long QUICK_NANOS = 100_000;

  /** How many quick calls make up for a slow one. */
  private static final int PENALTY = 8;

  private static final int SLOW = 3 * PENALTY;

  private int debt;

  /** Work that is quick or slow like earlier work of its kind. */
  public interface Tracked extends Runnable {
    /** Returns the record of its kind, or null if it must stay on the dispatching thread. */
    @Nullable LatencyTracker latency();
  }

  boolean isQuick() {
    return debt < SLOW;
  }

  void took(long nanos) {
    if (nanos > QUICK_NANOS) {
      debt = Math.min(debt + PENALTY, 2 * SLOW);
    } else if (debt > 0) {
      debt--;
    }
  }

  void stalled() {
    debt = Math.max(debt, SLOW);
  }
}
