package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.cli.commands.Cli;
import dev.chela.cli.commands.ServeOptions;
import dev.chela.cli.commands.TargetOptions;
import dev.chela.cli.commands.TokenOption;
import dev.chela.cli.console.LogFormat;
import dev.chela.cli.console.Table;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.router.Listing;
import dev.chela.mcp.router.ToolRouter;
import dev.chela.mcp.server.McpServer;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.RouterConfig;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.router.CliArtifacts;
import dev.chela.openclaw.router.Routing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands under {@code chela router} that use the index. */
final class RouterCommands {
  private RouterCommands() {}

  /** A command whose router, with its servers, ends with it. */
  private abstract static class Routed extends GroupCommand {
    @Override
    public Integer call() throws InterruptedException {
      LogFormat.install();
      try (Routing routing = new Routing(openClaw.installation(), hasShell())) {
        Thread onExit = new Thread(routing::close, "chela-router-stop");
        Runtime.getRuntime().addShutdownHook(onExit);
        try {
          return run(routing);
        } finally {
          TargetOptions.removeHook(onExit, console);
        }
      }
    }

    boolean hasShell() {
      return true;
    }

    abstract int run(Routing routing) throws InterruptedException;
  }

  @Command(
      description = {
        "Serve mcp_search and mcp_call.",
        "Over HTTP, clients need the bearer token in --token-file or CHELA_ROUTER_TOKEN."
      },
      footer = {
        "%nExamples:",
        "  chela router serve",
        "  chela router serve --transport streamable-http --token-file token"
      })
  static final class Serve extends Routed {
    @Mixin private ServeOptions serving = new ServeOptions();
    @Mixin private TokenOption token = new TokenOption();

    @Override
    boolean hasShell() {
      return !serving.isHttp();
    }

    @Override
    int run(Routing routing) {
      McpServer.Builder server = McpServer.builder("chela-router", Cli.version());
      token.protect(server, "router", serving, console);
      routing.router().serve(server).run(serving.arguments().toArray(new String[0]));
      return OK;
    }
  }

  @Command(
      description = "Show what mcp_search gives a model.",
      footer = {"%nExample:", "  chela router search read a file"})
  static final class Search extends Routed {
    @Parameters(arity = "1..*", paramLabel = "QUERY")
    private List<String> words = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "How many tools to show, up to 20.")
    private @Nullable Integer limit;

    @Option(names = "--schema", description = "Show whole input schemas.")
    private boolean schema;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    int run(Routing routing) {
      ToolResult found =
          routing.router().cards(String.join(" ", words), limit, schema ? true : null);
      console.print(json ? Json.writeIndented(found.structuredContent()) : found.text());
      return OK;
    }
  }

  @Command(
      description = "List the routed servers, and what the index has of each.",
      footer = {"%nExample:", "  chela router list --json"})
  static final class Overview extends Routed {
    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    int run(Routing routing) {
      JsonObject overview = routing.overview();
      List<JsonObject> servers = overview.objects("servers", server -> server);
      if (json) {
        console.print(Json.writeIndented(overview));
      } else if (servers.isEmpty()) {
        console.print(
            "No servers are routed; "
                + routing.registry().routerConfig().serversFile()
                + " has none. Add one with chela router add, or chela router setup.");
      } else {
        Table table = new Table().row("NAME", "TRANSPORT", "TOOLS", "STATUS", "ENDPOINT");
        servers.forEach(
            server ->
                table.row(
                    Stream.of("name", "transport", "tools", "status", "endpoint")
                        .map(
                            key ->
                                String.valueOf(server.get(key))
                                    .replaceFirst("(?s)^(.{49}).{2,}", "$1…"))
                        .toArray(String[]::new)));
        console.print(table.render(0));
        servers.stream()
            .filter(server -> server.containsKey("error"))
            .forEach(
                server -> console.print("! " + server.get("name") + ": " + server.get("error")));
        console.print(
            "\n"
                + overview.get("tools")
                + " tools in "
                + overview.get("index")
                + (overview.containsKey("indexedAt")
                    ? ", last indexed at " + overview.get("indexedAt")
                    : "")
                + ".\n"
                + ranking(overview));
      }
      return OK;
    }
  }

  @Command(
      description = "Ask the servers for their tools, and embed what has changed.",
      footer = {"%nExample:", "  chela router reindex --server files"})
  static final class Reindex extends Routed {
    @Option(names = "--server", paramLabel = "NAME", description = "Only this one.")
    private @Nullable String only;

    @Override
    int run(Routing routing) throws InterruptedException {
      Registry registry = routing.registry();
      RouterConfig config = registry.routerConfig();
      ToolRouter router = routing.router();
      List<String> names =
          only != null
              ? List.of(registry.enabledServer(only).name())
              : registry.servers().stream()
                  .filter(SavedServer::isEnabled)
                  .map(SavedServer::name)
                  .toList();
      List<String> due = names;
      long pause = config.number("indexer.initialRetryDelay", 2_000).longValue();
      for (int retries = config.retries(); ; retries--, pause *= 2) {
        router.reindex(
            due,
            (done, all, what) -> console.status("%s: %.0f of %.0f".formatted(what, done, all)));
        // A server that crashes or is missing would only do the same again.
        Map<String, Listing> listings = router.listings();
        due =
            due.stream()
                .filter(
                    name ->
                        listings.get(name) != null
                            && listings.get(name).failure() != null
                            && !registry.server(name).direct().isStdio()
                            && String.valueOf(listings.get(name).failure())
                                .matches("(?s).*(HTTP (429|5\\d\\d)|refused|reset).*"))
                .toList();
        if (due.isEmpty() || retries == 0) {
          break;
        }
        console.status("Waiting to try " + String.join(", ", due) + " again");
        Thread.sleep(
            Math.max(
                0, Math.min(pause, config.number("indexer.maxRetryDelay", 30_000).longValue())));
      }
      console.clearStatus();
      JsonObject overview = routing.overview();
      List<JsonObject> failed =
          overview.objects("servers", server -> server).stream()
              .filter(server -> names.contains(server.get("name")) && server.containsKey("error"))
              .toList();
      failed.forEach(
          server ->
              console.warn(Json.write(server.get("name")) + " failed: " + server.get("error")));
      if (config.settings().object("indexer").isTrue("generateCliArtifacts")) {
        router.catalogue().status().stream()
            .filter(server -> names.contains(server.name()) && server.cause() == null)
            .forEach(server -> generate(registry, server));
      }
      console.print(
          "Indexed "
              + (names.size() - failed.size())
              + " of "
              + names.size()
              + " servers. The index has "
              + overview.get("tools")
              + " tools. "
              + ranking(overview));
      return failed.isEmpty()
              && (router.modelFailure() == null || !config.settings().containsKey("embedding"))
          ? OK
          : FAILED;
    }

    private void generate(Registry registry, ServerStatus server) {
      try {
        console.print(
            "Wrote " + CliArtifacts.generate(registry, server.name(), server.prefix()) + ".");
      } catch (ChelaException e) {
        console.warn(String.valueOf(e.getMessage()));
      }
    }
  }

  private static String ranking(JsonObject overview) {
    return overview.containsKey("modelError")
        ? "Ranking is by BM25 alone. " + overview.get("modelError")
        : "Ranking is by BM25 and " + overview.get("model") + ".";
  }
}
