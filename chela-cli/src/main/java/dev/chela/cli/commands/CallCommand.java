package dev.chela.cli.commands;

import static java.util.Objects.requireNonNullElse;

import dev.chela.cli.ChelaException;
import dev.chela.cli.arguments.Assignments;
import dev.chela.cli.arguments.JsonArguments;
import dev.chela.cli.arguments.Schema;
import dev.chela.cli.console.Console;
import dev.chela.cli.console.ResultText;
import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ToolOutputException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.ProgressUpdate;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Calls one tool. {@link Options} says why it has no annotations. */
final class CallCommand implements Callable<Integer> {
  private static final int MAX_LISTED_TOOLS = 30;

  private static final int URL_ELICITATION_REQUIRED = -32042;
  private static final String NEEDS_TERMINAL =
      "The tool has a question for you. Run this in a terminal, with standard input and standard error not redirected.";

  private final Console console;
  private final TargetOptions target;
  private final PositionalParamSpec parameters =
      PositionalParamSpec.builder()
          .type(List.class)
          .auxiliaryTypes(String.class)
          .index("0..*")
          .arity("0..1")
          .hidden(true)
          .build();
  private final OptionSpec args =
      Options.text(
          "JSON",
          "Arguments as a JSON object, @FILE, or @- for standard input. key=value wins over these.",
          "--args");
  private final OptionSpec json =
      OptionSpec.builder("--json")
          .type(boolean.class)
          .initialValue(false)
          .description("Print the whole result object.")
          .build();

  CallCommand(Console console, Host host) {
    this.console = console;
    target = new TargetOptions(host);
  }

  CommandSpec spec() {
    CommandSpec spec =
        CommandSpec.wrapWithoutInspection(this)
            .addMixin("target", target.spec())
            .addPositional(parameters)
            .addOption(args)
            .addOption(json);
    spec.usageMessage()
        .customSynopsis("chela call [OPTIONS] TARGET TOOL [key=value...]")
        .description(
            "Call one tool and print its result.",
            "",
            TargetOptions.HELP,
            "The tool's schema gives each value its type. Write an array or an object as JSON, or repeat"
                + " a key to build an array. Exits with 0, 1 if the tool failed, or 2 for anything else. On a terminal, the tool can ask you questions.",
            "")
        .footer(
            "%nExamples:",
            "  chela call Calculator.java add a=2 b=3",
            "  chela call https://example.com/mcp search query=crabs -H 'X-Team: blue'",
            "  chela call --stdio 'node server.js' search --args @query.json --json");
    return spec;
  }

  @Override
  public Integer call() {
    List<String> words = Options.values(parameters);
    List<String> rest = target.after(words);
    String name = rest.isEmpty() ? "" : rest.get(0);
    boolean named = !rest.isEmpty() && !name.contains("=");
    Assignments assignments = Assignments.parse(named ? rest.subList(1, rest.size()) : List.of());
    JsonObject given = JsonArguments.read(requireNonNullElse(args.getValue(), "{}"), console.in);

    return target.connect(
        words,
        console,
        client -> {
          Schema schema = Schema.of(find(named ? name : null, client.listTools()).inputSchema());
          JsonObject arguments = given.withAll(assignments.typedBy(schema, console::warn));
          try {
            return print(call(client, name, arguments));
          } catch (ToolOutputException e) {
            var unused = print(e.result());
            throw e;
          }
        });
  }

  private ToolDefinition find(@Nullable String name, List<ToolDefinition> tools) {
    List<String> names = tools.stream().map(ToolDefinition::name).toList();
    if (name != null && names.contains(name)) {
      return tools.get(names.indexOf(name));
    }
    String problem =
        name == null
            ? "Name a tool to call."
            : "Unknown tool " + Json.describe(name) + "." + Spelling.suggestion(name, names);
    int unlisted = names.size() - MAX_LISTED_TOOLS;
    throw new ChelaException(
        problem
            + "\nThe server has "
            + (names.isEmpty()
                ? "no tools"
                : names.stream().limit(MAX_LISTED_TOOLS).collect(Collectors.joining(", ")))
            + (unlisted > 0 ? " and " + unlisted + " more, which chela inspect lists." : ".")
            + console.unknownToolAdvice);
  }

  private ToolResult call(McpClient client, String name, JsonObject arguments) {
    // Whoever typed the command can stop it, so a tool that reports progress may take its time.
    CallOptions options =
        new CallOptions()
            .maxTimeout(Duration.ofDays(365))
            .onProgress(update -> console.status(describe(update)));
    console.busy("Calling " + name);
    try {
      return client.callTool(name, arguments, options);
    } catch (McpTimeoutException e) {
      throw new ChelaException(
          e.getMessage()
              + ". The tool may have done its work all the same; --timeout allows more time.",
          e);
    } catch (RpcException e) {
      if (!console.interactive && needsUser(e)) {
        throw new ChelaException(NEEDS_TERMINAL + "\nThe server said: " + e.getMessage(), e);
      }
      throw e;
    } finally {
      console.clearStatus();
    }
  }

  private static boolean needsUser(RpcException error) {
    return error.code() == URL_ELICITATION_REQUIRED
        || (error.code() == RpcException.MISSING_CAPABILITY
            && error
                .json()
                .object("data")
                .object("requiredCapabilities")
                .containsKey("elicitation"));
  }

  private int print(ToolResult result) {
    if (json.<Boolean>getValue()) {
      console.out.println(Json.writeIndented(result));
    } else {
      ResultText.print(result, result.isError() ? console.err : console.out, console::warn);
    }
    // Before 2026-07-28 there is no code for this, so servers say it in words.
    if (!console.interactive
        && result.isError()
        && result.text().toLowerCase(Locale.ROOT).contains("elicitation")) {
      console.warn(NEEDS_TERMINAL);
    }
    return result.isError() ? Cli.TOOL_FAILED : Cli.OK;
  }

  private static String describe(ProgressUpdate update) {
    double total = update.total().orElse(0);
    String amount =
        total > 0
            ? (int) (100 * update.done() / total) + "%"
            : BigDecimal.valueOf(update.done()).stripTrailingZeros().toPlainString();
    return amount + " " + update.message();
  }
}
