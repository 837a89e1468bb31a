package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.SpecSchemas;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

class ChangingToolsTest extends Rig {
  private static ToolDefinition tool(String name) {
    return ToolDefinition.of(name, "A tool.");
  }

  private static List<String> names(McpClient client) {
    return client.listTools().stream().map(ToolDefinition::name).toList();
  }

  @Wire.Every
  void aListenerHearsOfChangesAndMayListAgain(Wire wire) throws Exception {
    McpServer server = server().tool(tool("first"), (arguments, context) -> "one").build();
    McpClient client = connect(wire, server);
    BlockingQueue<List<String>> lists = new LinkedBlockingQueue<>();
    client.onToolsChanged(() -> lists.add(names(client)));

    server.addTool(tool("second"), (arguments, context) -> Map.of("n", 2));
    assertThat(take(lists)).containsExactly("first", "second");
    assertThat(client.callTool("second", Map.of()).text()).isEqualTo("{\"n\":2}");

    assertThat(server.removeTool("first")).isTrue();
    assertThat(take(lists)).containsExactly("second");
    assertThat(server.removeTool("first")).isFalse();
    assertThatThrownBy(() -> client.callTool("first", Map.of()))
        .hasMessage("Unknown tool: \"first\".");
  }

  @Wire.Every
  void pagesAreFollowedAndSurviveARemoval(Wire wire) {
    McpServer server = server().pageSize(2).build();
    Stream.of("a", "b", "c", "d", "e")
        .forEach(name -> server.addTool(tool(name), (arguments, context) -> name));
    McpClient client = connect(wire, server);
    assertThat(names(client)).containsExactly("a", "b", "c", "d", "e");

    String cursor = client.request("tools/list", JsonObject.EMPTY).string("nextCursor");
    server.removeTool("a");

    assertThat(
            client
                .request("tools/list", JsonObject.of("cursor", cursor))
                .objects("tools", ToolDefinition::new))
        .extracting(ToolDefinition::name)
        .containsExactly("c", "d");
    assertThatThrownBy(() -> client.request("tools/list", JsonObject.of("cursor", "x")))
        .hasMessage("This server did not issue the cursor \"x\"");
    assertThatThrownBy(() -> client.request("tools/list", JsonObject.of("cursor", "999999")))
        .hasMessageContaining("did not issue");
  }

  @Wire.Every
  void handWrittenSchemasAreValidInEveryRevision(Wire wire) {
    ToolDefinition nested =
        tool("nested")
            .withInputSchema(json("{'type':'object','properties':{'any':true}}"))
            .withOutputSchema(json("{'type':'array','items':{'$ref':'#'}}"));
    McpClient client =
        connect(wire, server().tool(nested, (arguments, context) -> List.of(List.of())).build());

    JsonObject schema = client.listTools().get(0).outputSchema();
    ToolResult result = client.callTool("nested", Map.of());

    assertThat(result.text()).isEqualTo("[[]]");
    if (wire.since(Revision.V2025_06_18)) {
      assertThat(SpecSchemas.faults(schema, result.structuredContent())).isEmpty();
    }
  }
}
