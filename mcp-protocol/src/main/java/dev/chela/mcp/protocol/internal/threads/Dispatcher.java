package dev.chela.mcp.protocol.internal.threads;

import dev.chela.mcp.protocol.internal.logging.Log;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs quick work on the thread that fetched it, because a hand-off costs more than a quick call.
 *
 * <p>That is safe because of a watchdog. When it sees one piece of work run for a millisecond, it
 * starts a new thread to fetch what follows, and leaves the old one to finish. Work of that kind
 * goes to workers until it has proved quick again. With nothing to do, the watchdog sleeps.
 */
public final class Dispatcher {
  private static final String THREAD_NAME = "chela-dispatcher";
  private static final long TICK_NANOS = 1_000_000;

  /** Where work comes from. One thread at a time calls it, though not always the same. */
  public interface Source {
    /** Waits for the next piece of work, and returns null at the end. */
    @Nullable Runnable next();
  }

  private final Source source;
  private final Thread watchdog = new Thread(new Watchdog(), "chela-watchdog");

  /** Odd while work runs in line. Whoever moves it on from odd does the fetching. */
  private final AtomicLong turn = new AtomicLong();

  private @Nullable LatencyTracker runningLatency;
  private volatile @Nullable Thread fetcher;
  private volatile boolean asleep;
  private volatile boolean ended;

  public Dispatcher(Source source) {
    this.source = source;
  }

  /** Starts fetching, on threads that end when the source does. */
  public void start() {
    watchdog.setDaemon(true);
    watchdog.start();
    Threads.start(THREAD_NAME, new Fetcher());
  }

  /** Returns whether some dispatcher started this thread. */
  public static boolean isDispatching() {
    return THREAD_NAME.equals(Thread.currentThread().getName());
  }

  /** Returns whether this thread is fetching, so that the source will be called again soon. */
  public boolean isCurrentThread() {
    return fetcher == Thread.currentThread();
  }

  /** Returns false if the work took so long that another thread has taken over. */
  private boolean dispatch(Runnable work) {
    if (!(work instanceof LatencyTracker.Tracked tracked)) {
      Threads.execute(work);
      return true;
    }
    LatencyTracker latency = tracked.latency();
    if (latency != null && !latency.isQuick()) {
      Threads.execute(() -> runTimed(work, latency));
      return true;
    }
    runningLatency = latency;
    long mine = turn.incrementAndGet();
    if (asleep) {
      asleep = false;
      LockSupport.unpark(watchdog);
    }
    runTimed(work, latency);
    return turn.compareAndSet(mine, mine + 1);
  }

  private static void runTimed(Runnable work, @Nullable LatencyTracker latency) {
    long start = System.nanoTime();
    Log.guard("A request failed outside its handler", work);
    if (latency != null) {
      latency.took(System.nanoTime() - start);
    }
  }

  private final class Fetcher implements Runnable {
    @Override
    public void run() {
      fetcher = Thread.currentThread();
      for (Runnable work; (work = source.next()) != null; ) {
        if (!dispatch(work)) {
          return;
        }
      }
      fetcher = null;
      ended = true;
      LockSupport.unpark(watchdog);
    }
  }

  private final class Watchdog implements Runnable {
    @Override
    public void run() {
      while (!ended) {
        long seen = turn.get();
        long start = System.nanoTime();
        LockSupport.parkNanos(TICK_NANOS);
        if (turn.get() != seen || System.nanoTime() - start < TICK_NANOS) {
          continue;
        }
        if (seen % 2 == 0) {
          sleep(seen);
        } else if (turn.compareAndSet(seen, seen + 1)) {
          takeOver();
        }
      }
    }

    private void sleep(long seen) {
      asleep = true;
      while (turn.get() == seen && !ended) {
        LockSupport.park();
      }
      asleep = false;
    }

    private void takeOver() {
      fetcher = null;
      if (runningLatency != null) {
        runningLatency.stalled();
      }
      Threads.start(THREAD_NAME, new Fetcher());
    }
  }
}
