package dev.chela.benchmarks.contest;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One implementation: its running process, and what has been measured of it. */
final class Contestant {
  static final List<String> NAMES =
      List.of(
          "chela",
          "java-sdk",
          "java-sdk-sync",
          "typescript",
          "quarkus",
          "quarkus-sync",
          "spring-ai",
          "chela-2026",
          "java-sdk-2026");
  static final int TOOLS = 4;
  private static final int EXTRA_TOOLS = 1000;
  private static final int LEAST_WARM_UP_SECONDS = 12;

  /** The one server that every client calls over HTTP. */
  private static @Nullable HttpDriver commonServer;

  final String name;

  /** What it speaks, where the workload does not say. */
  final Era era;

  final Map<Workload, String> failures = new EnumMap<>(Workload.class);
  private final Map<Workload, Map<String, List<Double>>> samples = new EnumMap<>(Workload.class);
  private final Set<Workload> notOffered = EnumSet.noneOf(Workload.class);
  private final String script;
  private final Path logs;
  private Workload.Kind kind = Workload.Kind.FRESH;
  private @Nullable Child child;

  Contestant(String name, String script, Path logs) {
    this.name = name;
    this.script = script;
    this.logs = logs;
    era = name.endsWith("-2026") ? Era.STATELESS : Era.SESSION;
  }

  boolean isChela() {
    return name.startsWith("chela");
  }

  Era require(Era needed) {
    if (era != needed) {
      throw new Failure.NotOffered();
    }
    return era;
  }

  void run(Workload workload, double seconds, boolean counts) {
    if (kind != workload.kind) {
      stop();
      kind = workload.kind;
    }
    if (failures.containsKey(workload) || notOffered.contains(workload)) {
      return;
    }
    try {
      // One that has been restarted lacks what the workloads before gave the others.
      boolean isCold = !counts && child == null && seconds > 0;
      Figures figures =
          workload.turn.run(this, isCold ? Math.max(seconds, LEAST_WARM_UP_SECONDS) : seconds);
      if (counts) {
        Map<String, List<Double>> own =
            samples.computeIfAbsent(workload, unused -> new LinkedHashMap<>());
        figures.byLabel.forEach(
            (label, value) -> own.computeIfAbsent(label, unused -> new ArrayList<>()).add(value));
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      boolean mustOffer = workload == Workload.STATELESS && (isChela() || era == Era.STATELESS);
      if (!mustOffer
          && (e instanceof Failure.NotOffered || (child != null && child.hasDeclined()))) {
        notOffered.add(workload);
      } else {
        failures.put(
            workload, e instanceof Failure ? String.valueOf(e.getMessage()) : e.toString());
      }
      samples.remove(workload);
      stop();
    }
    if (kind == Workload.Kind.FRESH) {
      stop();
    } else if (child != null) {
      child.deadline = 0;
    }
  }

  Map<String, Double> medians(Workload workload) {
    Map<String, Double> medians = new LinkedHashMap<>();
    samples
        .getOrDefault(workload, Map.of())
        .forEach(
            (label, values) ->
                medians.put(label, values.stream().sorted().toList().get(values.size() / 2)));
    return medians;
  }

  StdioDriver stdio() throws IOException {
    if (child instanceof StdioDriver running) {
      return running;
    }
    int extra = kind == Workload.Kind.MANY_TOOLS ? EXTRA_TOOLS : 0;
    ProcessBuilder command = command("stdio");
    command.environment().put("BENCH_EXTRA_TOOLS", Integer.toString(extra));
    StdioDriver server = new StdioDriver(command, era, TOOLS + extra);
    child = server;
    server.open();
    return server;
  }

  HttpDriver http() throws IOException, InterruptedException {
    if (child instanceof HttpDriver running) {
      return running;
    }
    int port = HttpDriver.freePort();
    ProcessBuilder command = command("http", Integer.toString(port));
    HttpDriver server = new HttpDriver(command.redirectOutput(command.redirectError()), port);
    child = server;
    server.awaitListening();
    return server;
  }

  /** Returns its client, connected to Chela's server, which is the only one for both eras. */
  ClientDriver client(boolean overHttp) throws IOException, InterruptedException {
    if (child instanceof ClientDriver running) {
      return running;
    }
    ClientDriver client =
        new ClientDriver(
            overHttp
                ? command("client", commonUrl())
                : command("client", script, "chela", "stdio"));
    child = client;
    client.open();
    return client;
  }

  void stop() {
    if (child != null) {
      child.stop();
      child = null;
    }
  }

  private String commonUrl() throws IOException, InterruptedException {
    if (commonServer == null) {
      commonServer = new Contestant("chela", script, logs).http();
      for (Era each : Era.values()) {
        var unused = commonServer.load(each, 8);
      }
    }
    return "http://127.0.0.1:" + commonServer.address.getPort() + "/mcp";
  }

  private ProcessBuilder command(String... arguments) {
    return new ProcessBuilder(Stream.concat(Stream.of(script, name), Stream.of(arguments)).toList())
        .redirectError(ProcessBuilder.Redirect.appendTo(logs.resolve(name + ".log").toFile()));
  }
}
