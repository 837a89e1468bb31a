package dev.chela.cli.commands;

import dev.chela.cli.ChelaException;
import dev.chela.cli.Folders;
import dev.chela.cli.console.Console;
import dev.chela.cli.console.LogFormat;
import dev.chela.cli.console.Questions;
import dev.chela.cli.targets.Targets;
import dev.chela.cli.targets.Urls;
import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ServerDescription;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.LogMessage;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The options of every command that connects to a server, and the connection itself. */
public final class TargetOptions {
  static final String HELP =
      "TARGET is a saved server's name, a URL, a .java file, a .jar file, or --stdio 'COMMAND ARGS'.";

  private final OptionSpec stdio =
      Options.text(
          "'COMMAND ARGS'",
          "Start the server with this command. Quotes work as in a shell, but nothing is expanded.",
          "--stdio");
  private final OptionSpec timeout =
      Options.text(
          "TIME",
          "How long the server may stay silent: seconds, or as in 500ms, 2m, 1h. The default is 30 to start and 60 to answer.",
          "--timeout");
  private final OptionSpec headers =
      Options.texts(
          "'NAME: VALUE'", "Send this header to a URL. Repeat it for more.", "-H", "--header");
  private final OptionSpec libraries = Options.classPath();

  private final Host host;
  private volatile Host.@Nullable SavedTarget saved;
  private boolean isSavedName;

  TargetOptions(Host host) {
    this.host = host;
  }

  /** Returns options under which a target is a saved name, even if it looks like a file or URL. */
  static TargetOptions forSavedNames(Host host) {
    TargetOptions options = new TargetOptions(host);
    options.isSavedName = true;
    return options;
  }

  /** Returns the options, for a command to mix in. */
  CommandSpec spec() {
    return CommandSpec.create()
        .addOption(libraries)
        .addOption(stdio)
        .addOption(timeout)
        .addOption(headers);
  }

  /** Returns the words that follow the target, which is the first unless an option gave it. */
  List<String> after(List<String> words) {
    if (stdio.getValue() == null && words.isEmpty()) {
      throw new ChelaException("Name a server. " + HELP);
    }
    // Check headers first. An unquoted one's value is among the words, which errors would print.
    if (!Urls.headers(Options.values(headers)).isEmpty() && !isUrl(words)) {
      throw new ChelaException("--header is for a target that is a URL");
    }
    return stdio.getValue() == null ? words.subList(1, words.size()) : words;
  }

  /** A server that the command line names, and a client for it that has no handlers yet. */
  record Target(String name, McpClient.Builder client) {}

  /** Finds the server. Each call gives a builder of its own. */
  Target resolve(List<String> words, Console console) {
    return resolve(words, console, transport -> transport);
  }

  /**
   * Like {@link #resolve(List, Console)}, with the transport that {@code wrap} makes of its own.
   */
  Target resolve(List<String> words, Console console, UnaryOperator<ClientTransport> wrap) {
    LogFormat.install();
    Duration limit = limit();
    Target found;
    if (stdio.getValue() == null && !isUrl(words) && !isFile(words)) {
      found = saved(words.get(0), console, wrap);
    } else {
      ClientTransport transport = transport(words, console);
      found = new Target(transport.toString(), McpClient.builder(wrap.apply(transport)));
    }
    McpClient.Builder builder = found.client().clientInfo("chela", Cli.version());
    return new Target(found.name(), limit == null ? builder : builder.connectTimeout(limit));
  }

  /** Runs {@code work} with a client of the target. The server has ended when this returns. */
  <T> T connect(List<String> words, Console console, Function<McpClient, T> work) {
    // The target is not named, since a URL may hold a secret.
    boolean compiles = !words.isEmpty() && words.get(0).endsWith(".java");
    console.busy(compiles ? "Compiling and starting the server" : "Connecting");
    Target target = resolve(words, console);
    McpClient.Builder builder = target.client();
    Duration limit = limit();
    Questions questions = new Questions(console, target.name());
    if (console.interactive) {
      builder.onElicitation(questions::ask).onUrlElicitation(questions::ask);
    }
    if (console.verbose) {
      builder.onLog(LogLevel.DEBUG, message -> console.log(describe(message)));
    }

    McpClient client = builder.build();
    Thread worker = Thread.currentThread();
    CountDownLatch ended = new CountDownLatch(1);
    // Ctrl-C kills the child too. Close the client, or it would restart the child.
    Thread onExit =
        new Thread(
            () -> {
              console.exiting = true;
              console.clearStatus();
              console.endPrompt(false);
              if (isUrl(words)) {
                interrupt(worker, ended);
              }
              client.close();
            });
    Runtime.getRuntime().addShutdownHook(onExit);
    try (client) {
      questions.comeFrom(start(client).info());
      return work.apply(limit == null ? client : client.with(new CallOptions().timeout(limit)));
    } finally {
      ended.countDown();
      removeHook(onExit, console);
    }
  }

