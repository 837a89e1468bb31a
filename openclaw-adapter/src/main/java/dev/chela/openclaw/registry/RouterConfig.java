package dev.chela.openclaw.registry;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.openclaw.config.Config;
import dev.chela.openclaw.config.ConfigWriter;
import dev.chela.openclaw.config.Installation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The router's settings and servers, in the places and spelling of the OpenClaw MCP Router plugin.
 */
public final class RouterConfig {
  private static final String PLUGIN = "openclaw-mcp-router";
  private static final List<String> BLOCK = List.of("plugins", "entries", PLUGIN, "config");
  private static final String SERVERS = "mcpServers";

  private final Installation installation;
  private final Path folder;
  private final JsonObject block;
  private final JsonObject settings;
  private final Path serversFile;
  private final JsonObject inFile;

  RouterConfig(Installation installation, JsonObject config) {
    this.installation = installation;
    folder = installation.configFile().resolveSibling(PLUGIN);
    block = config.object("plugins").object("entries").object(PLUGIN).object("config");
    JsonObject own = Config.read(at(folder.resolve("settings.json"))).json();
    if (!own.getOrDefault("format", 1).equals(1)) {
      throw new ChelaException(
          folder.resolve("settings.json") + " is in the format of a newer Chela");
    }
    settings = own.withAll(block);
    requireKnown("search", "topK", "minScore", "includeParametersDefault");
    requireKnown(
        "indexer",
        "connectTimeout",
        "maxRetries",
        "initialRetryDelay",
        "maxRetryDelay",
        "maxChunkChars",
        "overlapChars",
        "generateCliArtifacts");
    serversFile = path(settings.string("mcpServersFile", PLUGIN + "/.mcp.json"));
    inFile = Config.read(at(serversFile)).json();
    if (isBare() && inFile.keySet().stream().anyMatch(SERVERS::equalsIgnoreCase)) {
      throw new ChelaException(serversFile + " must spell its top key " + SERVERS);
    }
  }

  /** Returns the plugin's block over {@code settings.json}, as written. */
  public JsonObject settings() {
    return settings;
  }

  /**
   * Returns a setting by its dotted name.
   *
   * @throws ChelaException if it is not a number
   */
  public Number number(String name, Number otherwise) {
    int dot = name.indexOf('.');
    Object value =
        dot < 0
            ? settings.get(name)
            : settings.object(name.substring(0, dot)).get(name.substring(dot + 1));
    if (value != null && !(value instanceof Number given && given.doubleValue() >= 0)) {
      throw new ChelaException(
          name
              + " must be a number, 0 or more, but is "
              + Json.describe(value)
              + " in "
              + source(name.replaceFirst("\\..*", "")));
    }
    return value == null ? otherwise : (Number) value;
  }

  /** Returns how often a server that fails is tried again before it is given a rest. */
  public int retries() {
    return Math.max(0, Math.min(100, number("indexer.maxRetries", 3).intValue()));
  }

  /** Returns the index's file, which is beside the plugin's database. */
  public Path indexFile() {
    return path(settings.object("vectorDb").string("path", PLUGIN + "/lancedb"))
        .resolveSibling("chela.index");
  }

  /** Returns the file that new servers are saved in. */
  public Path serversFile() {
    return serversFile;
  }

  /** Returns the file in which mcporter would find this same server, if there is one. */
  public Optional<Path> fileForMcporter(String name) {
    return inFile.object(SERVERS).containsKey(name) && !block.object(SERVERS).containsKey(name)
        ? Optional.of(serversFile)
        : Optional.empty();
  }

  List<Path> files() {
    return List.of(serversFile, folder.resolve("settings.json"));
  }

  /** Returns the entries by name, in OpenClaw's spelling. */
  JsonObject entries() {
    JsonObject.Builder entries = JsonObject.builder();
    written()
        .forEach(
            (name, entry) ->
                entries.put(name, entry instanceof JsonObject json ? canonical(json) : entry));
    return entries.build();
  }

  /** Saves each changed entry where it is defined, and a new one in the servers' file. */
  void update(Function<Registry, JsonObject> changes) {
    ConfigWriter fileWriter =
        new ConfigWriter(at(serversFile), isBare() ? List.of() : List.of(SERVERS));
    // That file's lock covers all three places.
    fileWriter.update(
        unused -> {
          Registry now = Registry.routed(installation);
          return now.routerConfig().saveInline(changes.apply(now));
        });
  }

  private void requireKnown(String section, String... keys) {
    if (!(settings.getOrDefault(section, JsonObject.EMPTY) instanceof JsonObject given)) {
      throw new ChelaException(section + " must be an object in " + source(section));
    }
    given.keySet().stream()
        .filter(key -> !List.of(keys).contains(key))
        .findFirst()
        .ifPresent(
            key -> {
              throw new ChelaException(
                  "The router has no setting "
                      + section
                      + "."
                      + key
                      + ", which is in "
                      + source(section)
                      + "."
                      + Spelling.suggestion(key, List.of(keys)));
            });
  }

