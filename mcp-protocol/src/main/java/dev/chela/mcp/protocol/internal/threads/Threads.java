package dev.chela.mcp.protocol.internal.threads;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that all servers and clients share. They are daemons, and end when idle. */
public final class Threads {
  /** Runs work as {@link #execute} does. It is a class because a lambda would slow the start. */
  public static final Executor SHARED =
      new Executor() {
        @Override
        public void execute(Runnable work) {
          Threads.execute(work);
        }
      };

  private Threads() {}

  /** Runs work that may block, at once, on a thread of its own. */
  public static void execute(Runnable work) {
    Workers.POOL.execute(work);
  }

  /** Starts a named thread, for a loop that lasts. */
  public static Thread start(String name, Runnable loop) {
    Thread thread = daemon(name, loop);
    thread.start();
    return thread;
  }

  /** Runs work that may block after a delay, and returns what calls that off. */
  public static Runnable schedule(Duration delay, Runnable work) {
    Future<?> timer = Timer.QUEUE.schedule(() -> execute(work), nanos(delay), TimeUnit.NANOSECONDS);
    return () -> timer.cancel(false);
  }

  /**
   * Converts a duration, cutting one that means "forever" to what deadlines can be computed with.
   */
  public static long nanos(Duration duration) {
    return Math.min(TimeUnit.NANOSECONDS.convert(duration), Long.MAX_VALUE / 4);
  }

  public static Duration requirePositive(String setting, Duration duration) {
    if (duration.isZero() || duration.isNegative()) {
      throw new IllegalArgumentException(setting + " must be positive, but was " + duration);
    }
    return duration;
  }

  /** Returns a duration as people write it, such as "250 ms" or "60 s". */
  public static String describe(Duration duration) {
    return duration.toMillisPart() == 0 ? duration.toSeconds() + " s" : duration.toMillis() + " ms";
  }

  /** Keeps the interrupt, and returns what a blocking call throws when its thread gets one. */
  public static CancellationException interrupted(String what) {
    Thread.currentThread().interrupt();
    return new CancellationException(what + " was interrupted");
  }

  private static Thread daemon(String name, Runnable work) {
    // A shared thread must not inherit one caller's thread-local values.
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    return thread;
  }

  private static final class Workers {
    /** Virtual threads are not preempted: a few busy handlers would stop every other call. */
    static final Executor POOL =
        Executors.newCachedThreadPool(work -> daemon("chela-worker", work));
  }

  private static final class Timer {
    static final ScheduledThreadPoolExecutor QUEUE =
        new ScheduledThreadPoolExecutor(1, work -> daemon("chela-timer", work));

    static {
      QUEUE.setRemoveOnCancelPolicy(true);
      QUEUE.setKeepAliveTime(10, TimeUnit.SECONDS);
      QUEUE.allowCoreThreadTimeOut(true);
    }
  }
}
