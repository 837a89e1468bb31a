package dev.chela.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.secrets.PrivateFiles;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/** One file for each key, with a lock file that the system unlocks if its holder dies. */
final class FileTokenStore implements TokenStore {
  private static final long LOCK_TIMEOUT_NANOS = 90_000_000_000L;

  /** A file lock belongs to the whole JVM, so its threads need another. */
  private static final Map<Path, Object> THREAD_LOCKS = new ConcurrentHashMap<>();

  private final Path folder;

  FileTokenStore(Path folder) {
    this.folder = folder.toAbsolutePath();
  }

  @Override
  public Entry read(String key) {
    Path file = folder.resolve(name(key) + ".json");
    try {
      if (Json.parse(Files.readAllBytes(file)) instanceof JsonObject json) {
        return new Entry(json);
      }
    } catch (NoSuchFileException e) {
      return Entry.EMPTY;
    } catch (IOException e) {
      throw new OAuthException("Cannot read " + file + ": " + e);
    } catch (JsonException e) {
      // The parser's message would quote the file.
    }
    Log.warn(file + " is damaged, so it counts as signed out");
    return Entry.EMPTY;
  }

  @Override
  public Entry update(String key, UnaryOperator<Entry> change) {
    String name = name(key);
    Path file = folder.resolve(name + ".json");
    try {
      PrivateFiles.createFolder(folder);
      Path lockFile = folder.toRealPath().resolve(name + ".lock");
      // The wait behind other threads counts, or each would add its own 90 s.
      long start = System.nanoTime();
      synchronized (THREAD_LOCKS.computeIfAbsent(lockFile, unused -> new Object())) {
        try (FileChannel lock =
            FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
          acquire(lock, lockFile, start);
          // A writer that was killed leaves a file with tokens, which signing out must not miss.
          PrivateFiles.removeLeftovers(file);
          Entry old = read(key);
          Entry changed = change.apply(old);
          if (changed.json().isEmpty()) {
            Files.deleteIfExists(file);
          } else if (!changed.equals(old)) {
            PrivateFiles.replace(file, (Json.writeIndented(changed.json()) + "\n").getBytes(UTF_8));
          }
          return changed;
        }
      }
    } catch (IOException e) {
      throw new OAuthException("Cannot write " + file + ": " + e);
    }
  }

  private static void acquire(FileChannel lock, Path lockFile, long start) throws IOException {
    while (lock.tryLock() == null) {
      if (Thread.currentThread().isInterrupted()) {
        throw Threads.interrupted("Waiting for " + lockFile);
      } else if (System.nanoTime() - start > LOCK_TIMEOUT_NANOS) {
        throw new OAuthException("Another process has held " + lockFile + " for 90 s");
      }
      LockSupport.parkNanos(5_000_000);
    }
  }

  /** A key holds a URL, whose query may be a secret. */
  private static String name(String key) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(key.getBytes(UTF_8)), 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
