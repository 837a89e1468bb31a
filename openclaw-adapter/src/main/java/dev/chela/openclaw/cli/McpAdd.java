package dev.chela.openclaw.cli;

import dev.chela.cli.ChelaException;
import dev.chela.cli.targets.ShellWords;
import dev.chela.cli.targets.Urls;
import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.openclaw.registry.Connections;
import dev.chela.openclaw.registry.EntryRules;
import dev.chela.openclaw.registry.Imports;
import dev.chela.openclaw.registry.Masking;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.Wrapping;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Stack;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Check that a server works, and save it.",
    footer = {
      "%nExamples:",
      "  chela mcp add calculator Calculator.java",
      "  chela mcp add weather target/weather.jar",
      "  chela mcp add files --command npx --arg -y --arg some-server",
      "  chela mcp add docs --url https://example.com/mcp --auth oauth"
    })
final class McpAdd extends McpCommand.Named {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "A .java file to serve, or a runnable .jar.")
  private @Nullable String source;

  @Option(
      names = "--command",
      paramLabel = "PROGRAM",
      description = "The program that is the server.")
  private @Nullable String command;

  @Option(
      names = "--arg",
      paramLabel = "WORD",
      description = "One argument of it. Repeat it for more.",
      parameterConsumer = Verbatim.class)
  private List<String> args = new ArrayList<>();

  @Option(
      names = "--env",
      paramLabel = "NAME=VALUE",
      description = "A variable for it. Repeat it for more.")
  private List<String> env = new ArrayList<>();

  @Option(names = "--cwd", paramLabel = "FOLDER", description = "Its working directory.")
  private @Nullable String cwd;

  @Option(names = "--url", paramLabel = "URL", description = "Where the server is.")
  private @Nullable String url;

  @Option(
      names = "--transport",
      paramLabel = "NAME",
      description = "streamable-http or sse; the default is to find out.")
  private @Nullable String transport;

  @Option(
      names = "--header",
      paramLabel = "'NAME: VALUE'",
      description = "A header to send. Repeat it for more.")
  private List<String> headers = new ArrayList<>();

  @Mixin private EntryOptions options = new EntryOptions();

  @Option(names = "--disabled", description = "Save it switched off.")
  private boolean disabled;

  @Option(names = "--no-probe", description = "Save it without connecting.")
  private boolean noProbe;

  /** A server's argument may look like one of our own flags. */
  static final class Verbatim implements CommandLine.IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // Picocli's interface has the Stack.
    public void consumeParameters(
        Stack<String> words,
        CommandLine.Model.ArgSpec option,
        CommandLine.Model.CommandSpec command) {
      if (words.isEmpty()) {
        throw new CommandLine.ParameterException(command.commandLine(), "--arg needs a value");
      }
      option.<List<String>>getValue().add(words.pop());
    }
  }

  @Override
  int run(Registry registry) {
    requireNew(registry);
    SavedServer server =
        registry.entry(
            name,
            Masking.unmask(
                EntryRules.canonical(options.applyTo(address(registry))), JsonObject.EMPTY));
    EntryRules.requireEffective(server, registry.entry(name, null));
    boolean probes = !noProbe && !disabled && !server.usesOAuth();
    if (url != null && transport == null) {
      server = server.with(server.written().with("transport", findTransport(server, probes)));
    }
    if (probes) {
      requireWorking(server, true);
    }
    JsonObject entry = server.written().withOptional("enabled", disabled ? false : null);
    save(
        registry,
        name,
        now -> {
          requireNew(now);
          return entry;
        });
    print("Saved MCP server " + Json.write(name) + " to " + registry.installation() + ".");
    if (server.usesOAuth()) {
      print("Sign in with: chela mcp login " + ShellWords.quote(name));
    }
    return OK;
  }

  private void requireNew(Registry registry) {
    if (registry.entries().containsKey(name)) {
      throw new ChelaException(
          "MCP server "
              + Json.write(name)
              + " already exists. Change it with chela mcp configure or set.");
    }
  }

  private JsonObject address(Registry registry) {
    if (source != null && !source.toLowerCase(Locale.ROOT).matches("(?s).*\\.(java|jar)")) {
      throw new ChelaException(
          "The word after the name must be a .java or .jar file. Give a program with --command and an --arg for each argument, or a --url.");
    } else if (Stream.of(source, command, url).filter(Objects::nonNull).count() != 1) {
      throw new ChelaException(
          "Give a name, and then exactly one of --command, --url and a .java or .jar file");
    } else if (command != null
        && command.matches("[\\w.-]+ .*")
        && !Files.exists(Path.of(command))) {
      throw new ChelaException("--command takes the program alone. Give each argument with --arg.");
    } else if (url != null && !(args.isEmpty() && env.isEmpty() && cwd == null)) {
      throw new ChelaException("--arg, --env and --cwd are for a command, not for a --url");
    } else if (url != null && transport != null && !transport.matches("sse|streamable-http")) {
      throw new ChelaException("--transport takes streamable-http or sse");
    } else if (url != null) {
      return JsonObject.of("url", url)
          .withOptional("transport", transport)
          .withOptional("headers", headers.isEmpty() ? null : Urls.headers(headers));
    } else if (options.needsHttp()
        || !headers.isEmpty()
        || (transport != null && !transport.equals("stdio"))) {
      throw new ChelaException(
          "--header, --transport, --auth and the OAuth and TLS flags are for a --url. A command takes --env.");
    } else if (source != null && !Files.isRegularFile(Path.of(source))) {
      throw new ChelaException("Cannot read " + source + ": no such file");
    }
    JsonObject entry =
        source != null
            ? Wrapping.forFile(Path.of(source), registry.installation())
            : JsonObject.of("command", command);
    JsonObject variables = entry.object("env").withAll(EntryOptions.variables(env));
    List<String> words = Stream.concat(entry.strings("args").stream(), args.stream()).toList();
    return Imports.withPinnedFolder(
        EntryOptions.builder(entry)
            .putOptional("args", words.isEmpty() ? null : words)
            .putOptional("env", variables.isEmpty() ? null : variables)
            .putOptional("cwd", cwd)
            .build(),
        Path.of("").toAbsolutePath());
  }

  /** OpenClaw would take a URL with no transport for SSE, so one is always saved. */
  static String findTransport(SavedServer server, boolean mayConnect) {
    for (String kind : mayConnect ? List.of("streamable-http", "sse") : List.<String>of()) {
      try {
        Connections.client(server.with(server.written().with("transport", kind))).connect().close();
        return kind;
      } catch (McpException e) {
        // Any other failure is for the probe to explain.
        if (!(e instanceof HttpStatusException refusal
            && List.of(400, 404, 405).contains(refusal.status()))) {
          break;
        }
      }
    }
    return Imports.likelyTransport(server.written().string("url", ""));
  }
}
