package dev.chela.mcp.protocol.internal.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DispatcherTest {
  private record Job(LatencyTracker latency, Runnable body) implements LatencyTracker.Tracked {
    @Override
    public void run() {
      body.run();
    }
  }

  @Property(seed = "1", tries = 20)
  void everyJobRunsOnceHoweverManyBlock(@ForAll List<Byte> kinds) throws InterruptedException {
    LatencyTracker[] paces = {new LatencyTracker(), new LatencyTracker(), null};
    CountDownLatch allStarted = new CountDownLatch(kinds.size());
    Semaphore finished = new Semaphore(0);
    Iterator<Byte> remaining = kinds.iterator();

    new Dispatcher(
            () -> {
              if (!remaining.hasNext()) {
                return null;
              }
              int kind = remaining.next() & 0xff;
              return new Job(
                  paces[kind % 3],
                  () -> {
                    allStarted.countDown();
                    while (kind % 4 == 0 && allStarted.getCount() > 0) {
                      LockSupport.parkNanos(500_000);
                    }
                    finished.release();
                  });
            })
        .start();

    assertThat(finished.tryAcquire(kinds.size(), 20, TimeUnit.SECONDS)).isTrue();
    assertThat(finished.availablePermits()).isZero();
  }
}
