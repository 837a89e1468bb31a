package dev.chela.mcp.http.internal.serving;

import dev.chela.mcp.protocol.internal.requests.HeldWork;
import dev.chela.mcp.protocol.internal.threads.Sweeper;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** The responses that are not yet complete: ticks them, and waits for them when stopping. */
public final class OpenCalls {
  private static final Duration TICK = Duration.ofMillis(100);

  /** Probing is a system call, so with many streams open each is probed less often. */
  private static final int PROBES_PER_TICK = 200;

  private final Set<HttpCall> calls = ConcurrentHashMap.newKeySet();

  /** Counts sessions' running requests, which stopping waits for even if the client has left. */
  final AtomicInteger detachedWork = new AtomicInteger();

  final HeldWork held = new HeldWork();
  private final Sweeper sweeper = new Sweeper(TICK, this::tick, calls::isEmpty);
  private int ticks;

  void add(HttpCall call) {
    call.owner = this;
    calls.add(call);
    sweeper.wake();
  }

  void remove(HttpCall call) {
    calls.remove(call);
  }

  /** Waits for responses and work to finish, and breaks off what is left after the grace period. */
  void drain(Duration grace) {
    long start = System.nanoTime();
    while ((!calls.isEmpty() || detachedWork.get() > 0 || !held.isEmpty())
        && System.nanoTime() - start < Threads.nanos(grace)
        && !Thread.currentThread().isInterrupted()) {
      // Repeat this, since a request that has just arrived may not have had its watcher yet.
      for (HttpCall call : calls) {
        HttpCall.Watcher watcher = call.watcher;
        if (watcher != null) {
          watcher.stopping();
        }
      }
      LockSupport.parkNanos(5_000_000);
    }
    calls.forEach(HttpCall::abort);
    held.abandon();
  }

  private void tick() {
    int stride = 1 + calls.size() / PROBES_PER_TICK;
    int turn = ticks++ & Integer.MAX_VALUE;
    long now = System.nanoTime();
    for (HttpCall call : calls) {
      HttpCall.Watcher watcher = call.watcher;
      Access access = call.access;
      if (watcher != null && access != null) {
        access.tick();
        if (access.hasLapsed()) {
          call.onLapse.run();
        }
      }
      if (watcher != null && Math.floorMod(call.hashCode(), stride) == turn % stride) {
        call.probe();
        watcher.tick(now);
      }
    }
  }
}
