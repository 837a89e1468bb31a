package dev.chela.openclaw.router;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.cli.ChelaException;
import dev.chela.cli.TextFiles;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.secrets.PrivateFiles;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.registry.CatalogueFeed;
import dev.chela.openclaw.registry.EntryRules;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.ToolPolicy;
import dev.chela.openclaw.registry.Wrapping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Puts the router into OpenClaw's registry, and moves saved servers behind it and back. */
public final class Setup {
  /** The name under which the router is saved. */
  public static final String NAME = "router";

  private static final int FORMAT = 1;
  private static final long SPARE_MILLIS = 15_000;
  private static final String SKILL =
      """
      ---
      name: mcp-router
      description: Find and call MCP tools that are not in your tool list. Use it before saying that something cannot be done.
      ---

      More tools wait behind `router__mcp_search` and `router__mcp_call`.

      1. Search with a few words for one step of the task, such as "create calendar event".
      2. If nothing fits, try the bare action, the system's name, or another verb.
      3. If the signature is not enough, search for the tool's name with `include_schema: true`.
      4. Call it with `tool_name` exactly as the card has it, and `arguments` as an object.

      An error about arguments shows the schema, so correct them and call again. If an error says that
      the tool may have run, check before you repeat it.
      """;

  private Setup() {}

  /** Returns whether an entry launches the router. */
  public static boolean isRouter(SavedServer server) {
    return server.written().object("chela").isTrue("router");
  }

  /** Returns the name of the router's entry, if there is one. */
  public static Optional<String> savedName(Registry saved) {
    return saved.servers().stream().filter(Setup::isRouter).map(SavedServer::name).findFirst();
  }

  /** Saves the router's entry, with the variables and the time that its servers need. */
  public static void register(Installation installation) {
    Registry routed = Registry.routed(installation);
    long slowest =
        routed.servers().stream()
            .mapToLong(
                server -> server.connectMillis().longValue() + server.requestMillis().longValue())
            .max()
            .orElse(60_000);
    Object embedding = routed.routerConfig().settings().get("embedding");
    JsonObject needs = JsonObject.of("servers", routed.entries(), "embedding", embedding);
    Registry saved = Registry.read(installation);
    saved.update(
        now -> {
          String name = savedName(now).orElse(NAME);
          JsonObject old = now.entries().object(name);
          if (!old.isEmpty() && !isRouter(now.server(name))) {
            throw new ChelaException(
                "Another server is saved as \"" + NAME + "\". Save it under another name first.");
          }
          JsonObject entry = Wrapping.launching(installation, needs, "router", "serve");
          long timeout = now.entry(name, old).requestMillis().longValue();
          return JsonObject.of(
              name,
              old.withAll(entry)
                  .with("env", old.object("env").withAll(entry.object("env")))
                  .with("supportsParallelToolCalls", true)
                  .with("requestTimeoutMs", Math.max(slowest + SPARE_MILLIS, timeout))
                  .with("chela", JsonObject.of("format", FORMAT, "router", true)));
        });
  }

  /** Brings the router's entry up to date, if there is one. */
  public static void refresh(Installation installation) {
    if (savedName(Registry.read(installation)).isPresent()) {
      register(installation);
    }
  }

  /**
   * Installs the skill and returns its file. One that is there may have been edited, so it stays.
   */
  public static Path installSkill(Installation installation) {
    Path folder = installation.stateFolder().resolve("skills/mcp-router");
    Path file = folder.resolve("SKILL.md");
    try {
      PrivateFiles.createFolder(folder);
      if (!Files.exists(file)) {
        PrivateFiles.replace(file, SKILL.getBytes(UTF_8));
      }
      return file;
    } catch (IOException e) {
      throw new ChelaException("Cannot write " + file + ": " + e, e);
    }
  }

  /** Returns why moving a saved server behind the router would change who can do what. */
  public static Optional<String> obstacle(Registry saved, SavedServer server) {
    JsonObject entry = EntryRules.canonical(server.direct().written());
    String prefix = prefix(saved, server.name());
    Registry routed = Registry.routed(saved.installation());
    if (isRouter(server)
        || server.transport() == null
        || !server.isEnabled()
        || !server.faults().isEmpty()) {
      return Optional.of(isRouter(server) ? "it is the router" : "it is disabled or invalid");
    } else if ("prompt".equals(entry.object("codex").get("defaultToolsApprovalMode"))) {
      return Optional.of("each of its calls needs approval, which the router cannot ask for");
    } else if (entry.object("codex").containsKey("agents")) {
      return Optional.of("it is for some agents only, and the router cannot tell them apart");
    } else if ("per-requester".equals(entry.object("oauth").get("identity"))
        || entry.object("oauth").containsKey("authProfileId")) {
      return Optional.of(
          "its sign-in is per requester or in an auth profile, which only OpenClaw can use");
    } else if (routed.entries().containsKey(server.name())) {
      return Optional.of("the router has a server of that name");
    } else if (!prefix.equals(prefix(routed, server.name()))) {
      return Optional.of("its tools would get other names, which tools.deny would miss");
    }
    ToolPolicy policy = new ToolPolicy(saved);
    String call = prefix(saved, savedName(saved).orElse(NAME)) + "__mcp_call";
    Optional<String> rule = policy.ruleThatTellsApart(prefix, call);
    return rule.isEmpty() && !policy.allows(prefix + "__\0")
        ? Optional.of("the config's tools section withholds it, which the router would not")
        : rule.map(path -> "the router cannot enforce " + path);
  }

