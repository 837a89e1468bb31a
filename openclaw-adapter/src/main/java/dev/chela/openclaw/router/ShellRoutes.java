package dev.chela.openclaw.router;

import dev.chela.cli.Folders;
import dev.chela.cli.targets.ShellWords;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.config.Variables;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.ToolPolicy;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the command by which a model's shell could call a routed tool, if one would work. */
final class ShellRoutes {
  private final Registry routed;
  private final Map<String, Optional<String>> starts = new ConcurrentHashMap<>();

  ShellRoutes(Registry routed) {
    this.routed = routed;
  }

  @Nullable String command(CatalogueTool tool) {
    String name = tool.original().name();
    return !name.matches("\\w[\\w./-]*")
        ? null
        : starts
            .computeIfAbsent(tool.server(), this::start)
            .filter(start -> !start.endsWith(".") || name.matches("[\\w-]+"))
            .map(start -> start + name + " --args 'JSON'")
            .orElse(null);
  }

  /** Returns a program that is on the PATH. */
  static Optional<Path> installed(String program, Installation installation) {
    return Stream.of(
            installation.environment().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, program))
        .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  private Optional<String> start(String name) {
    SavedServer server = routed.serverOrEmpty(name);
    Installation installation = routed.installation();
    String launcher = System.getProperty("chela.launcher");
    JsonObject saved = routed.config().object("mcp").object("servers");
    boolean isShadowed = saved.containsKey(name) && routed.entry(name, saved.get(name)).isEnabled();
    if (launcher != null
        && !isShadowed
        && !server.needsLocalVariable()
        && !name.matches("(?is)-.*|.*://.*|.*\\.(java|jar)")) {
      return Optional.of(
          place(installation)
              + program(Path.of(launcher).toAbsolutePath().normalize(), installation)
              + " call "
              + ShellWords.quote(name)
              + " ");
    }
    // mcporter knows no filter, deny rule or token of ours.
    boolean isPlain =
        !server.written().containsKey("toolFilter")
            && !new ToolPolicy(routed).deniesAny()
            && !server.direct().usesOAuth()
            && Variables.namedIn(server.written()).isEmpty()
            && name.matches("\\w[\\w-]*");
    return routed
        .routerConfig()
        .fileForMcporter(name)
        .filter(file -> isPlain && installed("mcporter", installation).isPresent())
        .map(
            file ->
                "mcporter --config " + ShellWords.quote(file.toString()) + " call " + name + ".");
  }

  /** Returns the assignments that lead a shell with none of OpenClaw's variables to this config. */
  private static String place(Installation installation) {
    Installation usual =
        Installation.find(
            Map.of("HOME", Folders.home(installation.environment()).toString()), null);
    Path state = installation.stateFolder();
    return (state.equals(usual.stateFolder())
            ? ""
            : "OPENCLAW_STATE_DIR=" + ShellWords.quote(state.toString()) + " ")
        + (installation.configFile().equals(state.resolve("openclaw.json"))
            ? ""
            : "OPENCLAW_CONFIG_PATH="
                + ShellWords.quote(installation.configFile().toString())
                + " ");
  }

  private static String program(Path launcher, Installation installation) {
    Optional<Path> onPath = installed("chela", installation);
    try {
      return onPath.isPresent() && Files.isSameFile(onPath.get(), launcher)
          ? "chela"
          : ShellWords.quote(launcher.toString());
    } catch (IOException e) {
      return ShellWords.quote(launcher.toString());
    }
  }
}
