package dev.chela.cli.commands;

import static java.util.Objects.requireNonNullElse;

import dev.chela.cli.ChelaException;
import dev.chela.cli.console.Console;
import dev.chela.cli.source.CompileException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Parses one command line, runs its command, and reports a failure. A program adds commands and
 * options of its own by overriding the protected methods.
 */
public class Cli {
  public static final int OK = 0;
  static final int TOOL_FAILED = 1;
  static final int FAILED = 2;

  /** What other programs call the same thing. */
  private static final List<List<String>> SYNONYMS =
      List.of(
          List.of("unset", "remove", "rm", "delete"),
          List.of("list", "ls"),
          List.of("show", "get"));

  protected final Console console;
  private final Host host;

  public Cli(Console console, Host host) {
    this.console = console;
    this.host = host;
  }

  /** Runs one command as the whole process, which exits if it fails. */
  public final void runProcess(String... args) {
    // Picocli would load java.sql and java.time for conversions that no option needs.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.setProperty("picocli.disable.closures", "true");
    // Jetty's client would start all of JMX to choose between 8 and 16, for the padding of a queue.
    System.getProperties().putIfAbsent("org.eclipse.jetty.util.referencesPerCacheLine", "16");
    // The threads of a program that "run" starts are the user's own, and so are their traces.
    if (!List.of(args).contains("run")) {
      Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> report(failure));
    }
    int exitCode = execute(args);
    // A program that "run" has started may still be serving, on threads of its own.
    if (exitCode != OK) {
      System.exit(exitCode);
    }
  }

  public static String version() {
    return requireNonNullElse(Cli.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  /** Returns the names of the commands, in the order of the help. */
  protected List<String> names() {
    return List.of("call", "inspect", "lint", "run", "proxy", "dev", "classpath", "init");
  }

  /** Returns one of the {@link #names}, in a form that picocli takes. */
  protected Object command(String name, String[] args) {
    return switch (name) {
      case "call" -> new CallCommand(console, host).spec();
      case "inspect" -> new InspectCommand(console, host);
      case "lint" -> new LintCommand(console, host);
      case "run" -> new RunCommand(console);
      case "proxy" -> new ProxyCommand(console, host);
      case "dev" -> new PageCommand.Dev(console, host);
      case "classpath" -> new ClasspathCommand(console);
      case "init" -> new InitCommand(console, host.name());
      default -> throw new IllegalArgumentException(name);
    };
  }

  /** Adds the options that every command takes. */
  protected void addOptions(CommandSpec root) {
    root.addOption(flag("Show this help.", "-h", "--help").usageHelp(true).build());
    root.addOption(flag("Show stack traces, and every server's log.", "-v", "--verbose").build());
    root.addOption(
        flag("Show the version.", "-V", "--version")
            .scopeType(ScopeType.LOCAL)
            .versionHelp(true)
            .build());
  }

  /** Reads those options at one level of the command line, outermost first. */
  protected void readOptions(ParseResult level) {
    console.verbose |= level.hasMatchedOption("--verbose");
  }

  /** Returns the exit code of a command whose failure has been reported. */
  protected int failed(CommandLine command, Throwable failure) {
    return FAILED;
  }

  /** Runs one command, and returns its exit code. */
  public final int execute(String... args) {
    if (args.length > 0 && args[0].equals("help")) {
      return execute(
          Stream.concat(Stream.of(args).skip(1), Stream.of("--help")).toArray(String[]::new));
    }
    CommandLine parser = parser(args);
    try {
      int exitCode = dispatch(parser.parseArgs(args));
      if (console.out.checkError()) {
        throw new ChelaException("Cannot write to standard output");
      }
      return exitCode;
    } catch (ParameterException e) {
      console.warn(usageError(e, List.of(args)));
      return failed(e.getCommandLine(), e);
    } catch (Exception | Error e) {
      console.clearStatus();
      report(e);
      ParseResult parsed = parser.getParseResult();
      List<CommandLine> levels = parsed == null ? List.of(parser) : parsed.asCommandLineList();
      return failed(levels.get(levels.size() - 1), e);
    }
  }

  /** Returns a parser for these arguments. Given none, it knows every command. */
  public final CommandLine parser(String... args) {
    CommandSpec root = CommandSpec.create().name("chela");
    root.usageMessage()
        .description("Runs, inspects and calls MCP servers.")
        .synopsisSubcommandLabel("COMMAND")
        .footer(
            "%nExample:",
            "  chela call Calculator.java add a=2 b=3",
            "",
            "chela COMMAND --help describes a command.");
    addOptions(root);
    CommandLine parser = new CommandLine(root);
    // Reading a command's annotations takes time, so only the one that will run is read.
    for (String name : args.length > 0 && names().contains(args[0]) ? List.of(args[0]) : names()) {
      parser.addSubcommand(name, command(name, args));
    }
    // Picocli must not expand "--args @file": the command reads that file itself.
    return parser.setExpandAtFiles(false);
  }

  protected static OptionSpec.Builder flag(String description, String... names) {
    return OptionSpec.builder(names).description(description).scopeType(ScopeType.INHERIT);
  }

  private int dispatch(ParseResult parsed) throws Exception {
    ParseResult last = parsed;
    boolean help = false;
    for (ParseResult level = parsed; level != null; level = level.subcommand()) {
      readOptions(level);
      help |= level.isUsageHelpRequested();
      last = level;
    }
    CommandLine command = last.commandSpec().commandLine();
    // A group of commands that is named alone shows its help.
    help |= command.getParent() != null && !command.getSubcommands().isEmpty();
    if (parsed.isVersionHelpRequested()) {
      console.out.println("chela " + version());
      return OK;
    } else if (!help && command.getCommand() instanceof Callable<?> action) {
      return (Integer) action.call();
    }
    command.usage(
        help ? console.out : console.err,
        help && console.hasColour() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF);
    return help ? OK : FAILED;
  }

  private String usageError(ParameterException error, List<String> args) {
    CommandSpec command = error.getCommandLine().getCommandSpec();
    // An option's value may be a secret.
    String problem =
        String.valueOf(error.getMessage())
            .replaceFirst("(?s)(but found '(--[\\w-]+|-\\w)).*", "$1'");
    // A misspelt option is likelier the cause than whatever then seems to be missing.
    List<String> unmatched =
        error instanceof UnmatchedArgumentException stray
            ? stray.getUnmatched()
            : error.getCommandLine().getUnmatchedArguments();
    if (!unmatched.isEmpty()) {
      // What follows an "=" or a ":" may be a secret.
      String word = unmatched.get(0).replaceFirst("(?s)[=:].*", "");
      if (word.matches("(?s)-\\D.*")) {
        String hint = Spelling.suggestion(word, command.optionsMap().keySet());
        if (hint.isEmpty() && command.userObject() instanceof CallCommand) {
          hint =
              " Write a tool's argument as "
                  + word.replaceFirst("^-+", "")
                  + (standsAlone(word, args) ? "=true." : "=VALUE.");
        }
        if (word.equals("--args") && command.optionsMap().containsKey("--arg")) {
          hint = " Write --arg once for each argument, as in --arg -y --arg some-server.";
        }
        problem = "Unknown option " + word + "." + hint;
      } else if (!command.subcommands().isEmpty()) {
        problem = "Unknown command " + Json.describe(word) + "." + commandHint(word, command);
      } else {
        problem = "Unexpected argument " + Json.describe(word) + ".";
      }
    }
    return problem + "\nSee " + command.qualifiedName() + " --help.";
  }

  private String commandHint(String word, CommandSpec parent) {
    Set<String> names = parent.subcommands().keySet();
    for (List<String> synonyms : SYNONYMS) {
      for (String name : synonyms) {
        if (synonyms.contains(word) && names.contains(name)) {
          return " Did you mean \"" + name + "\"?";
        }
      }
    }
    // It may be a command of another group, or of none.
    for (CommandLine command : parser().getSubcommands().values()) {
      if (command.getCommandName().equals(word)) {
        return " Did you mean \"chela " + word + "\"?";
      } else if (command.getSubcommands().containsKey(word)) {
        return " Did you mean \"chela " + command.getCommandName() + " " + word + "\"?";
      }
    }
    return Spelling.suggestion(word, names);
  }

  /** Returns whether an option was written with no value, joined to it or after it. */
  private static boolean standsAlone(String option, List<String> args) {
    int next = args.indexOf(option) + 1;
    return next > 0 && (next == args.size() || args.get(next).matches("(?s)-\\D.*|.*=.*"));
  }

  private void report(Throwable failure) {
    if (console.exiting) {
      return;
    } else if (failure instanceof CompileException) {
      console.err.println(failure.getMessage());
    } else if (failure instanceof RpcException error) {
      Object data = error.data();
      console.warn(
          "The server answered with error "
              + error.code()
              + ": "
              + error.getMessage()
              + (data == null ? "" : "\n" + Json.write(data)));
    } else if (failure instanceof ChelaException
        || failure instanceof McpException
        || failure instanceof InvalidPathException) {
      console.warn(String.valueOf(failure.getMessage()));
    } else {
      console.warn("Unexpected " + failure + (console.verbose ? "" : "\n--verbose shows where."));
    }
    if (console.verbose) {
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      console.log(trace.toString());
    }
  }
}
