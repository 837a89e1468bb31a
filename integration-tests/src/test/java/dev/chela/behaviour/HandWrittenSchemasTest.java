package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import java.util.Map;
import org.junit.jupiter.api.Test;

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
    assertThat(echoing(ECHO.withInputSchema(invalid)).callTool("echo", Map.of()).text())
        .isEqualTo("Tool \"echo\" did not run, as its input schema cannot be used. " + why);
    assertThat(echoing(ECHO.withOutputSchema(invalid)).callTool("echo", Map.of()).text())
        .isEqualTo("Tool \"echo\" ran, but its output schema cannot be used. " + why);
  }
}
