package dev.chela.cli.lint;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A server's tools as a model would meet them.
 *
 * @param findings errors first, and otherwise in the server's order
 * @param costs one for each tool, the largest first
 */
public record Review(List<Finding> findings, List<Cost> costs) {
  private static final int OPENAI_MAX_TOOLS = 128;
  private static final int CLAUDE_ADVISED_TOOLS = 50;
  private static final int ASCII_PER_TOKEN = 4;

  /** Roughly what a tool's name, description and input schema add to each request to a model. */
  public record Cost(String tool, int tokens) {}

  /**
   * Reviews what a server lists, and its instructions.
   *
   * @param refusals what makes the host refuse the server, in a list that may be another revision's
   */
  public static Review of(List<ToolDefinition> tools, String instructions, List<Finding> refusals) {
    List<Finding> findings = new ArrayList<>(refusals);
    checkCount(tools.size(), findings);
    Descriptions.checkLength("Its instructions have", instructions, List.of(), findings);
    HostRules hosts = new HostRules(findings);
    for (ToolDefinition tool : tools) {
      hosts.check(tool);
      Descriptions.check(tool, findings);
    }
    findings.addAll(Lookalikes.among(tools));
    return new Review(
        findings.stream()
            .distinct()
            .sorted(Comparator.comparing(finding -> !finding.isError()))
            .toList(),
        tools.stream()
            .map(Review::cost)
            .sorted(Comparator.comparingInt(Cost::tokens).reversed())
            .toList());
  }

  /** Returns how many of the findings are errors. */
  public long errors() {
    return findings.stream().filter(Finding::isError).count();
  }

  /** Returns the cost of all the tools. */
  public long tokens() {
    return costs.stream().mapToLong(Cost::tokens).sum();
  }

  /** Returns what {@code chela lint --json} prints. */
  public JsonObject json() {
    return JsonObject.of(
        "ok", errors() == 0,
        "findings", findings.stream().map(Finding::json).toList(),
        "tools",
            costs.stream()
                .map(cost -> JsonObject.of("name", cost.tool(), "tokens", cost.tokens()))
                .toList(),
        "tokens", tokens());
  }

  private static void checkCount(int count, List<Finding> findings) {
    boolean refused = count > OPENAI_MAX_TOOLS;
    if (count > CLAUDE_ADVISED_TOOLS) {
      findings.add(
          new Finding(
              refused,
              "too-many-tools",
              List.of(),
              "It has "
                  + count
                  + " tools. "
                  + (refused
                      ? "OpenAI's Chat Completions API refuses a request with more than "
                          + OPENAI_MAX_TOOLS
                          + "."
                      : "Anthropic says that Claude chooses less well beyond 30 to "
                          + CLAUDE_ADVISED_TOOLS
                          + "."),
              "Merge or drop some, offer fewer with chela mcp tools, or put the server behind chela router."));
    }
  }

  private static Cost cost(ToolDefinition tool) {
    String shown =
        Json.write(
            JsonObject.of(
                "name",
                tool.name(),
                "description",
                tool.description(),
                "parameters",
                tool.inputSchema()));
    // Tokenizers spend about a token on each character of other scripts.
    int length = shown.codePoints().map(c -> c < 0x80 ? 1 : ASCII_PER_TOKEN).sum();
    return new Cost(tool.name(), (length + ASCII_PER_TOKEN - 1) / ASCII_PER_TOKEN);
  }
}
