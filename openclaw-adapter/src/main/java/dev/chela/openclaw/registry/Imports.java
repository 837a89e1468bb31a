package dev.chela.openclaw.registry;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.config.Variables;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The servers in a file of another host, with the restrictions that the host puts on them. */
public final class Imports {
  private final Origin origin;
  private final Path here = Path.of("").toAbsolutePath();
  private final JsonObject root;
  private final JsonObject local;
  private final JsonObject entries;
  private final HostSettings settings;

  /**
   * An entry in OpenClaw's terms.
   *
   * @param remarks what the host's settings have changed in it
   */
  public record Converted(JsonObject entry, List<String> remarks) {}

  /**
   * Reads a file, and the host's settings that go with it.
   *
   * @throws ChelaException if one cannot be read, or there are no servers
   */
  public Imports(Path file, Path home) {
    origin = Origin.of(file, home.toAbsolutePath().normalize());
    root = HostSettings.read(file);
    // Claude Code keeps some servers for each project.
    local = root.object("projects").object(Origin.real(here)).object("mcpServers");
    JsonObject foreign =
        root.object("mcpServers")
            .withAll(root.object("servers"))
            .withAll(root.object("mcp").object("mcpServers"))
            .withAll(local);
    entries = foreign.isEmpty() ? root.object("mcp").object("servers") : foreign;
    if (entries.isEmpty()) {
      List<String> lines = new ArrayList<>(otherProjects().toList());
      lines.add(0, file + " has no servers under mcpServers, servers or mcp.servers");
      throw new ChelaException(String.join("\n", lines));
    }
    settings = new HostSettings(origin, root, here);
  }

  /** Returns the servers' names. */
  public Set<String> names() {
    return entries.keySet();
  }

  /**
   * Converts a server.
   *
   * @throws ChelaException if it has something that has no counterpart
   */
  public Converted convert(String name) {
    JsonObject entry =
        new ImportedEntry(
                entries.object(name), local.containsKey(name) ? origin.inProject(here) : origin)
            .convert();
    List<String> remarks = new ArrayList<>();
    for (HostSettings.Restriction rule : settings.on(name, entry)) {
      entry =
          rule.coversServer()
              ? entry.with("enabled", false)
              : ForeignKeys.excluding(entry, rule.tools());
      remarks.add(
          (rule.coversServer() ? "switched off" : "withholds " + String.join(", ", rule.tools()))
              + ", by "
              + rule.source());
    }
    return new Converted(entry, remarks);
  }

  /** Returns a sentence for each thing of the host's that an import of this file leaves behind. */
  public List<String> caveats() {
    Path file = origin.file();
    String host =
        file.endsWith(".cursor/mcp.json")
            ? "Cursor"
            : file.endsWith("claude_desktop_config.json")
                ? "Claude Desktop"
                : file.endsWith("mcp.json") && root.containsKey("servers") ? "VS Code" : "";
    List<String> caveats = new ArrayList<>(otherProjects().toList());
    if (!host.isEmpty()) {
      caveats.add(
          host
              + " keeps its switches for servers and tools outside this file. Repeat any that are off, with chela mcp configure NAME --disable or --exclude.");
    }
    return caveats;
  }

  private Stream<String> otherProjects() {
    JsonObject projects = root.object("projects");
    return projects.keySet().stream()
        .filter(folder -> !projects.object(folder).object("mcpServers").isEmpty())
        .filter(folder -> !folder.equals(Origin.real(here)))
        .map(
            folder ->
                "The project %s has its own servers (%s). To take those, run this in that folder."
                    .formatted(
                        folder,
                        String.join(", ", projects.object(folder).object("mcpServers").keySet())));
  }

  /** Pins the working directory if the command line has a path that is relative to it. */
  public static JsonObject withPinnedFolder(JsonObject entry, Path folder) {
    String command = entry.string("command", "");
    if (command.isBlank()) {
      return entry;
    } else if (entry.get("cwd") instanceof String cwd) {
      return cwd.startsWith("$") || cwd.startsWith("~")
          ? entry
          : entry.with("cwd", folder.resolve(cwd).normalize().toString());
    }
    boolean isRelative =
        Stream.concat(
                Stream.of(command).filter(word -> word.contains("/")),
                entry.strings("args").stream().map(word -> word.replaceFirst("^--[\\w-]+=", "")))
            .anyMatch(
                word ->
                    word.matches("\\.\\.?/.*")
                        || (!word.isEmpty()
                            && !new File(word).isAbsolute()
                            && new File(folder.toFile(), word).exists()));
    return isRelative ? entry.with("cwd", Variables.escape(folder.toString())) : entry;
  }

  /** Returns the transport that a URL suggests. */
  public static String likelyTransport(String url) {
    return url.matches(".*/sse/?(\\?.*)?") ? "sse" : "streamable-http";
  }
}
