package dev.chela.openclaw.router;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.secrets.PrivateFiles;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.openclaw.OwnSecrets;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.config.Variables;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.Wrapping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Has an installed mcporter write a command-line program for a routed server. */
public final class CliArtifacts {
  private CliArtifacts() {}

  /**
   * Returns the file that was written. The program reaches the server through {@code chela proxy},
   * so it holds no secret and obeys the filters.
   *
   * @throws ChelaException if mcporter is missing or fails
   */
  public static Path generate(Registry routed, String name, String fileName) {
    Path mcporter =
        ShellRoutes.installed("mcporter", routed.installation())
            .orElseThrow(
                () ->
                    new ChelaException(
                        "indexer.generateCliArtifacts needs mcporter on the PATH; Chela never downloads it"));
    Path folder = routed.routerConfig().indexFile().resolveSibling("generated-clis");
    Path output = folder.resolve(fileName + ".ts");
    JsonObject proxy =
        Wrapping.launching(routed.installation(), JsonObject.EMPTY, "proxy", "--", name);
    if (Files.notExists(routed.installation().configFile())) {
      // The router needs no OpenClaw.
      proxy = proxy.with("env", proxy.object("env").without(Installation.PINNED));
    }
    try {
      PrivateFiles.createFolder(folder);
      Path config = folder.resolve(fileName + ".json");
      Path log = folder.resolve(fileName + ".log");
      PrivateFiles.replace(
          config,
          JsonObject.of("mcpServers", JsonObject.of(fileName, proxy), "imports", List.of())
              .toString()
              .getBytes(UTF_8));
      ProcessBuilder command =
          new ProcessBuilder(
              mcporter.toString(),
              "--config",
              config.toString(),
              "generate-cli",
              "--server",
              fileName,
              "--name",
              fileName,
              "--output",
              output.toString(),
              "--runtime",
              "node");
      command.environment().putAll(routed.installation().environment());
      OwnSecrets.withhold(command.environment(), command.command());
      // The proxy that mcporter starts needs what the server's entry names.
      for (String needed : Variables.namedIn(routed.server(name).written())) {
        command
            .environment()
            .compute(needed, (key, none) -> routed.installation().environment().get(key));
      }
      Process process =
          command
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      try {
        process.getOutputStream().close();
        if (!process.waitFor(2, TimeUnit.MINUTES) || process.exitValue() != 0) {
          throw new ChelaException(
              "mcporter made no program for " + name + "; " + log + " has its output");
        }
      } finally {
        process.destroyForcibly();
      }
      Files.delete(log);
      return output;
    } catch (IOException e) {
      throw new ChelaException("Cannot run " + mcporter + ": " + e.getMessage(), e);
    } catch (InterruptedException e) {
      throw Threads.interrupted("mcporter");
    }
  }
}
