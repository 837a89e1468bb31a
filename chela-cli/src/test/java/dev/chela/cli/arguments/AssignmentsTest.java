package dev.chela.cli.arguments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AssignmentsTest {
  private static final String DEFINITIONS =
      """
      {"count": {"type": "integer"}, "a/b c": {"type": "string"},
       "loop": {"anyOf": [{"$ref": "#/$defs/loop"}, {"$ref": "#/$defs/loop"}]},
       "nest": {"type": "array", "items": {"$ref": "#/$defs/nest"}}}
      """;

  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"type":"string"}                                      | 1234567890.123456 | "1234567890.123456"
          {"type":"string"}                                      | "quoted"          | "\\"quoted\\""
          {"type":"string"}                                      | a=b               | "a=b"
          {"type":"string"}                                      | ''                | ""
          {"type":"integer"}                                     | -3                | -3
          {"type":"integer"}                                     | 9223372036854775808 | 9223372036854775808
          {"type":"integer"}                                     | 3.0               | 3.0
          {"type":"number"}                                      | 1.50              | 1.50
          {"type":"number"}                                      | 2                 | 2
          {"type":"boolean"}                                     | false             | false
          {"type":"object"}                                      | {"x": 1}          | {"x":1}
          {"type":"array","items":{"type":"string"}}             | ["a","b"]         | ["a","b"]
          {"type":"array","items":{"type":"string"}}             | 7                 | ["7"]
          {"type":"array","items":{"type":"object"}}             | {"x":1}           | [{"x":1}]
          {"type":["integer","null"]}                            | null              | null
          {"type":["string","null"]}                             | null              | "null"
          {"type":["integer","string"]}                          | 007               | "007"
          {"type":"integer","nullable":true}                     | null              | null
          {"$ref":"#/$defs/count"}                               | 7                 | 7
          {"$ref":"#/$defs/a~1b%20c"}                            | 7                 | "7"
          {"allOf":[{"description":"x"},{"$ref":"#/$defs/a~1b c"}]} | 7              | "7"
          {"anyOf":[{"$ref":"#/$defs/count"},{"type":"null"}]}   | 7                 | 7
          {"oneOf":[{"type":"integer"},{"const":"auto"}]}        | 7                 | 7
          {"oneOf":[{"type":"integer"},{"const":"auto"}]}        | auto              | "auto"
          {"anyOf":[{},{"type":"null"}]}                         | 7                 | 7
          {"anyOf":[{"type":"string"},{"type":"array"}]}         | [1]               | "[1]"
          {"enum":["1","2"]}                                     | 1                 | "1"
          {"enum":[1,2]}                                         | 1                 | 1
          {"$ref":"#/$defs/loop"}                                | 7                 | 7
          {"$ref":"#/$defs/missing/0"}                           | seven             | "seven"
          {"$ref":"other.json"}                                  | true              | true
          true                                                   | [oops             | "[oops"
          """)
  void theSchemaDecidesTheType(String schema, String text, String json) {
    assertThat(Json.write(typed(schema, "v=" + text))).isEqualTo("{\"v\":" + json + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"type":"integer"}                          | 3.5  | Argument v: expected an integer but got "3.5".
          {"type":"integer"}                          | ''   | Argument v: expected an integer but got "".
          {"type":"integer"}                          | 1 2  | Argument v: expected an integer but got "1 2".
          {"type":["number","null"]}                  | 1,5  | Argument v: expected a number or null but got "1,5".
          {"type":"boolean"}                          | yes  | Argument v: expected a boolean but got "yes".
          {"enum":[1,2]}                              | one  | Argument v: expected 1 or 2 but got "one".
          {"type":"object"}                           | [1]  | Argument v: expected an object but got "[1]".
          {"type":"array","items":{"type":"integer"}} | x    | Argument v[0]: expected an integer but got "x".
          {"$ref":"#/$defs/nest"}                     | x    | Argument v[0]: expected an array but got "x".
          """)
  void aValueThatDoesNotFitIsNamed(String schema, String text, String message) {
    assertThatThrownBy(() -> typed(schema, "v=" + text)).hasMessage(message);
  }

  @Test
  void brokenJsonIsNotTakenForAnElement() {
    assertThatThrownBy(
            () -> typed("{\"type\":\"array\",\"items\":{\"type\":\"string\"}}", "v=[a,b]"))
        .hasMessageStartingWith(
            "Argument v: expected an array but got \"[a,b]\". It is not JSON: ");
  }

  @Test
  void aRepeatedKeyBuildsAnArray() {
    String tuple =
        "{\"type\":\"array\",\"prefixItems\":[{\"type\":\"string\"}],\"items\":{\"type\":\"integer\"}}";
    assertThat(typed(tuple, "v=1", "v=2", "v=3").list("v")).containsExactly("1", 2, 3);
    assertThatThrownBy(() -> typed("{\"type\":\"string\"}", "v=1", "v=2"))
        .hasMessage("Argument v: given 2 times, but it takes one string.");
  }

  @Test
  void propertiesAreFoundThroughReferencesPatternsAndTheRuleForOthers() {
    String schema =
        """
        {"allOf": [{"$ref": "#/definitions/base"}], "patternProperties": {"^n_": {"type": "integer"}, "(": {}},
         "additionalProperties": {"type": "string"},
         "definitions": {"base": {"properties": {"on": {"type": "boolean"}}}}}
        """;
    assertThat(read(schema, "on=true", "n_1=1", "other=1"))
        .isEqualTo(JsonObject.of("on", true, "n_1", 1, "other", "1"));
    assertThat(warnings).isEmpty();
  }

  @Test
  void anUndeclaredKeyIsSentWithAWarning() {
    assertThat(read("{\"properties\":{\"dryRun\":{}}}", "dryrun=true"))
        .containsEntry("dryrun", true);
    assertThat(warnings)
        .containsExactly("Sending the undeclared argument \"dryrun\". Did you mean \"dryRun\"?");
  }

  @Test
  void everyProblemIsReportedAndSecretsAreMasked() {
    String schema =
        "{\"properties\":{\"password\":{\"type\":\"integer\"}},\"additionalProperties\":false}";
    assertThatThrownBy(() -> read(schema, "password=hunter2", "x=1"))
        .hasMessage(
            "Argument password: expected an integer but got ***.\n"
                + "Unknown argument \"x\". The tool takes password.");
  }

  @Property(seed = "1", tries = 300)
  void aStringArrivesExactlyAsTyped(@ForAll String text) {
    assertThat(typed("{\"type\":[\"string\",\"null\"]}", "v=" + text).get("v")).isEqualTo(text);
  }

  @Property(seed = "1", tries = 300)
  void aNumberKeepsItsDigits(@ForAll BigDecimal number) {
    assertThat(typed("{\"type\":\"number\"}", "v=" + number).get("v"))
        .hasToString(number.toString());
  }

  private JsonObject typed(String schema, String... words) {
    return read("{\"properties\":{\"v\":" + schema + "},\"$defs\":" + DEFINITIONS + "}", words);
  }

  private JsonObject read(String schema, String... words) {
    return Assignments.parse(List.of(words))
        .typedBy(Schema.of(JsonObject.parse(schema)), warnings::add);
  }
}
