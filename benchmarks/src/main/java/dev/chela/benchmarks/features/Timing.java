package dev.chela.benchmarks.features;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntSupplier;
import java.util.stream.LongStream;

/** Times one call after another. */
final class Timing {
  private static final long WARM_UP_NANOS = 1_200_000_000;
  private static final long MEASURED_NANOS = 400_000_000;

  private Timing() {}

  /** Returns the median time of a warm use in microseconds, as a table's cell. */
  static String median(IntSupplier use, int expected) {
    var unused = times(use, expected, WARM_UP_NANOS);
    long[] times = times(use, expected, MEASURED_NANOS);
    Arrays.sort(times);
    return String.format(Locale.ROOT, "%,.0f", times[times.length / 2] / 1e3);
  }

  /** Returns the nanoseconds of one use. */
  static long once(IntSupplier use, int expected) {
    long start = System.nanoTime();
    int answer = use.getAsInt();
    if (answer != expected) {
      throw new IllegalStateException("Expected " + expected + " but got " + answer);
    }
    return System.nanoTime() - start;
  }

  private static long[] times(IntSupplier use, int expected, long nanos) {
    long end = System.nanoTime() + nanos;
    return LongStream.generate(() -> once(use, expected))
        .takeWhile(time -> System.nanoTime() < end)
        .toArray();
  }
}
