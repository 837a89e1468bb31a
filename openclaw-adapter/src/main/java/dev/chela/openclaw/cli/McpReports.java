package dev.chela.openclaw.cli;

import dev.chela.cli.console.Console;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.diagnosis.Doctor;
import dev.chela.openclaw.diagnosis.Probe;
import dev.chela.openclaw.registry.Masking;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands under {@code chela mcp} that change nothing. */
final class McpReports {
  private McpReports() {}

  private abstract static class Report extends McpCommand {
    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    /** Prints the JSON if that is wanted, and otherwise a title and lines. */
    final void report(Registry registry, Object value, String title, List<String> lines) {
      console.clearStatus();
      registry.misplaced().forEach(console::warn);
      if (json) {
        console.out.println(Json.writeIndented(value));
      } else if (lines.isEmpty()) {
        print("No MCP servers in " + registry.installation() + ". Add one with chela mcp add.");
      } else {
        print(title + " (" + registry.installation() + "):");
        String.join("\n", lines)
            .lines()
            .map(Console::printable)
            .map(this::marked)
            .forEach(console.out::println);
      }
    }

    /** Colours a line by the mark that it starts with. */
    private String marked(String line) {
      if (line.startsWith("! ") || line.startsWith("  ! ")) {
        return console.styled(Console.Style.BAD, line);
      }
      return line.startsWith("  - warning") ? console.styled(Console.Style.DOUBTFUL, line) : line;
    }

    final void probing(List<SavedServer> servers) {
      long count = servers.stream().filter(SavedServer::isEnabled).count();
      console.busy("Probing " + count + (count == 1 ? " server" : " servers"));
    }

    static List<SavedServer> sorted(Registry registry, @Nullable String name) {
      return name != null
          ? List.of(registry.server(name))
          : registry.servers().stream()
              .sorted(Comparator.comparing(SavedServer::name, ALPHABETICAL))
              .toList();
    }

    /** Entry by entry, because a server's name says nothing about what is secret. */
    static JsonObject masked(Registry registry) {
      JsonObject.Builder all = JsonObject.builder();
      registry.servers().forEach(server -> all.put(server.name(), Masking.mask(server.written())));
      return all.build();
    }

    static String indented(String message) {
      return message.replace("\n", "\n    ");
    }
  }

  @Command(
      description = "List the saved servers.",
      footer = {"%nExample:", "  chela mcp list"})
  static final class Names extends Report {
    @Override
    int run(Registry registry) {
      report(
          registry,
          json ? masked(registry) : JsonObject.EMPTY,
          "OpenClaw-managed MCP servers",
          sorted(registry, null).stream().map(server -> "- " + server).toList());
      return OK;
    }
  }

  @Command(
      description = "Show one entry, or all, with secrets masked.",
      footer = {"%nExample:", "  chela mcp show docs --json"})
  static final class Show extends Report {
    @Parameters(arity = "0..1", paramLabel = "NAME")
    private @Nullable String name;

    @Override
    int run(Registry registry) {
      JsonObject shown =
          name == null ? masked(registry) : Masking.mask(registry.server(name).written());
      report(
          registry,
          shown,
          "OpenClaw-managed MCP server" + (name == null ? "s" : " " + Json.write(name)),
          List.of(Json.writeIndented(shown)));
      return OK;
    }
  }

  @Command(
      description = "Show how each server is set up, without connecting. --verbose shows more.",
      footer = {"%nExample:", "  chela mcp status --verbose"})
  static final class Status extends Report {
    @Override
    int run(Registry registry) {
      List<JsonObject> all = sorted(registry, null).stream().map(Status::status).toList();
      report(
          registry,
          JsonObject.of("path", registry.installation().toString(), "servers", all),
          "MCP server status",
          all.stream().map(this::lines).toList());
      return OK;
    }

    private static JsonObject status(SavedServer server) {
      JsonObject entry = server.written();
      boolean usable = server.transport() != null && server.faults().isEmpty();
      JsonObject.Builder status =
          JsonObject.builder()
              .put("name", server.name())
              .put("configured", true)
              .put("enabled", server.isEnabled())
              .put("ok", usable && server.isEnabled());
      if (usable) {
        status
            .put("transport", server.transport())
            .put("launch", server.launch())
            .put("requestTimeoutMs", server.requestMillis())
            .put("connectionTimeoutMs", server.connectMillis())
            .put("supportsParallelToolCalls", entry.isTrue("supportsParallelToolCalls"));
      }
      status
          .putOptional("toolFilter", entry.get("toolFilter"))
          .putOptional("codex", entry.get("codex"));
      if (server.direct().usesOAuth()) {
        status.put("auth", "oauth").putOptional("authStatus", McpSignIn.status(server.direct()));
      }
      return status
          .putOptional("proxied", server.isWrapped() ? server.direct().launch() : null)
          .putOptional("faults", server.faults().isEmpty() ? null : server.faults())
          .build();
    }

