package dev.chela.cli;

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
    return (shared.isAbsolute() ? shared : home(environment).resolve(".cache")).resolve("chela");
  }

  /** Returns the user's home folder. */
  public static Path home(Map<String, String> environment) {
    return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
  }
}
