package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.cli.console.LogFormat;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.openclaw.diagnosis.Filters;
import dev.chela.openclaw.diagnosis.Probe;
import dev.chela.openclaw.registry.Connections;
import dev.chela.openclaw.registry.EntryRules;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.Wrapping;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command that reads or edits a list of saved servers. */
abstract class McpCommand extends GroupCommand {
  /** Lower case first, as OpenClaw has it. */
  static final Comparator<String> ALPHABETICAL =
      String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.reverseOrder());

  /** A command about the one server that its first word names. */
  abstract static class Named extends McpCommand {
    @Parameters(index = "0", paramLabel = "NAME")
    String name = "";
  }

  @Override
  public Integer call() {
    LogFormat.install();
    return run(registry());
  }

  /** Returns the list of servers that the command is about. */
  Registry registry() {
    return Registry.read(openClaw.installation());
  }

  /** Returns the exit code. */
  abstract int run(Registry registry);

  final void print(String text) {
    console.print(text);
  }

  /**
   * Saves what {@code change} makes of the registry as one entry, or removes it if that is null.
   */
  final void save(Registry before, String name, Function<Registry, @Nullable JsonObject> change) {
    if (Thread.currentThread().isInterrupted()) {
      throw Threads.interrupted("Saving");
    }
    before.update(
        now -> {
          JsonObject entry = change.apply(now);
          if (entry != null) {
            SavedServer server = now.entry(name, entry);
            EntryRules.requireEffective(server, now.serverOrEmpty(name));
            server.fragileUrl().ifPresent(console::warn);
            Filters.qualifiedNames(server).forEach(issue -> console.warn(issue.message()));
          }
          return JsonObject.of(name, entry);
        });
    // Tokens are kept by name, URL and client, so those of the old entry could never be used or
    // removed.
    if (before.entries().containsKey(name) && before.server(name).direct().usesOAuth()) {
      SavedServer old = before.server(name).direct();
      Registry after = before.reread();
      SavedServer now = after.serverOrEmpty(name).direct();
      // A server that has been moved behind the router is in both lists, with one sign-in.
      Registry other =
          before.isRouted()
              ? Registry.read(before.installation())
              : Registry.routed(before.installation());
      SavedServer twin = other.serverOrEmpty(name).direct();
      if (Stream.of(now, twin)
          .noneMatch(kept -> kept.usesOAuth() && account(old).equals(account(kept)))) {
        try {
          Connections.oauth(old).signOut();
        } catch (ChelaException | McpException unusable) {
          console.warn(
              "Any sign-in to the old address was left in place. " + unusable.getMessage());
        }
      }
    }
  }

  /** Changes an entry, on the far side of the proxy if it is behind one. */
  final void edit(Registry before, String name, Function<SavedServer, JsonObject> change) {
    save(
        before,
        name,
        now -> {
          SavedServer saved = now.server(name);
          JsonObject entry = EntryRules.canonical(change.apply(saved.direct()));
          saved.with(entry).requireValid();
          if (!saved.isWrapped()) {
            return entry;
          }
          JsonObject wrapped = Wrapping.wrap(saved.with(entry));
          // The user may have given the proxy more, such as HTTPS_PROXY.
          return EntryOptions.builder(wrapped)
              .putOptional("command", saved.written().get("command"))
              .putOptional("cwd", saved.written().get("cwd"))
              .put("env", wrapped.object("env").withAll(saved.written().object("env")))
              .build();
        });
  }

  /** Connects to a server that is about to be saved, and says what OpenClaw will stumble over. */
  final void requireWorking(SavedServer server, boolean asOpenClaw) {
    console.busy("Probing " + server.name());
    Probe probe = Probe.run(List.of(server), asOpenClaw).get(0);
    console.clearStatus();
    if (probe.failure() != null) {
      throw new ChelaException(
          "MCP probe failed for "
              + Json.write(server.name())
              + ", so nothing was saved: "
              + probe.failure());
    }
    probe.issues().forEach(issue -> console.warn(server.conceal(issue.message())));
  }

  private static List<String> account(SavedServer server) {
    return List.of(
        server.written().string("url", ""),
        server.written().object("chela").string("clientId", ""));
  }
}
