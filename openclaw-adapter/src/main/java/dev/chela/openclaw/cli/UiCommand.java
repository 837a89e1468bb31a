package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.cli.commands.PageCommand;
import dev.chela.cli.console.Console;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.diagnosis.Probe;
import dev.chela.openclaw.registry.EntryRules;
import dev.chela.openclaw.registry.Masking;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.ToolPolicy;
import java.io.InputStream;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** Serves the Settings page, and does its jobs. */
@Command(
    description = "Open a page that manages the MCP servers in OpenClaw's config.",
    footer = {"%nExample:", "  chela ui"})
final class UiCommand extends PageCommand {
  private static final String COMMANDS =
      "mcp (list|status|doctor|probe|add|set|configure|unset|login|logout)|router (list|search)";

  private final OpenClaw openClaw;

  /** Runs one command line, and returns its exit code. */
  private final ToIntBiFunction<Console, String[]> commands;

  UiCommand(Console console, OpenClaw openClaw, ToIntBiFunction<Console, String[]> commands) {
    super(console, openClaw);
    this.openClaw = openClaw;
    this.commands = commands;
  }

  @Override
  public @Nullable String onlyTarget() {
    return null;
  }

  @Override
  public @Nullable InputStream pageFile(String name) {
    return UiCommand.class.getResourceAsStream("/dev/chela/openclaw/pages/" + name);
  }

  @Override
  public JsonObject run(String job, JsonObject request, Consumer<JsonObject> updates) {
    List<String> args = request.strings("args");
    if (job.equals("try")) {
      return attempt(request.string("name", ""), request.object("entry"));
    } else if (args.size() < 2 || !(args.get(0) + " " + args.get(1)).matches(COMMANDS)) {
      return super.run(job, request, updates);
    }
    request
        .object("was")
        .forEach(
            (name, was) -> {
              if (!Masking.mask(Registry.read(openClaw.installation()).server(name).written())
                  .equals(was)) {
                throw new ChelaException(
                    Json.describe(name)
                        + " has been changed elsewhere, so nothing was saved. Reload the page to see it.");
              }
            });
    StringJoiner out = new StringJoiner("\n");
    StringJoiner err = new StringJoiner("\n");
    // A sign-in prints its address, and then waits.
    boolean isWatched = args.get(1).equals("login");
    Console captured =
        consoleFor(
            line -> {
              out.add(line);
              if (isWatched) {
                updates.accept(JsonObject.of("line", line));
              }
            },
            err::add);
    int exit = commands.applyAsInt(captured, args.toArray(String[]::new));
    return JsonObject.of("exit", exit, "out", out.toString(), "err", err.toString());
  }

  /** Connects to an entry that need not be saved, and gives all its tools, filtered out or not. */
  private JsonObject attempt(String name, JsonObject shown) {
    Registry registry = Registry.read(openClaw.installation());
    SavedServer server =
        registry.entry(
            name, EntryRules.canonical(Masking.unmask(shown, registry.entries().object(name))));
    EntryRules.requireEffective(server, registry.entry(name, registry.entries().get(name)));
    Probe probe =
        Probe.run(List.of(server.with(server.written().without("toolFilter"))), false).get(0);
    if (probe.failure() != null) {
      throw new ChelaException(probe.failure());
    }
    ToolPolicy policy = new ToolPolicy(registry);
    return JsonObject.of(
        "tools",
        probe.tools().stream()
            .map(
                tool ->
                    JsonObject.of(
                        "name",
                        tool.original().name(),
                        "qualified",
                        tool.name(),
                        "description",
                        server.conceal(tool.original().json().string("description", "")),
                        "admitted",
                        server.admits(tool.original().name()),
                        "allowed",
                        policy.allows(tool.name())))
            .toList());
  }
}
