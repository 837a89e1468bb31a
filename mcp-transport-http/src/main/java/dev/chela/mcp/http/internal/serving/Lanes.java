package dev.chela.mcp.http.internal.serving;

import dev.chela.mcp.protocol.internal.threads.Dispatcher;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs work off the container's threads. Each lane is a queue with a {@link Dispatcher}, so a burst
 * of quick calls costs one wake-up, and one that blocks holds up nothing.
 */
public final class Lanes {
  private final Lane[] lanes =
      new Lane[Math.max(1, Runtime.getRuntime().availableProcessors() / 2)];

  Lanes() {
    Arrays.setAll(lanes, unused -> new Lane());
  }

  void submit(Runnable work) {
    for (Lane lane : lanes) {
      // Work that a lane submits stays on that lane, which saves waking another thread.
      if (lanes.length == 1 || lane.dispatcher.isCurrentThread()) {
        lane.submit(work);
        return;
      }
    }
    lanes[ThreadLocalRandom.current().nextInt(lanes.length)].submit(work);
  }

  void close() {
    for (Lane lane : lanes) {
      lane.closed = true;
      LockSupport.unpark(lane.sleeper);
    }
  }

  private static final class Lane implements Dispatcher.Source {
    final Dispatcher dispatcher = new Dispatcher(this);
    volatile @Nullable Thread sleeper;
    volatile boolean closed;
    private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean started = new AtomicBoolean();

    void submit(Runnable work) {
      queue.add(work);
      if (closed) {
        for (Runnable late; (late = queue.poll()) != null; ) {
          Threads.execute(late);
        }
      } else if (!started.get() && started.compareAndSet(false, true)) {
        dispatcher.start();
      } else {
        LockSupport.unpark(sleeper);
      }
    }

    @Override
    public @Nullable Runnable next() {
      Runnable work = queue.poll();
      while (work == null) {
        sleeper = Thread.currentThread();
        boolean wasClosed = closed;
        work = queue.poll();
        if (work == null && wasClosed) {
          return null;
        } else if (work == null) {
          LockSupport.park();
        }
        sleeper = null;
      }
      return work;
    }
  }
}
