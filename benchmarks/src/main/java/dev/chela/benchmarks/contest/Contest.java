package dev.chela.benchmarks.contest;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Runs MCP servers and clients against each other, and checks every reply. Linux only. */
public final class Contest {
  private static final int ROUNDS = 7;
  private static final double ROUND_SECONDS = 0.8;

  private Contest() {}

  /**
   * Takes the script that starts contestants, a folder for logs, and the names of contestants and
   * workloads.
   */
  public static void main(String[] args) throws IOException {
    Path logs = Files.createDirectories(Path.of(args[1]));
    List<String> names = List.of(args).subList(2, args.length);
    List<String> known =
        Stream.concat(
                Contestant.NAMES.stream(), Stream.of(Workload.values()).map(Workload::toString))
            .toList();
    if (!known.containsAll(names)) {
      System.err.println("The contestants are " + Contestant.NAMES);
      System.err.println("The workloads are " + List.of(Workload.values()));
      System.exit(2);
    }
    List<Contestant> all =
        chosen(Contestant.NAMES, names).stream()
            .map(name -> new Contestant(name, args[0], logs))
            .toList();
    List<Workload> workloads = chosen(List.of(Workload.values()), names);
    Child.startWatchdog();
    workloads.forEach(workload -> run(workload, all));
    all.forEach(Contestant::stop);
    System.out.println(new Report(workloads, all));
    System.exit(all.stream().anyMatch(each -> each.isChela() && !each.failures.isEmpty()) ? 1 : 0);
  }

  private static <T> List<T> chosen(List<T> all, List<String> names) {
    List<T> named = new ArrayList<>(all);
    named.removeIf(each -> !names.contains(each.toString()));
    return named.isEmpty() ? all : named;
  }

  /** Warms every contestant, then gives each one turn a round, changing who goes first. */
  private static void run(Workload workload, List<Contestant> all) {
    System.err.printf(
        Locale.ROOT,
        "%s (load average %.1f)%n",
        workload,
        ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
    all.forEach(each -> each.run(workload, workload.warmUpSeconds, false));
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < all.size(); i++) {
        all.get((round + i) % all.size()).run(workload, ROUND_SECONDS, true);
      }
    }
  }
}
