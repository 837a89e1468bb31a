package dev.chela.openclaw.pages;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.ChelaException;
import dev.chela.openclaw.diagnosis.Probe;
import dev.chela.openclaw.registry.EntryRules;
import dev.chela.openclaw.registry.Masking;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.ToolPolicy;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** What the Settings page can have done. */
final class SettingsJobs {
  private static final String COMMANDS =
      "mcp (list|status|doctor|probe|add|set|configure|unset|login|logout)|router (list|search)";

  private final Workbench workbench;

  SettingsJobs(Workbench workbench) {
    this.workbench = workbench;
  }

  JsonObject run(String job, JsonObject request, Consumer<JsonObject> updates) {
    List<String> args = request.strings("args");
    if (workbench.onlyTarget() == null && job.equals("try")) {
      return attempt(request.string("name", ""), request.object("entry"));
    } else if (workbench.onlyTarget() != null
        || args.size() < 2
        || !(args.get(0) + " " + args.get(1)).matches(COMMANDS)) {
      throw new ChelaException("The page cannot run that");
    }
    request
        .object("was")
        .forEach(
            (name, was) -> {
              if (!Masking.mask(Registry.read(workbench.installation()).server(name).written())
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
    int exit =
        workbench.run(
            args,
            line -> {
              out.add(line);
              if (isWatched) {
                updates.accept(JsonObject.of("line", line));
              }
            },
            err::add);
    return JsonObject.of("exit", exit, "out", out.toString(), "err", err.toString());
  }

  /** Connects to an entry that need not be saved, and gives all its tools, filtered out or not. */
  private JsonObject attempt(String name, JsonObject shown) {
    Registry registry = Registry.read(workbench.installation());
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
