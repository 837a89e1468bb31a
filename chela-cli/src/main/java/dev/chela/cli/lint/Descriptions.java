package dev.chela.cli.lint;

import dev.chela.cli.arguments.Schema;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the descriptions that leave a model guessing. */
final class Descriptions {
  private static final int CLAUDE_CODE_MAX_LENGTH = 2048;

  private static final Set<String> EMPTY_WORDS =
      Keywords.of(
          "todo tbd fixme xxx no none description provided available here do does stuff thing something various helper utility handle process perform run execute operation action data value input string");

  private Descriptions() {}

  static void check(ToolDefinition tool, List<Finding> findings) {
    String description = tool.description();
    Set<String> words = Keywords.of(description);
    String fix = "Say what it does, when to use it, and what it returns.";
    if (description.isBlank()) {
      findings.add(
          Finding.warning(
              "no-description",
              tool.name(),
              "It has no description, so a model has only its name to go by.",
              fix));
    } else if (addsNothing(words, tool.name())) {
      findings.add(
          Finding.warning(
              "vague-description",
              tool.name(),
              "Its description, " + Json.describe(description) + ", says no more than its name.",
              fix));
    }
    checkLength("Its description has", description, List.of(tool.name()), findings);
    checkParameters(tool, words, findings);
  }

  static void checkLength(String lead, String text, List<String> tools, List<Finding> findings) {
    if (text.length() > CLAUDE_CODE_MAX_LENGTH) {
      findings.add(
          new Finding(
              false,
              "long-description",
              tools,
              lead
                  + " "
                  + text.length()
                  + " characters, and Claude Code keeps only the first "
                  + CLAUDE_CODE_MAX_LENGTH
                  + ".",
              "Shorten the text, and put what matters most first."));
    }
  }

  private static void checkParameters(
      ToolDefinition tool, Set<String> toolWords, List<Finding> findings) {
    Schema schema = Schema.of(tool.inputSchema());
    List<String> missing = new ArrayList<>();
    List<String> vague = new ArrayList<>();
    for (String name : schema.propertyNames()) {
      String description = schema.property(name).description();
      if (description.isBlank()) {
        if (!isExplainedElsewhere(name, tool, toolWords)) {
          missing.add(Json.describe(name));
        }
      } else if (isStandIn(description, name) && !isExplainedElsewhere(name, tool, toolWords)) {
        vague.add(Json.describe(name));
      }
    }
    String fix =
        "Say what to pass: its meaning, its format or unit, and where the value comes from.";
    if (!missing.isEmpty()) {
      findings.add(
          Finding.warning(
              "no-parameter-description",
              tool.name(),
              "Nothing describes " + Finding.some(missing) + ".",
              fix));
    }
    if (!vague.isEmpty()) {
      findings.add(
          Finding.warning(
              "vague-parameter-description",
              tool.name(),
              "The description says no more than the name for " + Finding.some(vague) + ".",
              fix));
    }
  }

  /** Many servers describe parameters in the tool's own text, or let the schema speak. */
  private static boolean isExplainedElsewhere(
      String name, ToolDefinition tool, Set<String> toolWords) {
    JsonObject schema = tool.inputSchema().object("properties").object(name);
    Set<String> words = Keywords.of(name);
    return (words.isEmpty()
            ? tool.description().contains(name + ":")
            : toolWords.containsAll(words))
        || Stream.of("enum", "const", "format", "examples").anyMatch(schema::containsKey)
        || schema.object("items").containsKeyAtAnyDepth("description")
        || schema.object("properties").containsKeyAtAnyDepth("description");
  }

  /** Milder than for a tool: "The ID of the story" is all there is to say of storyId. */
  private static boolean isStandIn(String description, String name) {
    return description.strip().equalsIgnoreCase(name)
        || EMPTY_WORDS.containsAll(Keywords.of(description));
  }

  private static boolean addsNothing(Set<String> words, String name) {
    return EMPTY_WORDS.containsAll(Keywords.without(words, Keywords.of(name)));
  }
}
