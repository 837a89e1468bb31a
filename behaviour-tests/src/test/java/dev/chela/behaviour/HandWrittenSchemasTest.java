package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandWrittenSchemasTest extends Rig {
  private static final ToolDefinition ECHO = ToolDefinition.of("echo", "Returns its arguments.");

  private McpClient echoing(ToolDefinition tool) {
    return connect(
        new Wire(Wire.Kind.MEMORY, Revision.V2026_07_28),
        server().tool(tool, (arguments, context) -> arguments).build());
  }

  @Test
  void theHandlerGetsConvertedArgumentsOrDoesNotRun() {
    McpClient client =
        echoing(
            ECHO.withInputSchema(json("{'type':'object','properties':{'b':{'type':'integer'}}}")));

    assertThat(client.callTool("echo", Map.of("b", "2")).structuredContent())
        .isEqualTo(json("{'b':2}"));
    assertThat(client.callTool("echo", Map.of("b", "two")))
        .extracting(ToolResult::isError, ToolResult::text)
        .containsExactly(true, "Argument $.b: expected an integer but got \"two\".");
  }

  @Test
  void aFaultySchemaIsReportedWithItsTool() {
    assertThatThrownBy(
            () -> echoing(ECHO.withInputSchema(json("{'type':'object','$ref':'#/gone'}"))))
        .hasMessageStartingWith(
            "Tool \"echo\", input schema: The schema's $ref \"#/gone\" points to nothing.");
    String why = "The schema is invalid. At $.minProperties: expected at least 0 but got -1.";
    var invalid = json("{'type':'object','minProperties':-1}");
    assertThatThrownBy(() -> echoing(ECHO.withInputSchema(invalid)))
        .hasMessage("Tool \"echo\", input schema: " + why);
    assertThatThrownBy(() -> echoing(ECHO.withOutputSchema(invalid)))
        .hasMessage("Tool \"echo\", output schema: " + why);
    var closed = json("{'type':'object','required':['a'],'additionalProperties':false}");
    assertThatThrownBy(
            () -> server().build().addTool(ECHO.withInputSchema(closed), (sent, context) -> ""))
        .hasMessage(
            "Tool \"echo\", input schema: No value can pass the schema. At $.a: it is required, but additionalProperties forbids it. Add it to properties.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {
        "^[^[\\]]+$ ab a[",
        "^[^]b$ ab b",
        "^[^\\0]$ a ab",
        "^[\\u{1F600}-\\u{1F64F}]$ 😀 a",
        "^[a&&b]$ & c",
        "^[a[]$ [ b"
      })
  void patternsMeanWhatTheyDoInJavaScript(String pattern, String fits, String misfits) {
    JsonObject schema =
        JsonObject.of(
            "type",
            "object",
            "properties",
            JsonObject.of("text", JsonObject.of("pattern", pattern)));
    McpServer matching = server().build();
    matching.addTool(
        new ToolDefinition(JsonObject.of("name", "t", "inputSchema", schema)),
        (arguments, context) -> "ran");
    McpClient client = connect(new Wire(Wire.Kind.MEMORY, Revision.V2026_07_28), matching);
    assertThat(client.callTool("t", Map.of("text", fits)).text()).isEqualTo("ran");
    assertThat(client.callTool("t", Map.of("text", misfits)).text())
        .contains("a string that matches");
  }
}
