package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.cli.targets.ShellWords;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.ToolPolicy;
import dev.chela.openclaw.router.Setup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description =
        "Register the router with OpenClaw, install its skill, and move saved servers behind it.",
    footer = {
      "%nExamples:",
      "  chela router setup",
      "  chela router setup --move files --move docs",
      "  chela router setup --undo"
    })
final class RouterSetup extends McpCommand {
  @Option(
      names = "--move",
      paramLabel = "NAME",
      description = "Move this saved server. Repeat it for more.")
  private List<String> moves = new ArrayList<>();

  @Option(names = "--move-all", description = "Move each one that can be.")
  private boolean all;

  @Option(
      names = "--move-back",
      paramLabel = "NAME",
      description = "Put this one back. Repeat it for more.")
  private List<String> returns = new ArrayList<>();

  @Option(
      names = "--undo",
      description = "Put all of them back, and take the router out of OpenClaw.")
  private boolean undo;

  @Override
  int run(Registry registry) {
    Installation installation = registry.installation();
    if ((undo || !returns.isEmpty()) && (all || !moves.isEmpty())) {
      throw new ChelaException("Move servers in one run, and move them back in another");
    } else if (undo || !returns.isEmpty()) {
      return moveBack(registry);
    }
    print("One approval of mcp_call covers every routed tool.");
    List<String> chosen = moves.isEmpty() ? choose(registry) : moves;
    // Nothing is changed unless all of it can be.
    chosen.forEach(name -> Setup.requireMovable(registry, name));
    Setup.register(installation);
    try {
      Setup.move(installation, chosen);
      for (String name : chosen) {
        boolean needsLogin = registry.server(name).usesOAuth();
        print(
            "Moved "
                + Json.write(name)
                + " behind the router."
                + (needsLogin
                    ? " OpenClaw's sign-in does not cover it there; run chela mcp login "
                        + ShellWords.quote(name)
                        + "."
                    : ""));
      }
    } finally {
      Setup.register(installation);
    }
    print(
        "Saved the router as \"%s\" in %s, and its skill as %s."
            .formatted(Setup.NAME, installation, Setup.installSkill(installation)));
    if (!new ToolPolicy(registry).allows(Setup.NAME + "__mcp_call")) {
      console.warn(
          "The config's tools section withholds the router. Allow " + Setup.NAME + "__* there.");
    }
    print("Next: chela router reindex. To undo this: chela router setup --undo");
    return OK;
  }

  private List<String> choose(Registry registry) {
    List<String> chosen = new ArrayList<>();
    for (SavedServer server : registry.servers()) {
      if (server.isEnabled() && !Setup.isRouter(server)) {
        String name = Json.write(server.name());
        Optional<String> obstacle = Setup.obstacle(registry, server);
        if (obstacle.isPresent()) {
          print(name + " stays where it is, because " + obstacle.get() + ".");
        } else if (all
            || (console.interactive
                && console
                    .ask("Move " + name + " behind the router? [y/N]")
                    .matches("(?i)y|yes"))) {
          chosen.add(server.name());
        } else if (!console.interactive) {
          print(
              name
                  + " can go behind the router, with --move "
                  + ShellWords.quote(server.name())
                  + ".");
        }
      }
    }
    return chosen;
  }

  private int moveBack(Registry registry) {
    Installation installation = registry.installation();
    List<String> names =
        undo
            ? Registry.routed(installation).servers().stream()
                .filter(Setup::isMoved)
                .map(SavedServer::name)
                .toList()
            : returns;
    Setup.moveBack(installation, names);
    names.forEach(name -> print("Moved " + Json.write(name) + " back."));
    if (undo && Setup.savedName(registry).isPresent()) {
      registry.update(now -> JsonObject.of(Setup.savedName(now).orElseThrow(), null));
      Setup.removeSkill(installation);
      print("Took the router out of " + installation + ".");
    } else if (undo) {
      print("The router is not in " + installation + ".");
    }
    return OK;
  }
}
