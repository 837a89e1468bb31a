package dev.chela.benchmarks.contest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A contestant's process. */
class Child {
  private static final int NOT_OFFERED = 64;
  private static final Set<Child> RUNNING = ConcurrentHashMap.newKeySet();

  final Process process;
  final long spawnedAt = System.nanoTime();

  /** How long it may be silent, which is less once it has started. */
  int patienceSeconds = 60;

  int nextId = 1;

  /** While the driver waits for it, the time at which the driver gives up; otherwise 0. */
  volatile long deadline;

  private volatile boolean timedOut;

  Child(ProcessBuilder command) throws IOException {
    process = command.start();
    RUNNING.add(this);
  }

  /** Stopping a silent process is what unblocks a read from its pipes, or a write to them. */
  static void startWatchdog() {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Child::stop)));
    TimerTask check =
        new TimerTask() {
          @Override
          public void run() {
            for (Child child : RUNNING) {
              long deadline = child.deadline;
              if (deadline != 0 && System.nanoTime() > deadline) {
                child.timedOut = true;
                child.stop();
              }
            }
          }
        };
    new Timer(true).schedule(check, 250, 250);
  }

  final void expectProgress() {
    deadline = System.nanoTime() + patienceSeconds * 1_000_000_000L;
  }

  final void started() {
    patienceSeconds = 10;
  }

  final Failure gone(int unanswered) {
    return new Failure(
        (timedOut ? "silent for " + patienceSeconds + " s" : "exited")
            + ", with "
            + unanswered
            + " unanswered");
  }

  /** Returns the user and system time of all its threads, the compiler's and collector's too. */
  final long cpuNanos() {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
  }

  /** Returns the figures of a first call that was answered at that time. */
  final Figures startUp(long answeredAt) throws IOException {
    String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
    return new Figures()
        .with("ms", (answeredAt - spawnedAt) / 1e6)
        .with("MB", Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")) / 1024.0);
  }

  final boolean hasDeclined() {
    Process ended = process.onExit().completeOnTimeout(null, 200, TimeUnit.MILLISECONDS).join();
    return ended != null && ended.exitValue() == NOT_OFFERED;
  }

  void stop() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
    RUNNING.remove(this);
  }
}
