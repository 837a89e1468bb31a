package dev.chela.openclaw.config;

import dev.chela.cli.ChelaException;
import dev.chela.cli.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where one OpenClaw keeps its files.
 *
 * @param environment the variables of this process
 * @param workspace the folder whose {@code .env} may fill in saved servers, or null for none
 */
public record Installation(
    Path configFile, Path stateFolder, Map<String, String> environment, @Nullable Path workspace) {
  /** Set in entries that launch Chela, which must never go on with an empty registry. */
  public static final String PINNED = "CHELA_CONFIG_PINNED";

  /** Makes one with no workspace. */
  public Installation(Path configFile, Path stateFolder, Map<String, String> environment) {
    this(configFile, stateFolder, environment, null);
  }

  /**
   * Finds the files as OpenClaw does.
   *
   * @param profile the value of {@code --profile}, or null
   */
  public static Installation find(Map<String, String> environment, @Nullable String profile) {
    Path home = home(environment);
    if (profile != null && !profile.matches("\\p{Alnum}[\\w-]{0,63}")) {
      throw new ChelaException("--profile takes letters, digits, \"_\" and \"-\"");
    }
    Path usual =
        profile == null || profile.equalsIgnoreCase("default")
            ? existing(home.resolve(".openclaw"), home.resolve(".clawdbot"))
            : home.resolve(".openclaw-" + profile);
    Path state = path(environment, "OPENCLAW_STATE_DIR", home, usual);
    Path config =
        path(
            environment,
            "OPENCLAW_CONFIG_PATH",
            home,
            existing(state.resolve("openclaw.json"), state.resolve("clawdbot.json")));
    if (environment.containsKey(PINNED) && !Files.isRegularFile(config)) {
      throw new ChelaException(
          "The config file "
              + config
              + " is missing. This entry is pinned to it; if it has moved, run chela mcp wrap or chela router setup again.");
    }
    return new Installation(config, state, environment);
  }

  /** Returns this with a workspace, unless a host started this process from a pinned entry. */
  public Installation in(@Nullable Path folder) {
    return new Installation(
        configFile, stateFolder, environment, environment.containsKey(PINNED) ? null : folder);
  }

  /** Returns the user's own files of variables, which need not exist. The first wins. */
  List<Path> variableFiles() {
    Path home = home(environment);
    boolean isUsual =
        stateFolder.equals(home.resolve(".openclaw"))
            || (stateFolder.equals(home.resolve(".clawdbot"))
                && !environment.containsKey("OPENCLAW_STATE_DIR"));
    return isUsual
        ? List.of(stateFolder.resolve(".env"), home.resolve(".config/openclaw/gateway.env"))
        : List.of(stateFolder.resolve(".env"));
  }

  /** Returns the folder for Chela's own state, such as tokens. */
  public Path ownFolder() {
    return stateFolder.resolve("chela");
  }

  /** Returns the file that a setting names, where {@code ~} is the user's home. */
  public Path expand(String path) {
    return expand(path, Folders.home(environment));
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return configFile.toString();
  }

  private static Path home(Map<String, String> environment) {
    Path userHome = Folders.home(environment);
    return path(environment, "OPENCLAW_HOME", userHome, userHome);
  }

  private static Path existing(Path current, Path older) {
    return Files.exists(current) || !Files.exists(older) ? current : older;
  }

  private static Path path(
      Map<String, String> environment, String variable, Path home, Path otherwise) {
    String text = environment.getOrDefault(variable, "").strip();
    return (text.isEmpty() ? otherwise : expand(text, home)).toAbsolutePath().normalize();
  }

  private static Path expand(String text, Path home) {
    return text.equals("~") || text.startsWith("~/")
        ? Path.of(home + text.substring(1))
        : Path.of(text);
  }
}
