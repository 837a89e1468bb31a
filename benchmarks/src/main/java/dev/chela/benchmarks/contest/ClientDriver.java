package dev.chela.benchmarks.contest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/** The workloads of a client, which checks its own replies. */
final class ClientDriver extends Child {
  private final Lines lines = new Lines(this);

  ClientDriver(ProcessBuilder command) throws IOException {
    super(command);
  }

  void open() throws IOException {
    Failure.unless(calls() == 1, "it did not make its first call");
  }

  Figures firstCall() throws IOException {
    return startUp(lines.receivedAt);
  }

  Figures load(int threads, double seconds) throws IOException {
    Meter meter = new Meter(this, seconds);
    lines.send(threads + " " + Math.round(seconds * 1000) + "\n");
    return meter.throughput(calls());
  }

  private int calls() throws IOException {
    return Integer.parseInt(new String(lines.next(1), UTF_8));
  }
}