    private String lines(JsonObject status) {
      String state = status.object("authStatus").string("state", "unknown");
      String kind = status.isTrue("enabled") ? status.string("transport", "invalid") : "disabled";
      StringBuilder text =
          new StringBuilder("- " + status.get("name") + ": " + kind)
              .append(status.containsKey("auth") ? " oauth" : "")
              .append(state.equals("authorized") ? " authorized" : "")
              .append(status.containsKey("toolFilter") ? " tool-filtered" : "")
              .append(status.isTrue("supportsParallelToolCalls") ? " parallel" : "")
              .append(status.containsKey("proxied") ? " proxied" : "");
      status.strings("faults").forEach(fault -> text.append("\n  ! ").append(fault));
      if (console.verbose && status.containsKey("launch")) {
        text.append("\n  launch: ")
            .append(status.get("launch"))
            .append(
                "\n  timeouts: connect=%sms request=%sms"
                    .formatted(status.get("connectionTimeoutMs"), status.get("requestTimeoutMs")))
            .append(status.containsKey("auth") ? "\n  oauth: " + state : "")
            .append(
                status.containsKey("toolFilter") ? "\n  tools: " + status.get("toolFilter") : "");
      }
      return text.toString();
    }
  }

  @Command(
      description = "Say what is wrong with one server, or each, and what to do about it.",
      footer = {"%nExamples:", "  chela mcp doctor", "  chela mcp doctor docs --probe"})
  static final class Diagnose extends Report {
    @Parameters(arity = "0..1", paramLabel = "NAME")
    private @Nullable String name;

    @Option(names = "--probe", description = "Connect too.")
    private boolean probe;

    @Override
    int run(Registry registry) {
      List<SavedServer> chosen = sorted(registry, name);
      if (probe) {
        probing(chosen);
      }
      List<JsonObject> servers = Doctor.examine(registry, chosen, probe);
      boolean ok =
          servers.stream().allMatch(server -> server.isTrue("ok"))
              && registry.misplaced().isEmpty();
      List<String> lines = new ArrayList<>();
      for (JsonObject server : servers) {
        lines.add("- " + server.get("name") + (server.isTrue("ok") ? ": ok" : ": issues"));
        for (JsonObject issue : server.objects("issues", Function.identity())) {
          String level = issue.string("level", "");
          String mark = Map.of("error", "!", "warning", "-", "info", "i").get(level);
          lines.add("  " + mark + " " + level + ": " + indented(issue.string("message", "")));
        }
      }
      report(
          registry,
          JsonObject.of("path", registry.installation().toString(), "ok", ok, "servers", servers),
          "MCP doctor",
          lines);
      if (!ok) {
        console.log("MCP doctor found errors.");
      }
      return ok ? OK : FAILED;
    }
  }

  @Command(
      description = "Connect to one server, or each, and list its tools.",
      footer = {"%nExamples:", "  chela mcp probe", "  chela mcp probe docs --json"})
  static final class Connect extends Report {
    @Parameters(arity = "0..1", paramLabel = "NAME")
    private @Nullable String name;

    @Override
    int run(Registry registry) {
      List<SavedServer> chosen =
          name == null
              ? registry.servers().stream().filter(SavedServer::isEnabled).toList()
              : List.of(registry.enabledServer(name));
      probing(chosen);
      List<Probe> probes = Probe.run(chosen, false);
      JsonObject.Builder servers = JsonObject.builder();
      probes.stream()
          .filter(probe -> probe.failure() == null)
          .forEach(probe -> servers.put(probe.name(), probe.json()));
      List<JsonObject> failures =
          probes.stream().filter(probe -> probe.failure() != null).map(Probe::json).toList();
      report(
          registry,
          JsonObject.of(
              "generatedAt",
              Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(),
              "servers",
              servers.build(),
              "tools",
              probes.stream().flatMap(probe -> probe.toolNames().stream()).sorted().toList(),
              "diagnostics",
              failures),
          "MCP probe",
          probes.stream().map(Connect::lines).toList());
      if (!failures.isEmpty()) {
        console.log(
            "MCP probe failed for "
                + failures.stream()
                    .map(failure -> Json.write(failure.get("serverName")))
                    .collect(Collectors.joining(", "))
                + ".");
      }
      return failures.isEmpty() ? OK : FAILED;
    }

    private static String lines(Probe probe) {
      JsonObject summary = probe.json();
      if (probe.failure() != null) {
        return "! " + probe.name() + ": " + indented(summary.string("message", ""));
      }
      return "- "
          + probe.name()
          + ": "
          + summary.get("tools")
          + " tools"
          + (summary.containsKey("filteredTools")
              ? " (" + summary.get("filteredTools") + " filtered out)"
              : "")
          + (summary.isTrue("resources") ? ", resources" : "")
          + (summary.isTrue("prompts") ? ", prompts" : "")
          + ", Codex approval "
          + summary.get("codexApprovalMode")
          + (summary.containsKey("approvalHint") ? "\n  i " + summary.get("approvalHint") : "")
          + probe.toolNames().stream().map(tool -> "\n    " + tool).collect(Collectors.joining());
    }
  }
}