  /** Throws a {@link ChelaException} with any {@link #obstacle}. */
  public static void requireMovable(Registry saved, String name) {
    Optional<String> why = obstacle(saved, saved.server(name));
    if (why.isPresent()) {
      throw new ChelaException(Json.write(name) + " cannot be moved, because " + why.get());
    }
  }

  /** Removes the skill, unless it has been edited. */
  public static void removeSkill(Installation installation) {
    Path file = installation.stateFolder().resolve("skills/mcp-router/SKILL.md");
    if (Files.exists(file) && TextFiles.read(file).equals(SKILL) && !file.toFile().delete()) {
      throw new ChelaException("Cannot delete " + file);
    }
  }

  /** Copies saved servers to the router's list, and switches them off where they were. */
  public static void move(Installation installation, List<String> names) {
    Registry saved = Registry.read(installation);
    names.forEach(name -> requireMovable(saved, name));
    update(
        Registry.routed(installation),
        names,
        (now, name) -> {
          SavedServer server = saved.server(name).direct();
          JsonObject entry = EntryRules.canonical(server.written());
          // The plugin's defaults differ from OpenClaw's, so those are spelt out.
          return defaults(server)
              .withAll(entry)
              .with("chela", entry.object("chela").with("movedFormat", FORMAT));
        });
    update(saved, names, (now, name) -> now.server(name).written().with("enabled", false));
  }

  /** Returns whether a routed server came from the registry. */
  public static boolean isMoved(SavedServer routed) {
    return routed.written().object("chela").containsKey("movedFormat");
  }

  /** Undoes {@link #move}, keeping what has been changed behind the router. */
  public static void moveBack(Installation installation, List<String> names) {
    Registry routed = Registry.routed(installation);
    update(
        Registry.read(installation),
        names,
        (now, name) -> restored(routed.server(name), now.serverOrEmpty(name)));
    update(routed, names, (now, name) -> null);
  }

  private static JsonObject restored(SavedServer moved, SavedServer old) {
    if (!isMoved(moved)) {
      throw new ChelaException(Json.write(moved.name()) + " was not moved here by setup");
    } else if (old.transport() != null && old.isEnabled()) {
      throw new ChelaException(
          Json.write(moved.name())
              + " is switched on in both lists. Remove the one that you do not want, with chela router remove or chela mcp unset.");
    }
    JsonObject own = moved.written().object("chela").without("movedFormat");
    JsonObject entry = moved.written().withOptional("chela", own.isEmpty() ? null : own);
    JsonObject added = defaults(old.direct());
    for (String key : added.keySet()) {
      if (old.transport() != null
          && !old.direct().written().containsKey(key)
          && Objects.equals(added.get(key), entry.get(key))) {
        entry = entry.without(key);
      }
    }
    return old.isWrapped() ? Wrapping.wrap(old.with(entry)) : entry;
  }

  /** In one write, because each takes time, pushes out a backup and makes a Gateway reload. */
  private static void update(
      Registry registry,
      List<String> names,
      BiFunction<Registry, String, @Nullable JsonObject> entry) {
    if (!names.isEmpty()) {
      registry.update(
          now -> {
            JsonObject.Builder entries = JsonObject.builder();
            names.forEach(name -> entries.put(name, entry.apply(now, name)));
            return entries.build();
          });
    }
  }

  private static JsonObject defaults(SavedServer server) {
    return JsonObject.of("connectionTimeoutMs", 30_000, "supportsParallelToolCalls", false)
        .withOptional("transport", server.isStdio() ? null : "sse");
  }

  private static String prefix(Registry registry, String name) {
    // The catalogue is used only to work out names. It starts no server.
    try (Catalogue names = Catalogue.create()) {
      new CatalogueFeed(names).follow(registry);
      names.put(
          name,
          () -> {
            throw new IllegalStateException();
          },
          tool -> false);
      return names.status().stream()
          .filter(server -> server.name().equals(name))
          .map(ServerStatus::prefix)
          .findFirst()
          .orElseThrow();
    }
  }
}
