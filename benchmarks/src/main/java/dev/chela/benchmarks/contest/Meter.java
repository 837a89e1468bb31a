package dev.chela.benchmarks.contest;

import java.util.Arrays;

/** Collects one turn: how long its calls took, and the contestant's CPU time. */
final class Meter {
  private final Child child;
  private final long cpuBefore;
  private final long start;
  private final long end;
  private long[] nanos = new long[1024];
  private int count;

  Meter(Child child, double seconds) {
    this.child = child;
    cpuBefore = child.cpuNanos();
    start = System.nanoTime();
    end = start + (long) (seconds * 1e9);
  }

  void add(long duration) {
    if (count == nanos.length) {
      nanos = Arrays.copyOf(nanos, count * 2);
    }
    nanos[count++] = duration;
  }

  boolean isRunning() {
    return System.nanoTime() < end;
  }

  Figures throughput() {
    return throughput(count);
  }

  Figures throughput(int calls) {
    return new Figures()
        .with("calls/s", calls * 1e9 / (System.nanoTime() - start))
        .with("CPU µs a call", cpuMicros(calls));
  }

  Figures latency() {
    Arrays.sort(nanos, 0, count);
    return new Figures()
        .with("p50 µs", nanos[count / 2] / 1e3)
        .with("CPU µs a call", cpuMicros(count));
  }

  private double cpuMicros(int calls) {
    return (child.cpuNanos() - cpuBefore) / 1e3 / calls;
  }
}