  public static void removeHook(Thread hook, Console console) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      console.exiting = true;
    }
  }

  /** Returns a value that changes when a saved target's address does, or on a reload. */
  Object version() {
    return saved == null ? "" : saved.version();
  }

  /** Returns whether the host lets a method through to the target. */
  boolean permits(String method) {
    return saved == null || saved.permits(method);
  }

  /** Says that a target is none of the saved names. */
  public static ChelaException unknown(String name, Set<String> savedNames) {
    String hint = Spelling.suggestion(name, savedNames);
    return new ChelaException(
        "Unknown target " + Json.write(Secrets.mask(name)) + "." + hint + " " + HELP);
  }

  private Target saved(String name, Console console, UnaryOperator<ClientTransport> wrap) {
    if (saved == null) {
      saved = host.saved(name);
    }
    McpClient.Builder client = saved.client(console, wrap);
    if (!Options.paths(libraries).isEmpty()) {
      throw new ChelaException("--classpath is for a .java or .jar target, not for a saved server");
    }
    return new Target(name, client);
  }

  /** Returns whether the target is a source file or a jar. */
  boolean isFile(List<String> words) {
    return stdio.getValue() == null
        && !isSavedName
        && !isUrl(words)
        && words.get(0).matches("(?is).*\\.(java|jar)");
  }

  private boolean isUrl(List<String> words) {
    return stdio.getValue() == null && !isSavedName && Urls.isUrl(words.get(0));
  }

  private ClientTransport transport(List<String> words, Console console) {
    if (!isUrl(words)) {
      Targets targets =
          new Targets(
              Options.paths(libraries),
              Folders.cache(console.environment),
              console::log,
              console.verbose,
              host::withholdSecrets);
      return stdio.getValue() == null
          ? targets.named(words.get(0))
          : targets.command(stdio.getValue());
    } else if (!Options.paths(libraries).isEmpty()) {
      throw new ChelaException("--classpath is for a .java or .jar target, not for a URL");
    }
    Map<String, String> sent = Urls.headers(Options.values(headers));
    sent.values().forEach(console::hide);
    Secrets.hiddenIn(words.subList(0, 1)).forEach(console::hide);
    return Urls.transport(words.get(0), sent, console.environment);
  }

  /**
   * A server at a URL outlives this command, so the call gets a moment to cancel its work there.
   */
  private static void interrupt(Thread worker, CountDownLatch ended) {
    worker.interrupt();
    try {
      boolean unused = ended.await(2, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Connects under the connect timeout alone, whose failure quotes what the server printed. */
  private static ServerDescription start(McpClient client) {
    try {
      return client.server();
    } catch (McpTimeoutException e) {
      // Name the command's option in place of the client's setting.
      throw new ChelaException(
          String.valueOf(e.getMessage())
              .replace("(connectTimeout)", "(--timeout allows more time)"),
          e);
    }
  }

  private static String describe(LogMessage message) {
    return "["
        + (message.level().id() + " " + Console.oneLine(message.logger())).strip()
        + "] "
        + (message.data() instanceof String text ? text : Json.write(message.data()));
  }

  private @Nullable Duration limit() {
    String text = timeout.getValue();
    return text == null ? null : duration("--timeout", text);
  }

  public static Duration duration(String option, String text) {
    Matcher parts = Pattern.compile("(\\d*\\.?\\d+) ?(ms|s|m|h|)").matcher(text);
    if (parts.matches()) {
      int unit = Map.of("ms", 1, "m", 60_000, "h", 3_600_000).getOrDefault(parts.group(2), 1000);
      long millis = Math.round(Double.parseDouble(parts.group(1)) * unit);
      if (millis > 0) {
        return Duration.ofMillis(Math.min(millis, Duration.ofDays(365).toMillis()));
      }
    }
    throw new ChelaException(
        option + " takes a positive time, such as 30, 500ms or 2m, but got " + Json.describe(text));
  }
}
