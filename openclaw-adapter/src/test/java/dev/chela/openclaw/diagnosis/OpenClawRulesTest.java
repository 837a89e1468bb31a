package dev.chela.openclaw.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.cli.lint.Review;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenClawRulesTest {
  private static final String CLEAR = "Returns tomorrow's forecast for a city.";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      "properties": {"city": {}}                                       | ''
      "properties": {"unit": {"enum": ["C", "F"]}}                     | ''
      "properties": {"storyId": {"description": "The story's ID"}}     | ''
      "properties": {"unit": {}}                                       | warning no-parameter-description
      "properties": {"unit": {"description": "Unit"}}                  | warning vague-parameter-description
      "properties": {"city[]": {}}                                     | error parameter-name
      "properties": {"city": {"anyOf": [{"type": "array"}]}}           | error array-items
      "properties": {"city": {"default": {"type": "array"}}}           | ''
      "properties": {"city": {"type": "array", "items": [{}]}}         | error invalid-schema
      "properties": {"city": {"type": "text"}}                         | error invalid-schema
      "properties": {"city": {"required": true}}                       | error invalid-schema
      "properties": {"city": {"$ref": "#/$defs/none"}}                 | error invalid-schema
      "properties": {"city": {"$ref": "#"}}                            | ''
      "properties": 3                                                  | error tool-shape, error invalid-schema
      "$schema": "http://json-schema.org/draft-07/schema#"             | ''
      "anyOf": [{}]                                                    | error schema-root
      "not": {}                                                        | error schema-root
      "enum": [{}]                                                     | error schema-root
      "properties": {"city": true}                                     | error tool-shape
      "patternProperties": {"(?!a)": {}}                               | error pattern
      "propertyNames": {"pattern": "(?!a)"}                            | error pattern
      "required": ["city"]                                             | warning undeclared-parameter
      """)
  void schemasAreJudged(String members, String expected) {
    JsonObject schema = JsonObject.parse("{\"type\": \"object\", " + members + "}");
    assertThat(rules(ToolDefinition.of("weather", CLEAR).withInputSchema(schema)))
        .isEqualTo(expected);
  }

  /** OpenClaw 2026.9.6 gives these verdicts. It has a second validator for 2020-12. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"type": "array"}                            | false | false
      {"type": "array", "items": [{}]}             | false | false
      {"pattern": "(?!a)\\\\p{L}"}                 | false | false
      {"type": "string", "nullable": true}         | false | false
      {"properties": {"id": {}}}                   | false | false
      {"type": "text"}                             | true  | true
      {"required": true}                           | true  | true
      {"enum": []}                                 | true  | true
      {"nullable": true}                           | true  | true
      {"exclusiveMinimum": true}                   | true  | true
      {"$ref": "https://example.invalid/a"}        | true  | true
      {"items": {"pattern": "(?i)a"}}              | true  | true
      {"pattern": "\\\\p{Alnum}"}                  | true  | true
      {"pattern": "a\\\\:"}                        | true  | false
      {"id": "a"}                                  | true  | false
      {"enum": [1, 1]}                             | false | true
      {"description": null}                        | false | true
      {"anyOf": []}                                | false | true
      {"minLength": -1}                            | false | true
      """)
  void outputSchemasAreJudged(String member, boolean isRefused, boolean isRefusedAs2020) {
    JsonObject tool = ToolDefinition.of("weather", CLEAR).json();
    JsonObject schema =
        JsonObject.parse("{\"type\": \"object\", \"properties\": {\"a\": " + member + "}}");
    JsonObject declared = schema.with("$schema", "https://json-schema.org/draft/2020-12/schema");

    assertThat(rules(new ToolDefinition(tool.with("outputSchema", schema))))
        .isEqualTo(isRefused ? "error output-schema" : "");
    assertThat(rules(new ToolDefinition(tool.with("outputSchema", declared))))
        .isEqualTo(isRefusedAs2020 ? "error output-schema" : "");
  }

  @Test
  void aToolWithNoNameOrSchemaIsReviewed() {
    assertThat(rules(new ToolDefinition(JsonObject.EMPTY)))
        .isEqualTo(
            "error tool-shape, error tool-shape, error tool-name, error schema-root, warning no-description");
  }

  private static Review review(List<ToolDefinition> tools, String instructions) {
    List<JsonObject> pages = List.of(JsonObject.of("tools", tools));
    return Review.of(tools, instructions, OpenClawRules.check(pages, tool -> true));
  }

  private static String rules(ToolDefinition... tools) {
    return String.join(
        ", ",
        review(List.of(tools), "").findings().stream()
            .map(finding -> finding.level() + " " + finding.rule())
            .toList());
  }
}
