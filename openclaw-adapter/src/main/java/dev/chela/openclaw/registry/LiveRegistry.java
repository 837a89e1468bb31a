package dev.chela.openclaw.registry;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.openclaw.config.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** A registry that follows its files. While they are broken, the last good one stands. */
public final class LiveRegistry {
  /** A file this young may change again without its time showing it. */
  private static final Duration CLOCK_GRAIN = Duration.ofSeconds(2);

  private final Installation installation;
  private final Function<Installation, Registry> reader;

  @GuardedBy("this")
  private Registry registry;

  @GuardedBy("this")
  private List<Object> stamps = List.of();

  @GuardedBy("this")
  private String lastFault = "";

  /**
   * Reads the registry for the first time.
   *
   * @throws ChelaException if that fails
   */
  public LiveRegistry(Installation installation, Function<Installation, Registry> reader) {
    this.installation = installation;
    this.reader = reader;
    registry = reader.apply(installation);
  }

  /** Returns the registry as it is now; the same object for as long as nothing has changed. */
  public synchronized Registry get() {
    List<Object> now = new ArrayList<>();
    registry.files().forEach(file -> now.add(stamp(file)));
    if (!now.equals(stamps)) {
      try {
        Registry read = reader.apply(installation);
        registry = read.hasSameContents(registry) ? registry : read;
        stamps = now;
        lastFault = "";
      } catch (ChelaException e) {
        // An editor may be halfway through saving.
        if (!lastFault.equals(e.getMessage())) {
          lastFault = String.valueOf(e.getMessage());
          Log.warn("Keeping the last good config. " + lastFault);
        }
      }
    }
    return registry;
  }

  /** Returns a value that equals an earlier one only if the file is surely unchanged. */
  private static Object stamp(Path file) {
    try {
      if (!file.toFile().exists()) {
        return file;
      }
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      long age = System.currentTimeMillis() - found.lastModifiedTime().toMillis();
      return Math.abs(age) < CLOCK_GRAIN.toMillis()
          ? new Object()
          : Arrays.asList(file, found.lastModifiedTime(), found.size(), found.fileKey());
    } catch (IOException e) {
      return new Object();
    }
  }
}
