package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.cli.targets.Urls;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.openclaw.diagnosis.Probe;
import dev.chela.openclaw.registry.Masking;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.router.Setup;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    description = "Choose a routed server from a menu, and switch, test, change or sign in to it.",
    footer = {"%nExample:", "  chela router control"})
final class RouterControl extends McpCommand {
  @Override
  Registry registry() {
    return Registry.routed(openClaw.installation());
  }

  @Override
  int run(Registry first) {
    for (Registry registry = first; ; registry = registry()) {
      List<SavedServer> servers = registry.servers();
      for (int i = 0; i < servers.size(); i++) {
        SavedServer server = servers.get(i);
        String state = server.isEnabled() ? "" : " (disabled)";
        print((i + 1) + ". " + server + state + ": " + server.launch());
      }
      String choice = servers.isEmpty() ? "" : console.ask("Which server? (Enter to end)");
      if (choice.isEmpty()) {
        print(servers.isEmpty() ? "No servers are routed. Add one with chela router add." : "");
        return OK;
      }
      try {
        boolean isNumber =
            choice.matches("[1-9]\\d{0,5}") && Integer.parseInt(choice) <= servers.size();
        act(
            registry,
            isNumber ? servers.get(Integer.parseInt(choice) - 1) : registry.server(choice));
      } catch (ChelaException | McpException e) {
        console.warn(String.valueOf(e.getMessage()));
      }
    }
  }

  private void act(Registry registry, SavedServer server) {
    String name = server.name();
    String section = server.isStdio() ? "env" : "headers";
    String member = server.isStdio() ? "variable" : "header";
    JsonObject members = server.written().object(section);
    print(section + ": " + Masking.mask(server.written()).object(section));
    switch (console.ask(
        (server.isEnabled() ? "(d)isable" : "(e)nable")
            + ", (t)est, (s)et a "
            + member
            + ", (r)emove a "
            + member
            + (server.isStdio() ? "" : ", (l)og in")
            + "?")) {
      case "d" -> edit(registry, name, now -> now.written().with("enabled", false));
      case "e" -> edit(registry, name, now -> now.written().without("enabled"));
      case "t" -> {
        Probe probe = Probe.run(List.of(server), false).get(0);
        print(
            probe.failure() != null
                ? "It failed: " + probe.failure()
                : "It works, with " + probe.json().get("tools") + " tools.");
      }
      case "s" -> {
        String form = server.isStdio() ? "NAME=VALUE" : "NAME: VALUE";
        List<String> line = List.of(console.ask(form + ", with a secret as ${NAME}:"));
        JsonObject added =
            server.isStdio() ? EntryOptions.variables(line) : JsonObject.copyOf(Urls.headers(line));
        edit(
            registry,
            name,
            now ->
                Masking.unmask(now.written().with(section, members.withAll(added)), now.written()));
      }
      case "r" -> {
        String key = console.ask("Which " + member + "?");
        if (!members.containsKey(key)) {
          throw new ChelaException("It has no such " + member);
        }
        edit(registry, name, now -> now.written().with(section, members.without(key)));
      }
      case "l" -> {
        if (!server.isStdio()) {
          edit(registry, name, now -> now.written().with("auth", "oauth"));
        }
        try {
          new McpSignIn.Login().signIn(this, registry(), name);
        } catch (ChelaException | McpException e) {
          edit(registry, name, now -> server.direct().written());
          throw e;
        }
      }
      default -> print("Nothing was changed.");
    }
    Setup.refresh(registry.installation());
  }
}
