package dev.chela.mcp.protocol.internal;

import dev.chela.mcp.protocol.Registration;

/** A clock for timeouts, which stands still for as long as anyone has paused it. */
final class PausableClock {
  private int pauses;
  private long pausedAt;
  private long nanosPaused;
  private volatile boolean everPaused;

  long nanos() {
    if (!everPaused) {
      return System.nanoTime();
    }
    synchronized (this) {
      return (pauses > 0 ? pausedAt : System.nanoTime()) - nanosPaused;
    }
  }

  /** Returns what ends the pause, to be closed once. */
  synchronized Registration pause() {
    everPaused = true;
    if (pauses++ == 0) {
      pausedAt = System.nanoTime();
    }
    return this::resume;
  }

  private synchronized void resume() {
    if (--pauses == 0) {
      nanosPaused += System.nanoTime() - pausedAt;
    }
  }
}
