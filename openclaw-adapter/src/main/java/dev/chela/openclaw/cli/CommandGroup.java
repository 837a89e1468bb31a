package dev.chela.openclaw.cli;

import dev.chela.cli.console.Console;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The groups {@code chela mcp} and {@code chela router}, and the commands in each. */
enum CommandGroup {
  MCP(
      "Manage the MCP servers in OpenClaw's config.",
      "chela mcp add calculator Calculator.java",
      "list show status doctor probe add import set configure tools login logout wrap unwrap reload unset serve") {
    @Override
    GroupCommand command(String name) {
      return switch (name) {
        case "list" -> new McpReports.Names();
        case "show" -> new McpReports.Show();
        case "status" -> new McpReports.Status();
        case "doctor" -> new McpReports.Diagnose();
        case "probe" -> new McpReports.Connect();
        case "add" -> new McpAdd();
        case "import" -> new McpEdits.Import();
        case "set" -> new McpEdits.Replace();
        case "configure" -> new McpConfigure();
        case "tools" -> new McpEdits.Tools();
        case "login" -> new McpSignIn.Login();
        case "logout" -> new McpSignIn.Logout();
        case "wrap" -> new McpEdits.Wrap();
        case "unwrap" -> new McpEdits.Unwrap();
        case "reload" -> new McpEdits.Reload();
        case "unset" -> new McpEdits.Unset();
        case "serve" -> new McpServe();
        default -> throw new IllegalArgumentException(name);
      };
    }
  },
  ROUTER(
      "Offer any number of servers through two tools, mcp_search and mcp_call.",
      "chela router search read a file",
      "setup serve search list reindex add remove enable disable control") {
    @Override
    GroupCommand command(String name) {
      return switch (name) {
        case "setup" -> new RouterSetup();
        case "serve" -> new RouterCommands.Serve();
        case "search" -> new RouterCommands.Search();
        case "list" -> new RouterCommands.Overview();
        case "reindex" -> new RouterCommands.Reindex();
        case "add" -> new RouterEdits.Add();
        case "remove" -> new RouterEdits.Remove();
        case "enable" -> new RouterEdits.Enable();
        case "disable" -> new RouterEdits.Disable();
        case "control" -> new RouterControl();
        default -> throw new IllegalArgumentException(name);
      };
    }
  };

  private final String description;
  private final String example;
  private final String names;

  CommandGroup(String description, String example, String names) {
    this.description = description;
    this.example = example;
    this.names = names;
  }

  abstract GroupCommand command(String name);

  /** Returns its parser. If the arguments name a command, only that one's annotations are read. */
  CommandLine parser(String[] args, Console console, OpenClaw openClaw) {
    CommandSpec spec = CommandSpec.create();
    spec.usageMessage()
        .description(description)
        .synopsisSubcommandLabel("COMMAND")
        .footer("%nExample:", "  " + example);
    CommandLine group = new CommandLine(spec);
    List<String> all = List.of(names.split(" ", -1));
    boolean isNamed = args.length > 1 && name().equalsIgnoreCase(args[0]) && all.contains(args[1]);
    for (String name : isNamed ? List.of(args[1]) : all) {
      GroupCommand command = command(name);
      command.console = console;
      command.openClaw = openClaw;
      group.addSubcommand(name, command);
    }
    return group;
  }
}
