package dev.chela.cli.lint;

import dev.chela.cli.arguments.Schema;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.SchemaValidator;
import dev.chela.mcp.schema.internal.patterns.EcmaPattern;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the names and schemas that a host or a model's API refuses, often with the whole request.
 */
final class HostRules {
  private static final Pattern OPENAI_TOOL_NAME = Pattern.compile("[a-zA-Z0-9_-]{1,64}");
  private static final Pattern ANTHROPIC_PARAMETER_NAME = Pattern.compile("[a-zA-Z0-9_.-]{1,64}");

  private static final List<String> COMBINATIONS = List.of("oneOf", "anyOf", "allOf");

  private final SchemaValidator metaSchema =
      SchemaValidator.of(JsonObject.of("$ref", "https://json-schema.org/draft/2020-12/schema"));

  private final Set<String> names = new HashSet<>();
  private final List<Finding> findings;

  HostRules(List<Finding> findings) {
    this.findings = findings;
  }

  void check(ToolDefinition tool) {
    String name = tool.name();
    checkName(name);
    JsonObject schema = tool.inputSchema();
    checkRoot(name, schema);
    checkValidity(name, schema);
    Schemas.forEach(schema, "inputSchema", (part, path) -> checkPart(name, part, path));
  }

  private void checkName(String name) {
    if (!names.add(name)) {
      findings.add(
          Finding.error(
              "duplicate-name",
              name,
              "Several tools have this name. MCP calls a tool by name, so only one can be reached.",
              "Give each its own name."));
    } else if (!OPENAI_TOOL_NAME.matcher(name).matches()) {
      findings.add(
          Finding.error(
              "tool-name",
              name,
              "OpenAI's API refuses this name, unless the host rewrites it.",
              "Use 1 to 64 of a-z, A-Z, 0-9, _ and -."));
    } else if (name.charAt(0) == '-' || Character.isDigit(name.charAt(0))) {
      findings.add(
          Finding.warning(
              "tool-name",
              name,
              "Gemini on Vertex AI refuses this name, unless the host puts a prefix before it.",
              "Start it with a letter or _."));
    }
  }

  private void checkRoot(String tool, JsonObject schema) {
    if (!"object".equals(schema.get("type"))) {
      findings.add(
          Finding.error(
              "schema-root",
              tool,
              "Its inputSchema is not of type \"object\", as MCP requires. VS Code drops its parameters.",
              "Give it \"type\": \"object\", even if it has no parameters."));
    }
    for (String keyword : COMBINATIONS) {
      if (schema.containsKey(keyword)) {
        findings.add(
            Finding.error(
                "schema-root",
                tool,
                "Anthropic's API refuses "
                    + keyword
                    + " at the top of an inputSchema, and VS Code removes it.",
                "List every parameter in properties and state the rule in the description, or make a tool of each alternative."));
      }
    }
    for (String keyword : List.of("not", "enum")) {
      if (schema.containsKey(keyword)) {
        findings.add(
            Finding.error(
                "schema-root",
                tool,
                "OpenAI's API refuses " + keyword + " at the top of an inputSchema.",
                "State the rule in the description, and check it in the tool."));
      }
    }
    for (String parameter : schema.object("properties").keySet()) {
      if (!ANTHROPIC_PARAMETER_NAME.matcher(parameter).matches()) {
        findings.add(
            Finding.error(
                "parameter-name",
                tool,
                "Anthropic's API refuses the parameter name " + Json.describe(parameter) + ".",
                "Use 1 to 64 of a-z, A-Z, 0-9, _, . and -."));
      }
    }
    for (String required : schema.strings("required")) {
      if (!Schema.of(schema).propertyNames().contains(required)) {
        findings.add(
            Finding.warning(
                "undeclared-parameter",
                tool,
                Json.describe(required)
                    + " is required but not declared, so VS Code drops the requirement.",
                "Add it to properties, or take it out of required."));
      }
    }
  }

  private void checkValidity(String tool, JsonObject schema) {
    try {
      metaSchema.check(schema, "At");
      // The dialect is left out because hosts ignore it.
      var unused = SchemaValidator.of(schema.without("$schema"));
    } catch (BindingException e) {
      findings.add(
          Finding.error(
              "invalid-schema",
              tool,
              "Anthropic's API refuses an inputSchema that is not valid JSON Schema 2020-12.\n"
                  + e.getMessage(),
              "Correct those keywords. In 2020-12 a tuple is prefixItems, required is a list, and exclusiveMinimum is a number."));
    } catch (DeclarationException e) {
      findings.add(
          Finding.error(
              "invalid-schema",
              tool,
              "No host can follow its $ref.\n" + e.getMessage(),
              "Put the definition in $defs, or write it in place."));
    }
  }

  private void checkPart(String tool, JsonObject schema, String path) {
    if ("array".equals(schema.get("type"))
        && (schema.get("items") == null || Boolean.FALSE.equals(schema.get("items")))) {
      findings.add(
          Finding.error(
              "array-items",
              tool,
              "VS Code refuses an array with no schema for its items, at " + path + ".",
              "Add \"items\" with the elements' schema; {} allows any."));
    }
    for (String pattern : Schemas.patterns(schema)) {
      EcmaPattern.traits(pattern)
          .forEach((trait, text) -> findings.add(finding(tool, trait, text, path)));
    }
  }

  private static Finding finding(String tool, EcmaPattern.Trait trait, String text, String path) {
    String refusal =
        switch (trait) {
          case LOOKAROUND -> "OpenAI's API refuses a lookahead or lookbehind";
          case PROPERTY -> "OpenAI's API and Vertex AI refuse a Unicode property";
          case NESTED_BRACKET -> "DeepSeek's API refuses an unescaped bracket in a character class";
          case BACKREFERENCE -> "Anthropic's API refuses, for a strict tool, a backreference";
          case WORD_BOUNDARY -> "Anthropic's API refuses, for a strict tool, a word boundary";
          case INVALID ->
              "Hosts that check arguments in JavaScript, such as LangChain.js, cannot compile this";
        };
    return new Finding(
        trait != EcmaPattern.Trait.BACKREFERENCE && trait != EcmaPattern.Trait.WORD_BOUNDARY,
        "pattern",
        List.of(tool),
        refusal + ": " + text + " in the pattern at " + path + ".",
        "Write the pattern without it, or state the rule in the description and check it in the tool.");
  }
}
