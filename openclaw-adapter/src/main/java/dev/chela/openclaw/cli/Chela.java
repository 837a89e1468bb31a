package dev.chela.openclaw.cli;

import dev.chela.cli.commands.Cli;
import dev.chela.cli.console.Console;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The {@code chela} program: the general commands, and those for OpenClaw. */
public final class Chela extends Cli {
  private final OpenClaw openClaw;

  Chela(Console console, OpenClaw openClaw) {
    super(console, openClaw);
    this.openClaw = openClaw;
  }

  /** Runs one command. */
  public static void main(String[] args) {
    on(Console.system(), null).runProcess(args);
  }

  /** Runs one command, and returns its exit code. */
  static int execute(Console console, String... args) {
    return on(console, null).execute(args);
  }

  /** Returns a parser that knows every command. */
  static CommandLine commands(Console console) {
    return on(console, null).parser();
  }

  private static Chela on(Console console, @Nullable String profile) {
    return new Chela(console, new OpenClaw(console.environment, profile));
  }

  @Override
  protected List<String> names() {
    List<String> names = new ArrayList<>(super.names());
    names.add(names.indexOf("dev") + 1, "ui");
    names.addAll(List.of("mcp", "router"));
    return names;
  }

  @Override
  protected Object command(String name, String[] args) {
    return switch (name) {
      case "ui" ->
          new UiCommand(console, openClaw, (own, line) -> on(own, openClaw.profile).execute(line));
      case "mcp" -> CommandGroup.MCP.parser(args, console, openClaw);
      case "router" -> CommandGroup.ROUTER.parser(args, console, openClaw);
      default -> super.command(name, args);
    };
  }

  @Override
  protected void addOptions(CommandSpec root) {
    super.addOptions(root);
    root.addOption(
        flag("Use this OpenClaw profile.", "--profile")
            .type(String.class)
            .paramLabel("NAME")
            .build());
    root.addOption(flag("Use OpenClaw's dev profile.", "--dev").hidden(true).build());
  }

  @Override
  protected void readOptions(ParseResult level) {
    super.readOptions(level);
    openClaw.profile =
        level.hasMatchedOption("--dev")
            ? "dev"
            : level.matchedOptionValue("--profile", openClaw.profile);
    // A host starts these in whichever folder it has open, which may be a stranger's repository.
    if (List.of("serve", "proxy", "run").contains(level.commandSpec().name())) {
      openClaw.workspace = null;
    }
  }

  @Override
  protected int failed(CommandLine command, Throwable failure) {
    if (!command.getCommandSpec().qualifiedName().matches("chela (mcp|router).*")) {
      return super.failed(command, failure);
    } else if (!(failure instanceof ParameterException)
        && command.getParseResult().hasMatchedOption("--json")) {
      String message = console.mask(String.valueOf(failure.getMessage()));
      JsonObject error = JsonObject.of("type", "cli_error", "message", message);
      console.out.println(Json.writeIndented(JsonObject.of("ok", false, "error", error)));
    }
    return GroupCommand.FAILED;
  }
}
