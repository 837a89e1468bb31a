package dev.chela.openclaw.registry;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.config.Variables;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Entries that launch Chela. A Gateway passes on almost no environment, so they pin all they need.
 * One for the proxy keeps the whole of the server's own entry under {@code chela.wrapped}.
 */
public final class Wrapping {
  private static final int FORMAT = 1;

  private static final String LISTING_TIMEOUT = "requestTimeoutMs";

  private Wrapping() {}

  /** Returns whether an entry launches the proxy. */
  public static boolean isWrapped(JsonObject entry) {
    return entry.object("chela").get("wrapped") instanceof JsonObject;
  }

  /** Returns the entry that serves a source file, or runs a jar on this JDK. */
  public static JsonObject forFile(Path file, Installation installation) {
    String path = file.toAbsolutePath().normalize().toString();
    if (!path.toLowerCase(Locale.ROOT).endsWith(".jar")) {
      return launch(installation, JsonObject.EMPTY, "run", path);
    }
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return JsonObject.of(
        "command", Variables.escape(java.toString()),
        "args", List.of("-jar", Variables.escape(path)));
  }

  /**
   * Returns an entry that runs a command on this config, with the variables that {@code needs}
   * names.
   */
  public static JsonObject launching(Installation installation, JsonObject needs, String... args) {
    JsonObject env =
        JsonObject.of(
            "OPENCLAW_CONFIG_PATH",
            Variables.escape(installation.configFile().toString()),
            "OPENCLAW_STATE_DIR",
            Variables.escape(installation.stateFolder().toString()),
            Installation.PINNED,
            "1");
    String roots = installation.environment().get("OPENCLAW_INCLUDE_ROOTS");
    if (roots != null) {
      env = env.with("OPENCLAW_INCLUDE_ROOTS", Variables.escape(roots));
    }
    for (String variable : Variables.namedIn(needs)) {
      if (ChildEnvironment.isDropped(variable)) {
        throw new ChelaException(
            "OpenClaw does not pass " + variable + " on to Chela. Use a variable of another name.");
      }
      env = env.with(variable, "${" + variable + "}");
    }
    return launch(installation, env, args);
  }

  /** Returns the entry that reaches a server through the proxy. */
  public static JsonObject wrap(SavedServer server) {
    JsonObject rest = only(server.written(), false);
    // Without one, OpenClaw allows 1.5 s for the list, in which the server behind has to start.
    boolean addsTimeout = !rest.containsKey(LISTING_TIMEOUT);
    return launching(server.installation, server.written(), "proxy", "--", server.name())
        .withAll(addsTimeout ? rest.with(LISTING_TIMEOUT, 60_000) : rest)
        .with(
            "chela",
            JsonObject.of("format", FORMAT, "wrapped", server.written())
                .withOptional("addedTimeout", addsTimeout ? true : null));
  }

  /** Returns the entry as it was before {@link #wrap}, with any later change of its filters. */
  public static JsonObject unwrap(JsonObject entry) {
    JsonObject own = entry.object("chela");
    if (!Integer.valueOf(FORMAT).equals(own.get("format"))) {
      throw new ChelaException("This entry was put behind the proxy by a newer Chela");
    }
    JsonObject rest = only(entry, false);
    boolean untouched =
        own.isTrue("addedTimeout") && Integer.valueOf(60_000).equals(rest.get(LISTING_TIMEOUT));
    return only(own.object("wrapped"), true)
        .withAll(untouched ? rest.without(LISTING_TIMEOUT) : rest);
  }

  /** Returns the keys that are the address, or those that are not. */
  private static JsonObject only(JsonObject entry, boolean address) {
    Map<String, @Nullable Object> kept = new LinkedHashMap<>(entry);
    kept.keySet().removeIf(key -> EntryRules.ADDRESS_KEYS.contains(key) != address);
    return JsonObject.copyOf(kept);
  }

  private static JsonObject launch(Installation installation, JsonObject env, String... args) {
    String launcher = System.getProperty("chela.launcher");
    if (launcher == null) {
      throw new ChelaException("This needs Chela to have been started by its chela script");
    }
    String cache = installation.environment().get("CHELA_CACHE");
    return JsonObject.of(
        "command", Variables.escape(Path.of(launcher).toAbsolutePath().normalize().toString()),
        "args", Stream.of(args).map(Variables::escape).toList(),
        "env",
            JsonObject.of("JAVA_HOME", Variables.escape(System.getProperty("java.home")))
                .withOptional("CHELA_CACHE", cache == null ? null : Variables.escape(cache))
                .withAll(env));
  }
}
