package dev.chela.mcp.protocol.internal.requests;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Registration;
import org.jspecify.annotations.Nullable;

/** A clock for timeouts, which stands still for as long as anyone has paused it. */
public final class PausableClock {
  private final @Nullable PausableClock source;

  @GuardedBy("this")
  private int pauses;

  @GuardedBy("this")
  private long pausedAt;

  @GuardedBy("this")
  private long nanosPaused;

  private volatile boolean everPaused;

  PausableClock(@Nullable PausableClock source) {
    this.source = source;
  }

  /** Returns the time, which starts out as {@link System#nanoTime}. */
  public long nanos() {
    if (!everPaused) {
      return sourceNanos();
    }
    synchronized (this) {
      return (pauses > 0 ? pausedAt : sourceNanos()) - nanosPaused;
    }
  }

  /** Returns what ends the pause, to be closed once. */
  public synchronized Registration pause() {
    everPaused = true;
    if (pauses++ == 0) {
      pausedAt = sourceNanos();
    }
    return this::resume;
  }

  private synchronized void resume() {
    if (--pauses == 0) {
      nanosPaused += sourceNanos() - pausedAt;
    }
  }

  private long sourceNanos() {
    return source == null ? System.nanoTime() : source.nanos();
  }
}
