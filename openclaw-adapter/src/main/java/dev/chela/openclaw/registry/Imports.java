package dev.chela.openclaw.registry;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.ChelaException;
import dev.chela.openclaw.config.Config;
import dev.chela.openclaw.config.Json5;
import dev.chela.openclaw.config.Variables;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the servers of Claude Desktop, Claude Code, Cursor, VS Code and mcporter. */
public final class Imports {
  /** Other hosts fill these in. OpenClaw would pass them on as they are. */
  private static final Pattern FOREIGN_REFERENCE =
      Pattern.compile("\\$\\{(?![A-Z_][A-Z0-9_]*})[\\w]+[^}]*}");

  private Imports() {}

  /**
   * Returns a file's entries by name, as they are written.
   *
   * @throws ChelaException if it has none
   */
  public static JsonObject read(Path file) {
    JsonObject root =
        Json5.parse(Config.text(file), file) instanceof JsonObject object
            ? object
            : JsonObject.EMPTY;
    // Claude Code keeps some servers for each project.
    JsonObject project = root.object("projects").object(Path.of("").toAbsolutePath().toString());
    JsonObject.Builder local = JsonObject.builder();
    project
        .object("mcpServers")
        .keySet()
        .forEach(
            name ->
                local.put(
                    name,
                    withPinnedFolder(
                        project.object("mcpServers").object(name), Path.of("").toAbsolutePath())));
    JsonObject foreign =
        root.object("mcpServers")
            .withAll(root.object("servers"))
            .withAll(root.object("mcp").object("mcpServers"))
            .withAll(local.build());
    JsonObject all = foreign.isEmpty() ? root.object("mcp").object("servers") : foreign;
    if (all.isEmpty()) {
      throw new ChelaException(file + " has no servers under mcpServers, servers or mcp.servers");
    }
    return all;
  }

  /**
   * Returns an entry of a file in OpenClaw's terms.
   *
   * @throws ChelaException if it has something that has no counterpart
   */
  public static JsonObject convert(JsonObject given, Path file, String home) {
    Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
    Path workspace =
        folder.endsWith(".vscode") || folder.endsWith(".cursor")
            ? requireNonNull(folder.getParent())
            : folder;
    JsonObject entry =
        EntryRules.canonical(
            (JsonObject)
                requireNonNull(
                    Variables.mapStrings(
                        given,
                        text ->
                            text.replace("${workspaceFolder}", workspace.toString())
                                .replace("${userHome}", home)
                                .replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(home))
                                .replaceAll("^\\$env:([A-Z_][A-Z0-9_]*)$", "\\${$1}"))));
    for (String alias : List.of("baseUrl", "serverUrl")) {
      entry = entry.containsKey(alias) ? entry.with("url", entry.get(alias)).without(alias) : entry;
    }
    if (entry.get("bearerTokenEnv") instanceof String variable) {
      entry =
          entry
              .without("bearerTokenEnv")
              .with(
                  "headers",
                  entry.object("headers").with("Authorization", "Bearer ${" + variable + "}"));
    }
    if (entry.get("command") instanceof List<?> words && !words.isEmpty()) {
      entry = entry.with("command", words.get(0)).with("args", words.subList(1, words.size()));
    }
    if (entry.get("allowedTools") instanceof List<?>
        || entry.get("blockedTools") instanceof List<?>) {
      entry =
          entry
              .with(
                  "toolFilter",
                  JsonObject.EMPTY
                      .withOptional("include", entry.get("allowedTools"))
                      .withOptional(
                          "exclude",
                          entry.list("blockedTools").isEmpty() ? null : entry.get("blockedTools")))
              .without("allowedTools")
              .without("blockedTools");
    }
    // Those hosts try Streamable HTTP first, where OpenClaw would take a bare URL for SSE.
    if (entry.get("url") instanceof String url && !entry.containsKey("transport")) {
      entry = entry.with("transport", likelyTransport(url));
    }
    Matcher foreign = FOREIGN_REFERENCE.matcher(entry.toString());
    if (foreign.find() || entry.containsKey("envFile")) {
      throw new ChelaException(
          "OpenClaw has nothing like "
              + (entry.containsKey("envFile")
                  ? "envFile"
                  : foreign.group().replaceFirst(":-.*", ":-...}"))
              + "; write ${NAME}, in capitals");
    }
    return withPinnedFolder(entry, workspace);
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
