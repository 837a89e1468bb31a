package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.cli.targets.ShellWords;
import dev.chela.cli.targets.Urls;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.registry.Imports;
import dev.chela.openclaw.registry.Masking;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.router.Setup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands under {@code chela router} that change its list of servers. */
final class RouterEdits {
  private RouterEdits() {}

  /** A running router follows the list by itself, but its entry in OpenClaw has to be told. */
  abstract static class Edit extends McpCommand.Named {
    @Override
    Registry registry() {
      return Registry.routed(openClaw.installation());
    }

    final int done(String what) {
      Setup.refresh(openClaw.installation());
      print(what + " " + Json.write(name) + ".");
      return OK;
    }
  }

  @Command(
      description = "Check that a server works, and route to it.",
      footer = {
        "%nExamples:",
        "  chela router add files -- npx -y some-server",
        "  chela router add docs https://example.com/mcp --auth oauth"
      })
  static final class Add extends Edit {
    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "COMMAND_OR_URL",
        description = "Put -- first if an argument starts with a dash.")
    private List<String> words = new ArrayList<>();

    @Option(
        names = "--transport",
        paramLabel = "NAME",
        description = "stdio, sse or http; the default is to find out.")
    private @Nullable String transport;

    @Option(
        names = "--env",
        paramLabel = "NAME=VALUE",
        description = "A variable for a command. Repeat it for more.")
    private List<String> env = new ArrayList<>();

    @Option(
        names = "--header",
        paramLabel = "'NAME: VALUE'",
        description = "A header for a URL. Repeat it for more.")
    private List<String> headers = new ArrayList<>();

    @Option(names = "--auth", paramLabel = "oauth", description = "Sign in with chela mcp login.")
    private @Nullable String auth;

    @Option(names = "--timeout", paramLabel = "MS", description = "How long it may take to start.")
    private @Nullable Integer timeout;

    @Option(names = "--no-probe", description = "Save it without connecting.")
    private boolean noProbe;

    /** The plugin's flag for what is always done here. */
    @Option(names = "--file", hidden = true)
    boolean file;

    @Override
    int run(Registry registry) {
      requireNew(registry);
      boolean isUrl = Urls.isUrl(words.get(0));
      if (transport != null && !transport.matches(isUrl ? "sse|(streamable-)?http" : "stdio")) {
        throw new ChelaException(
            "--transport takes http or sse for a URL, and stdio for a command");
      } else if (isUrl ? words.size() > 1 || !env.isEmpty() : !headers.isEmpty() || auth != null) {
        throw new ChelaException(
            "Arguments and --env are for a command, and --header and --auth for a URL");
      }
      JsonObject entry =
          isUrl
              ? JsonObject.of("url", words.get(0))
                  .withOptional("headers", headers.isEmpty() ? null : Urls.headers(headers))
                  .withOptional("auth", auth)
              : Imports.withPinnedFolder(
                  JsonObject.of("command", words.get(0), "args", words.subList(1, words.size()))
                      .withOptional("env", env.isEmpty() ? null : EntryOptions.variables(env)),
                  Path.of("").toAbsolutePath());
      SavedServer server =
          registry.entry(
              name,
              Masking.unmask(entry, JsonObject.EMPTY).withOptional("connectionTimeoutMs", timeout));
      server.requireValid();
      boolean probes = !noProbe && auth == null;
      if (isUrl) {
        String kind =
            transport == null
                ? McpAdd.findTransport(server, probes)
                : transport.equals("sse") ? transport : "streamable-http";
        server = server.with(server.written().with("transport", kind));
      }
      if (probes) {
        requireWorking(server, false);
      }
      JsonObject saved = server.written();
      save(
          registry,
          name,
          now -> {
            requireNew(now);
            return saved;
          });
      int code = done("Added");
      print("The next search, or chela router reindex, will index it.");
      return code;
    }

    private void requireNew(Registry registry) {
      if (registry.entries().containsKey(name)) {
        throw new ChelaException(
            "The router already has "
                + Json.write(name)
                + ". Change it with chela router control, or remove it first.");
      }
    }
  }

  @Command(
      description = "Stop routing to a server, and forget it.",
      footer = {"%nExample:", "  chela router remove files"})
  static final class Remove extends Edit {
    @Override
    int run(Registry registry) {
      save(registry, registry.server(name).name(), now -> null);
      if (Setup.isMoved(registry.server(name))) {
        print(
            "It is still in OpenClaw's list, switched off. To use it there: chela mcp configure "
                + ShellWords.quote(name)
                + " --enable");
      }
      return done("Removed");
    }
  }

  @Command(
      description = "Route to a server again.",
      footer = {"%nExample:", "  chela router enable files"})
  static final class Enable extends Edit {
    @Override
    int run(Registry registry) {
      edit(registry, name, server -> server.written().without("enabled"));
      return done("Enabled");
    }
  }

  @Command(
      description = "Stop routing to a server, but keep its entry.",
      footer = {"%nExample:", "  chela router disable files"})
  static final class Disable extends Edit {
    @Override
    int run(Registry registry) {
      edit(registry, name, server -> server.written().with("enabled", false));
      return done("Disabled");
    }
  }
}