  private Path source(String section) {
    return block.containsKey(section) ? installation.configFile() : folder.resolve("settings.json");
  }

  /** Saves the changes that belong in the plugin's block, and returns the others. */
  private JsonObject saveInline(JsonObject changes) {
    JsonObject.Builder inline = JsonObject.builder();
    JsonObject.Builder filed = JsonObject.builder();
    JsonObject.Builder listed = JsonObject.builder();
    JsonObject old = written();
    changes.forEach(
        (name, entry) -> {
          JsonObject spelt =
              entry instanceof JsonObject json ? respelt(old.object(name), json) : null;
          boolean isInArray = usesArray() && !mapped().containsKey(name);
          (isInArray ? listed : block.object(SERVERS).containsKey(name) ? inline : filed)
              .put(name, spelt);
          if (spelt == null && filed().containsKey(name)) {
            filed.put(name, null);
          }
        });
    JsonObject edits = inline.build();
    JsonObject arrayEdits = listed.build();
    if (!arrayEdits.isEmpty()) {
      List<JsonObject> array = new ArrayList<>();
      listed()
          .withAll(arrayEdits)
          .forEach(
              (name, entry) -> {
                if (entry instanceof JsonObject json) {
                  array.add(JsonObject.of("name", name).withAll(json));
                }
              });
      new ConfigWriter(installation, BLOCK).update(config -> JsonObject.of("servers", array));
    }
    if (!edits.isEmpty()) {
      new ConfigWriter(installation, Stream.concat(BLOCK.stream(), Stream.of(SERVERS)).toList())
          .update(config -> edits);
    }
    return filed.build();
  }

  /** Applies a change to an entry as it is written, so that the plugin can still read it. */
  private JsonObject respelt(JsonObject old, JsonObject next) {
    JsonObject before = old.isEmpty() ? old : canonical(old);
    JsonObject entry = old;
    for (String key :
        Stream.concat(next.keySet().stream(), before.keySet().stream()).distinct().toList()) {
      Object value = next.get(key);
      if (!Objects.equals(value, before.get(key))) {
        entry =
            switch (key) {
              case "enabled" ->
                  entry
                      .without(key)
                      .withOptional("disabled", Boolean.FALSE.equals(value) ? true : null);
              case "connectionTimeoutMs" -> entry.without(key).withOptional("timeout", value);
              case "transport" ->
                  entry
                      .without(key)
                      .without("type")
                      .withOptional(
                          usesArray() ? key : "type",
                          "streamable-http".equals(value) ? "http" : value);
              case "url" -> entry.without("serverUrl").withOptional(key, value);
              // Another host's key for the same thing would bring the old value back.
              case "toolFilter", "headers" -> ForeignKeys.converted(entry).withOptional(key, value);
              default -> entry.withOptional(key, value);
            };
      }
    }
    return entry;
  }

  private JsonObject canonical(JsonObject written) {
    JsonObject entry =
        written
            .without("timeout")
            .without("serverUrl")
            .withOptional("url", written.getOrDefault("url", written.get("serverUrl")));
    if (entry.get("transport") instanceof String transport) {
      entry = entry.without("transport").with("type", transport);
    } else if (!entry.containsKey("type")
        && !entry.containsKey("command")
        && entry.containsKey("url")) {
      entry = entry.with("type", "http");
    }
    if (entry.get("disabled") instanceof String quoted && quoted.matches("true|false")) {
      entry = entry.with("disabled", Boolean.valueOf(quoted));
    }
    // In the router's file the type decides the transport. In OpenClaw a command does.
    entry = entry.string("type", "stdio").equals("stdio") ? entry : entry.without("command");
    return EntryRules.canonical(entry)
        .with(
            "connectionTimeoutMs",
            written.getOrDefault(
                "connectionTimeoutMs",
                written.getOrDefault("timeout", number("indexer.connectTimeout", 60_000))));
  }

  private JsonObject written() {
    return usesArray() ? listed().withAll(mapped()) : mapped();
  }

  private JsonObject mapped() {
    return filed().withAll(block.object(SERVERS));
  }

  private JsonObject listed() {
    JsonObject.Builder named = JsonObject.builder();
    block
        .objects("servers", entry -> entry)
        .forEach(entry -> named.put(entry.string("name", ""), entry.without("name")));
    return named.build();
  }

  /** The plugin's oldest form counts only if the others have no server that is on. */
  private boolean usesArray() {
    JsonObject mapped = mapped();
    return !block.list("servers").isEmpty()
        && mapped.keySet().stream().allMatch(name -> mapped.object(name).isTrue("disabled"));
  }

  private JsonObject filed() {
    return isBare() ? inFile : inFile.object(SERVERS);
  }

  private boolean isBare() {
    return !inFile.isEmpty() && !inFile.containsKey(SERVERS);
  }

  private Path path(String setting) {
    return installation.configFile().resolveSibling(installation.expand(setting)).normalize();
  }

  private Installation at(Path file) {
    return new Installation(file, installation.stateFolder(), installation.environment());
  }
}
