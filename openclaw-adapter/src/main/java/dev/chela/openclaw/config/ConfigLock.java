package dev.chela.openclaw.config;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** OpenClaw's lock on a config file: a file beside it that names the holder's process. */
final class ConfigLock {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** A holder writes its process id at once, unless it is killed in between. */
  private static final long UNSIGNED_MILLIS = 5000;

  private static final Set<Path> QUEUED = new HashSet<>();

  private ConfigLock() {}

  /**
   * Runs work under the lock. Two that both take over a dead holder's lock would each delete the
   * other's, so Chela's processes first queue on a lock of the system's.
   */
  static synchronized void hold(Path configFile, Runnable work) throws IOException {
    Path lock = Path.of(configFile + ".lock");
    Path queueFile = configFile.resolveSibling(".chela.lock");
    long start = System.nanoTime();
    // One edit may span two files of a folder, and closing a second channel would free the lock.
    boolean isOutermost = QUEUED.add(queueFile);
    try (FileChannel queue =
        isOutermost
            ? FileChannel.open(queueFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)
            : null) {
      while (queue != null && queue.tryLock() == null) {
        pause(lock, start);
      }
      while (!take(lock)) {
        pause(lock, start);
      }
      try {
        work.run();
      } finally {
        Files.deleteIfExists(lock);
      }
    } finally {
      if (isOutermost) {
        QUEUED.remove(queueFile);
      }
    }
  }

  private static void pause(Path lock, long start) {
    if (System.nanoTime() - start > PATIENCE.toNanos() || Thread.currentThread().isInterrupted()) {
      throw new ChelaException(
          "Another program has held "
              + lock
              + " for "
              + Threads.describe(PATIENCE)
              + ", so nothing was changed");
    }
    LockSupport.parkNanos(10_000_000);
  }

  private static boolean take(Path lock) throws IOException {
    JsonObject holder =
        JsonObject.of("pid", ProcessHandle.current().pid(), "createdAt", Instant.now().toString());
    try {
      Files.createFile(lock);
    } catch (FileAlreadyExistsException held) {
      if (isAbandoned(lock)) {
        Files.deleteIfExists(lock);
      }
      return false;
    }
    try {
      Files.writeString(lock, holder.toString());
      return true;
    } catch (IOException diskIsFull) {
      // An empty lock would keep OpenClaw and the next try waiting.
      Files.deleteIfExists(lock);
      throw diskIsFull;
    }
  }

  private static boolean isAbandoned(Path lock) throws IOException {
    try {
      Instant written = Files.getLastModifiedTime(lock).toInstant();
      Number pid = pid(Files.readString(lock));
      return pid == null
          ? written.plusMillis(UNSIGNED_MILLIS).isBefore(Instant.now())
          // After a reboot the id may be that of a younger process.
          : ProcessHandle.of(pid.longValue())
              .map(process -> process.info().startInstant().orElse(written))
              .map(started -> started.isAfter(written.plusSeconds(60)))
              .orElse(true);
    } catch (NoSuchFileException released) {
      return false;
    }
  }

  private static @Nullable Number pid(String text) {
    try {
      return JsonObject.parse(text).number("pid");
    } catch (JsonException halfWritten) {
      return null;
    }
  }
}
