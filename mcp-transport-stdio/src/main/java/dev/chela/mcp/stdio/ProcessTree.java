package dev.chela.mcp.stdio;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Ends a child and all that it started: by closing its input, then by signal, then by force. */
final class ProcessTree {
  private static final long EXIT_TIMEOUT_NANOS = 2_000_000_000L;
  private static final int KILL_ROUNDS = 3;

  /** Trees that nobody has closed, which would otherwise outlive this JVM. */
  private static final Set<ProcessTree> OPEN = ConcurrentHashMap.newKeySet();

  static {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(ProcessTree::endAll, "chela-children"));
    } catch (IllegalStateException e) {
      // Started from another shutdown hook, which has to close what it opens.
    }
  }

  private final Process root;
  private final ProcessMark mark;
  private final Set<ProcessHandle> members = ConcurrentHashMap.newKeySet();

  private final AtomicBoolean watching = new AtomicBoolean();
  private volatile Duration watchDelay = Duration.ofMillis(100);

  private ProcessTree(Process root, ProcessMark mark) {
    this.mark = mark;
    this.root = root;
    members.add(root.toHandle());
  }

  static ProcessTree of(Process root, ProcessMark mark) {
    ProcessTree tree = new ProcessTree(root, mark);
    OPEN.add(tree);
    return tree;
  }

  /**
   * Notes the descendants soon and then now and again, for as long as this keeps being called. If
   * the root crashes, those that were noted can still be ended, even if they lack the mark.
   */
  void watch() {
    if (!watching.get() && watching.compareAndSet(false, true)) {
      Threads.schedule(
          watchDelay,
          () -> {
            noteDescendants();
            watchDelay = Duration.ofMillis(Math.min(2 * watchDelay.toMillis(), 5000));
            watching.set(false);
          });
    }
  }

  /** Returns once the processes have gone. {@code closeInput} may block. */
  void end(Runnable closeInput) {
    // Once a parent has exited, only the mark tells its children from anyone else's.
    noteDescendants();
    Threads.execute(closeInput);
    waitWhile(root::isAlive);
    terminate(List.of(this));
    OPEN.remove(this);
  }

  private static void endAll() {
    terminate(List.copyOf(OPEN));
  }

  private static void terminate(List<ProcessTree> trees) {
    boolean foundSome = signal(trees, ProcessHandle::destroy);
    // A process may start another between being found and being killed.
    for (int round = 0; foundSome && round < KILL_ROUNDS; round++) {
      foundSome = signal(trees, ProcessHandle::destroyForcibly);
    }
  }

  /** Returns whether any process was running. */
  private static boolean signal(List<ProcessTree> trees, Consumer<ProcessHandle> signal) {
    for (ProcessTree tree : trees) {
      tree.members.addAll(tree.mark.bearers());
      tree.noteDescendants();
    }
    List<ProcessHandle> running =
        trees.stream()
            .flatMap(tree -> tree.members.stream())
            .filter(ProcessTree::isRunning)
            .toList();
    running.forEach(signal);
    waitWhile(() -> running.stream().anyMatch(ProcessTree::isRunning));
    return !running.isEmpty();
  }

  private void noteDescendants() {
    members.removeIf(member -> !member.isAlive());
    Set<ProcessHandle> found = new HashSet<>();
    for (ProcessHandle member : members) {
      if (!found.contains(member)) {
        member.descendants().forEach(found::add);
      }
    }
    members.addAll(found);
  }

  /** An exited process counts as alive until it is reaped, which a container may never do. */
  private static boolean isRunning(ProcessHandle process) {
    if (!process.isAlive()) {
      return false;
    }
    try {
      String stat =
          new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/stat")), US_ASCII);
      return !stat.startsWith(") Z", stat.lastIndexOf(')'));
    } catch (IOException e) {
      return true;
    }
  }

  /** An interrupt does not cut this short: a cancelled caller still must not leave processes. */
  private static void waitWhile(BooleanSupplier running) {
    boolean interrupted = Thread.interrupted();
    long start = System.nanoTime();
    while (running.getAsBoolean() && System.nanoTime() - start < EXIT_TIMEOUT_NANOS) {
      LockSupport.parkNanos(2_000_000);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
