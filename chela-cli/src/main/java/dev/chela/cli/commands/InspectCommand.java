package dev.chela.cli.commands;

import static java.util.Objects.requireNonNullElse;

import dev.chela.cli.ChelaException;
import dev.chela.cli.arguments.Outline;
import dev.chela.cli.arguments.Schema;
import dev.chela.cli.console.Console;
import dev.chela.cli.console.Table;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ServerDescription;
import dev.chela.mcp.protocol.Definition;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.ToolDefinition;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    customSynopsis = "chela inspect [OPTIONS] TARGET",
    description = {"List a server's tools, resources and prompts.", "", TargetOptions.HELP, ""},
    footer = {
      "%nExamples:",
      "  chela inspect Calculator.java",
      "  chela inspect http://127.0.0.1:8080/mcp",
      "  chela inspect --stdio 'node server.js' --json"
    })
final class InspectCommand extends TargetCommand {
  /** Each hint's key, and how it reads when true and when false. */
  private static final List<List<String>> HINTS =
      List.of(
          List.of("readOnlyHint", "read-only", "writes"),
          List.of("destructiveHint", "destructive", "not destructive"),
          List.of("idempotentHint", "idempotent", "not idempotent"),
          List.of("openWorldHint", "open world", "closed world"));

  @Option(names = "--json", description = "Print {tools, resources, resourceTemplates, prompts}.")
  private boolean json;

  InspectCommand(Console console, Host host) {
    super(console, host);
  }

  @Override
  public Integer call() {
    if (!target.after(words).isEmpty()) {
      throw new ChelaException("inspect takes one target. " + TargetOptions.HELP);
    }

    return target.connect(
        words,
        console,
        client -> {
          console.busy("Listing");
          JsonObject lists = lists(client);
          console.clearStatus();
          console.out.println(json ? Json.writeIndented(lists) : tables(client.server(), lists));
          JsonObject errors = lists.object("errors");
          errors.forEach((kind, why) -> console.warn("Cannot list its " + kind + ": " + why));
          return errors.containsKey("tools") ? Cli.FAILED : Cli.OK;
        });
  }

  /** A list that fails must not hide the others. */
  private JsonObject lists(McpClient client) {
    JsonObject.Builder lists = JsonObject.builder();
    JsonObject.Builder errors = JsonObject.builder();
    BiConsumer<String, Supplier<List<?>>> list =
        (kind, entries) -> {
          try {
            lists.put(kind, entries.get());
          } catch (McpException e) {
            lists.put(kind, List.of());
            errors.put(kind, console.concealing.apply(String.valueOf(e.getMessage())));
          }
        };
    list.accept("tools", client::listTools);
    list.accept("resources", client::listResources);
    list.accept("resourceTemplates", client::listResourceTemplates);
    list.accept("prompts", client::listPrompts);
    JsonObject failed = errors.build();
    return lists.putOptional("errors", failed.isEmpty() ? null : failed).build();
  }

  private static String tables(ServerDescription server, JsonObject lists) {
    StringBuilder text = new StringBuilder();
    text.append(Console.oneLine(server.info().name() + " " + server.info().version()));
    text.append(" (MCP ").append(server.revision()).append(")\n");
    if (!server.instructions().isBlank()) {
      text.append(new Table().row(server.instructions()).render(0));
    }
    String sections =
        section("Tools", lists.objects("tools", ToolDefinition::new), InspectCommand::tool)
            + section(
                "Resources",
                lists.objects("resources", ResourceDefinition::new),
                InspectCommand::resource)
            + section(
                "Resource templates",
                lists.objects("resourceTemplates", ResourceDefinition::new),
                InspectCommand::resource)
            + section(
                "Prompts", lists.objects("prompts", PromptDefinition::new), InspectCommand::prompt);
    boolean hasNothing = sections.isEmpty() && !lists.containsKey("errors");
    return (text + (hasNothing ? "\nNo tools, resources or prompts." : sections)).strip();
  }

  private static <T> String section(String title, List<T> entries, Function<T, String> entry) {
    return entries.isEmpty()
        ? ""
        : "\n"
            + title
            + " ("
            + entries.size()
            + ")\n"
            + entries.stream().map(entry).collect(Collectors.joining("\n"));
  }

  private static String tool(ToolDefinition tool) {
    Table arguments = new Table();
    Outline.fields(Schema.of(tool.inputSchema())).forEach(field -> add(field, arguments));
    JsonObject result = tool.outputSchema();
    if (result != null) {
      Outline.of("-> result", Schema.of(result)).forEach(field -> add(field, arguments));
    }
    return heading(tool.name(), tool, hints(tool)) + arguments.render(4);
  }

  private static void add(Outline.Field field, Table table) {
    table.nested(field.depth(), field.name(), field.type(), field.description());
  }

  /** Lists what the tool says of itself, and not what a host would assume. */
  private static String hints(ToolDefinition tool) {
    StringJoiner hints = new StringJoiner(", ", "[", "]").setEmptyValue("");
    for (List<String> hint : HINTS) {
      if (tool.json().object("annotations").get(hint.get(0)) instanceof Boolean holds) {
        hints.add(hint.get(holds ? 1 : 2));
      }
    }
    return hints.toString();
  }

  private static String resource(ResourceDefinition resource) {
    String mimeType = resource.mimeType();
    return heading(resource.uri(), resource, "")
        + new Table().row(resource.name(), requireNonNullElse(mimeType, "")).render(4);
  }

  private static String prompt(PromptDefinition prompt) {
    Table arguments = new Table();
    for (PromptDefinition.Argument argument : prompt.arguments()) {
      arguments.row(
          argument.name(),
          argument.isRequired() ? "string" : "string, optional",
          argument.description());
    }
    return heading(prompt.name(), prompt, "") + arguments.render(4);
  }

  private static String heading(String name, Definition entry, String hints) {
    String title = entry.title().equals(entry.name()) ? "" : entry.title();
    return new Table()
        .row(name, (title + " " + hints).strip() + "\n" + entry.description())
        .render(2);
  }
}
