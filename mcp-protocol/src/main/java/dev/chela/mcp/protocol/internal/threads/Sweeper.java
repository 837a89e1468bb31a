package dev.chela.mcp.protocol.internal.threads;

import dev.chela.mcp.protocol.internal.logging.Log;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Repeats a chore for as long as there is something to look after, and costs nothing otherwise. */
public final class Sweeper {
  private final Duration period;
  private final Runnable chore;
  private final BooleanSupplier isIdle;
  private final AtomicBoolean scheduled = new AtomicBoolean();

  public Sweeper(Duration period, Runnable chore, BooleanSupplier isIdle) {
    this.period = period;
    this.chore = chore;
    this.isIdle = isIdle;
  }

  /** Says that there is something to look after. */
  public void wake() {
    if (!scheduled.get() && scheduled.compareAndSet(false, true)) {
      Threads.schedule(period, this::sweep);
    }
  }

  private void sweep() {
    Log.guard("A periodic chore failed", chore);
    scheduled.set(false);
    if (!isIdle.getAsBoolean()) {
      wake();
    }
  }
}
