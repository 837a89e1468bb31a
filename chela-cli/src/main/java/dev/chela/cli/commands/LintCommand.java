package dev.chela.cli.commands;

import dev.chela.cli.ChelaException;
import dev.chela.cli.console.Console;
import dev.chela.cli.console.Console.Style;
import dev.chela.cli.console.Table;
import dev.chela.cli.lint.Finding;
import dev.chela.cli.lint.Review;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ServerDescription;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.internal.requests.Pages;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    customSynopsis = "chela lint [OPTIONS] TARGET",
    description = {
      "Review a server's tools as a model would meet them.",
      "",
      TargetOptions.HELP,
      "An error is something that a host refuses. Exits with 0, 1 if there are errors, or 2 if the server could not be reviewed. No tool is called.",
      ""
    },
    footer = {
      "%nExamples:",
      "  chela lint Calculator.java",
      "  chela lint --stdio 'node server.js' --json"
    })
final class LintCommand extends TargetCommand {
  private static final int FOUND_ERRORS = 1;
  private static final int MAX_COSTS = 50;

  @Option(names = "--json", description = "Print {ok, findings, tools, tokens}.")
  private boolean json;

  LintCommand(Console console, Host host) {
    super(console, host);
  }

  @Override
  public Integer call() {
    if (!target.after(words).isEmpty()) {
      throw new ChelaException("lint takes one target. " + TargetOptions.HELP);
    }

    List<JsonObject> pages = new ArrayList<>();
    ServerDescription server =
        target.connect(
            words,
            console,
            client -> {
              console.busy("Reviewing the tools");
              pages.addAll(pages(client));
              return client.server();
            });
    List<Finding> refusals = host.refusals(pages);
    if (!refusals.isEmpty() && host.revision().isBefore(server.revision())) {
      refusals = host.refusals(olderPages(pages));
    }
    List<ToolDefinition> tools = new ArrayList<>();
    pages.forEach(page -> tools.addAll(page.objects("tools", ToolDefinition::new)));
    Review review = Review.of(tools, server.instructions(), refusals);
    console.clearStatus();
    if (json) {
      console.out.println(Json.writeIndented(review.json()));
    } else {
      print(review);
    }
    return review.errors() > 0 ? FOUND_ERRORS : Cli.OK;
  }

  /**
   * Returns the list as the host gets it. The newest revision allows any output schema, and a
   * server may show an older client another.
   */
  private List<JsonObject> olderPages(List<JsonObject> newest) {
    McpClient older;
    try {
      older = target.resolve(words, console).client().revision(host.revision()).connect();
    } catch (McpException speaksOnlyTheNewest) {
      // As "chela proxy" would pass them on.
      return newest.stream()
          .map(page -> Dialect.result("tools/list", page, host.revision()))
          .toList();
    }
    try (older) {
      return pages(older);
    }
  }

  /** Reads the pages themselves, because the client would mend the list by dropping tools. */
  private static List<JsonObject> pages(McpClient client) {
    List<JsonObject> pages = new ArrayList<>();
    UnaryOperator<JsonObject> ask =
        params -> {
          JsonObject page = client.request("tools/list", params);
          pages.add(page);
          return page;
        };
    if (!client.server().offers("tools") && client.listTools().isEmpty()) {
      return pages;
    } else if (!Pages.follow("tools/list", Pages.DEFAULT_MAX, Limits.DEFAULT, ask)) {
      throw new ChelaException(
          "tools/list repeats a cursor. The last page must have no nextCursor.");
    }
    return pages;
  }

  private void print(Review review) {
    for (Finding finding : review.findings()) {
      console.out.println(
          console.styled(finding.isError() ? Style.BAD : Style.DOUBTFUL, finding.level())
              + ": "
              + Console.oneLine(finding.subject())
              + " ["
              + finding.rule()
              + "]\n"
              + new Table().row(finding.problem() + "\nFix: " + finding.fix()).render(2));
    }
    List<Review.Cost> costs = review.costs();
    if (!costs.isEmpty()) {
      console.out.println(console.styled(Style.HEADING, "Approximate tokens"));
      int shown = console.verbose ? costs.size() : Math.min(costs.size(), MAX_COSTS);
      for (Review.Cost cost : costs.subList(0, shown)) {
        console.out.printf(Locale.ROOT, "%,7d  %s\n", cost.tokens(), Console.oneLine(cost.tool()));
      }
      if (shown < costs.size()) {
        console.out.println("  and " + (costs.size() - shown) + " more, which --verbose lists");
      }
      console.out.println();
    }
    console.out.println(
        count(costs.size(), "tool")
            + ", about "
            + count(review.tokens(), "token")
            + ": "
            + (review.findings().isEmpty()
                ? console.styled(Style.GOOD, "nothing to change.")
                : count(review.errors(), "error")
                    + ", "
                    + count(review.findings().size() - review.errors(), "warning")
                    + "."));
  }

  private static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
