package dev.chela.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.chela.mcp.protocol.Revision;
import dev.chela.testing.Checkout;
import dev.chela.testing.Listening;
import dev.chela.testing.Program;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Holds a server with a small heap to what it had before its clients and children misbehaved. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "Sockets are counted in /proc")
class SoakIT {
  private static final Duration SOAK = Duration.ofSeconds(Long.getLong("soak.seconds", 15));
  private static final Duration WARM_UP = Duration.ofSeconds(3);

  /** Pools keep an idle thread for a minute or two, which only a long run waits out. */
  private static final boolean AWAITS_POOLS = SOAK.toMinutes() >= 2;

  private static final Duration REST = Duration.ofSeconds(AWAITS_POOLS ? 130 : 3);

  /** Room for code that is first linked after the warm-up, and for tables that have grown. */
  private static final int SPARE_KIB = 512;

  private static final int SPARE_OBJECTS = 20;
  private static final int STREAMS = 10_000;
  private static final List<Revision> ERAS = List.of(Revision.V2025_11_25, Revision.V2026_07_28);

  @TempDir Path home;

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS)
  void faultsLeaveNothingBehind() throws Exception {
    try (Listening subject = start("-Xmx128m", 2)) {
      misbehave(subject.url(), WARM_UP);
      // The first census loads what taking one needs.
      census(subject);
      Thread.sleep(REST.toMillis());
      Census before = census(subject);

      Map<Fault, Integer> faults = misbehave(subject.url(), SOAK);
      Census loaded = census(subject);
      long end = System.nanoTime();
      Census after = awaitCensus(subject, now -> isWithin(now, before));

      System.out.printf(
          "%s in %d s%nAfter warm-up: %s%nAt the last fault: %s%n%d s later: %s%n",
          faults, SOAK.toSeconds(), before, loaded, since(end).toSeconds(), after);
      tell(subject, "histogram");
      subject.await("^Total ");
      assertThat(after)
          .as(() -> String.join("\n", subject.output()))
          .matches(now -> isWithin(now, before), "no more than " + before);
      assertThat(after.processes()).isZero();
      assertThat(loaded.directKib())
          .as("No thread keeps a copy of a large reply")
          .isLessThan(24 << 10);
      assertThat(subject.output()).noneMatch(line -> line.matches("\\s+at .*"));
    }
  }

  @Test
  void tenThousandStreamsFitInTheHeapAndEachHearsOfAChange() throws Exception {
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    assertThat(system.getMaxFileDescriptorCount())
        .as("The limit on open files; raise it with ulimit -n")
        .isGreaterThan(STREAMS + 1000);
    List<Visitor> visitors = Collections.synchronizedList(new ArrayList<>());
    ExecutorService threads = Executors.newFixedThreadPool(32);
    try (Listening subject = start("-Xmx256m", 3600)) {
      Census empty = census(subject);
      List<Callable<Void>> arrivals = new ArrayList<>();
      for (int i = 0; i < STREAMS; i++) {
        Revision revision = ERAS.get(i % 2);
        arrivals.add(
            () -> {
              Visitor visitor = Visitor.arrive(subject.url(), revision);
              visitors.add(visitor);
              visitor.listen();
              return null;
            });
      }
      for (Future<Void> arrival : threads.invokeAll(arrivals)) {
        arrival.get();
      }
      tell(subject, "change");
      for (Visitor visitor : visitors) {
        visitor.readThrough("notifications/tools/list_changed");
      }

      Census full = census(subject);
      System.out.printf("With no streams: %s%nWith all: %s%n", empty, full);
      assertThat(full.sockets() - empty.sockets()).isEqualTo(STREAMS);
      assertThat(full.threads()).as("A stream holds no thread").isLessThan(STREAMS / 20);
    } finally {
      threads.shutdownNow();
      for (Visitor visitor : visitors) {
        visitor.close();
      }
    }
  }

  private static boolean isWithin(Census now, Census before) {
    return (!AWAITS_POOLS || now.threads() <= before.threads())
        && now.busyThreads() <= before.busyThreads()
        && now.sockets() <= before.sockets()
        && now.pipes() <= before.pipes()
        && now.processes() <= before.processes()
        && now.objects() <= before.objects() + SPARE_OBJECTS
        && now.heapKib() <= before.heapKib() + SPARE_KIB;
  }

  /** Commits all faults side by side, and returns how often. */
  private static Map<Fault, Integer> misbehave(URI url, Duration time) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      Map<Fault, Future<Integer>> running = new EnumMap<>(Fault.class);
      for (Fault fault : Fault.values()) {
        running.put(fault, threads.submit(() -> repeat(fault, url, time)));
      }
      Map<Fault, Integer> counts = new EnumMap<>(Fault.class);
      for (Fault fault : Fault.values()) {
        counts.put(fault, running.get(fault).get());
      }
      return counts;
    } finally {
      threads.shutdownNow();
    }
  }

  private static int repeat(Fault fault, URI url, Duration time) throws Exception {
    List<Revision> eras = ERAS.stream().filter(fault::existsIn).toList();
    long start = System.nanoTime();
    int count = 0;
    while (count < eras.size() || since(start).compareTo(time) < 0) {
      long began = System.nanoTime();
      try (Visitor visitor = Visitor.arrive(url, eras.get(count++ % eras.size()))) {
        fault.commit(visitor);
      }
      Thread.sleep(Math.max(0, fault.periodMillis - since(began).toMillis()));
    }
    return count;
  }

  private Listening start(String heap, int patienceSeconds) {
    return Listening.start(
        Program.isolated(home, Checkout.java(Subject.class, heap, "-XX:+ExitOnOutOfMemoryError"))
            .with(String.valueOf(patienceSeconds)));
  }

  /** Returns the first census that is good, or the last if none is in time. */
  private static Census awaitCensus(Listening subject, Predicate<Census> isGood) throws Exception {
    long start = System.nanoTime();
    Census now;
    do {
      Thread.sleep(500);
      now = census(subject);
    } while (!isGood.test(now) && since(start).compareTo(REST.multipliedBy(2).plusSeconds(20)) < 0);
    return now;
  }

  private static Census census(Listening subject) throws IOException {
    tell(subject, "census");
    return Census.parse(subject.await("^Census.*").group());
  }

  private static void tell(Listening subject, String command) throws IOException {
    subject.process().getOutputStream().write((command + "\n").getBytes(UTF_8));
    subject.process().getOutputStream().flush();
  }

  private static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }
}
