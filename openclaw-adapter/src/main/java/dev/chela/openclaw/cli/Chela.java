package dev.chela.openclaw.cli;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.openclaw.ChelaException;
import dev.chela.openclaw.source.CompileException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code chela} program. */
public final class Chela {
  static final int OK = 0;
  static final int TOOL_FAILED = 1;
  static final int FAILED = 2;

  private static final List<String> COMMANDS =
      List.of(
          "call",
          "inspect",
          "lint",
          "run",
          "proxy",
          "dev",
          "ui",
          "classpath",
          "init",
          "mcp",
          "router");

  /** Their commands exit with 0 or 1, as OpenClaw's do. */
  private static final List<String> GROUPS = List.of("mcp", "router");

  /** What other programs call the same thing. */
  private static final List<List<String>> SYNONYMS =
      List.of(
          List.of("unset", "remove", "rm", "delete"),
          List.of("list", "ls"),
          List.of("show", "get"));

  private final Console console;

  private Chela(Console console) {
    this.console = console;
  }

  /** Runs one command. */
  public static void main(String[] args) {
    // Picocli would load java.sql and java.time for conversions that no option needs.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.setProperty("picocli.disable.closures", "true");
    Console console = Console.system();
    Chela chela = new Chela(console);
    // The threads of a program that "run" starts are the user's own, and so are their traces.
    if (!List.of(args).contains("run")) {
      Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> chela.report(failure));
    }
    int exitCode = chela.execute(args);
    // A program that "run" has started may still be serving, on threads of its own.
    if (exitCode != OK) {
      System.exit(exitCode);
    }
  }

  /** Runs one command, and returns its exit code. */
  static int execute(Console console, String... args) {
    return new Chela(console).execute(args);
  }

  /** Returns a parser that knows every command. */
  static CommandLine commands(Console console) {
    return new Chela(console).parser(new String[0]);
  }

  static String version() {
    return requireNonNullElse(Chela.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  private Object command(String name, String[] args) {
    return switch (name) {
      case "call" -> new CallCommand(console).spec();
      case "inspect" -> new InspectCommand(console);
      case "lint" -> new LintCommand(console);
      case "run" -> new RunCommand(console);
      case "proxy" -> new ProxyCommand(console);
      case "dev" -> new PageCommand.Dev(console);
      case "ui" -> new PageCommand.Ui(console);
      case "classpath" -> new ClasspathCommand(console);
      case "init" -> new InitCommand(console);
      case "mcp" ->
          group(
              new McpCommand.Group(),
              McpCommand.NAMES,
              McpCommand::command,
              args,
              "chela mcp add calculator Calculator.java");
      case "router" ->
          group(
              new RouterCommands.Group(),
              RouterCommands.NAMES,
              RouterCommands::command,
              args,
              "chela router search read a file");
      default -> throw new IllegalArgumentException(name);
    };
  }

  /** Returns a group, with only the command that will run if that is plain to see. */
  private CommandLine group(
      Object description,
      List<String> names,
      BiFunction<String, Console, Object> commands,
      String[] args,
      String example) {
    CommandLine group = new CommandLine(description);
    group.getCommandSpec().usageMessage().footer("%nExample:", "  " + example);
    for (String name :
        args.length > 1 && GROUPS.contains(args[0]) && names.contains(args[1])
            ? List.of(args[1])
            : names) {
      group.addSubcommand(name, commands.apply(name, console));
    }
    return group;
  }

  private int execute(String[] args) {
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
      return e.getCommandLine().getCommandSpec().qualifiedName().matches("chela (mcp|router).*")
          ? McpCommand.FAILED
          : FAILED;
    } catch (Exception | Error e) {
      console.clearStatus();
      report(e);
      ParseResult group =
          parser.getParseResult() == null ? null : parser.getParseResult().subcommand();
      if (group == null || !GROUPS.contains(group.commandSpec().name())) {
        return FAILED;
      }
      if (group.hasSubcommand() && group.subcommand().hasMatchedOption("--json")) {
        console.out.println(
            Json.writeIndented(
                JsonObject.of(
                    "ok",
                    false,
                    "error",
                    JsonObject.of(
                        "type",
                        "cli_error",
                        "message",
                        console.mask(String.valueOf(e.getMessage()))))));
      }
      return McpCommand.FAILED;
    }
  }

  private CommandLine parser(String[] args) {
    CommandSpec root = CommandSpec.create().name("chela");
    root.usageMessage()
        .description("Runs, inspects and calls MCP servers.")
        .synopsisSubcommandLabel("COMMAND")
        .footer(
            "%nExample:",
            "  chela call Calculator.java add a=2 b=3",
            "",
            "chela COMMAND --help describes a command.");
    root.addOption(flag("Show this help.", "-h", "--help").usageHelp(true).build());
    root.addOption(flag("Show stack traces, and every server's log.", "-v", "--verbose").build());
    root.addOption(
        flag("Show the version.", "-V", "--version")
            .scopeType(ScopeType.LOCAL)
            .versionHelp(true)
            .build());
    root.addOption(
        flag("Use this OpenClaw profile.", "--profile")
            .type(String.class)
            .paramLabel("NAME")
            .build());
    root.addOption(flag("Use OpenClaw's dev profile.", "--dev").hidden(true).build());
    CommandLine parser = new CommandLine(root);
    // Reading a command's annotations takes time, so only the one that will run is read.
    for (String name :
        args.length > 0 && COMMANDS.contains(args[0]) ? List.of(args[0]) : COMMANDS) {
      parser.addSubcommand(name, command(name, args));
    }
    // "--args @file" is ours to read.
    return parser.setExpandAtFiles(false);
  }

  private static OptionSpec.Builder flag(String description, String... names) {
    return OptionSpec.builder(names).description(description).scopeType(ScopeType.INHERIT);
  }

  private int dispatch(ParseResult parsed) throws Exception {
    ParseResult last = parsed;
    boolean help = false;
    for (ParseResult level = parsed; level != null; level = level.subcommand()) {
      console.verbose |= level.hasMatchedOption("--verbose");
      help |= level.isUsageHelpRequested();
      console.profile =
          level.hasMatchedOption("--dev")
              ? "dev"
              : level.matchedOptionValue("--profile", console.profile);
      last = level;
    }
    CommandLine command = last.commandSpec().commandLine();
    help |= GROUPS.contains(command.getCommandName());
    // A host starts these in whichever folder it has open, which may be a stranger's repository.
    if (List.of("serve", "proxy", "run").contains(command.getCommandName())) {
      console.workspace = null;
    }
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

  private static String usageError(ParameterException error, List<String> args) {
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
        if (word.equals("--args") && command.userObject() instanceof McpAdd) {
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

  private static String commandHint(String word, CommandSpec parent) {
    Set<String> names = parent.subcommands().keySet();
    for (List<String> synonyms : SYNONYMS) {
      for (String name : synonyms) {
        if (synonyms.contains(word) && names.contains(name)) {
          return " Did you mean \"" + name + "\"?";
        }
      }
    }
    // It may be a command of another group, or of none.
    String elsewhere =
        McpCommand.NAMES.contains(word)
            ? "mcp " + word
            : RouterCommands.NAMES.contains(word)
                ? "router " + word
                : COMMANDS.contains(word) ? word : "";
    return elsewhere.isEmpty()
        ? Spelling.suggestion(word, names)
        : " Did you mean \"chela " + elsewhere + "\"?";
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
