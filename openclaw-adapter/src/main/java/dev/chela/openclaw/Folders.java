package dev.chela.openclaw;

import java.nio.file.Path;
import java.util.Map;

/** Where Chela keeps a user's files. */
public final class Folders {
  private Folders() {}

  /** Returns the folder for what can be made again, which need not exist. bin/chela agrees. */
  public static Path cache(Map<String, String> environment) {
    String chosen = environment.getOrDefault("CHELA_CACHE", "");
    if (!chosen.isEmpty()) {
      return Path.of(chosen).toAbsolutePath();
    }
    Path shared = Path.of(environment.getOrDefault("XDG_CACHE_HOME", ""));
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    return (shared.isAbsolute() ? shared : Path.of(home, ".cache")).resolve("chela");
  }
}
