package dev.chela.mcp.router;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.McpServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForwardedArgumentsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'type':'string','nullable':true} | null
      {'type':'string'} | null
      {'enum':['a']} | ''
      {'type':'integer'} | '007'
      {'type':'array'} | '[1]'
      {'type':'string','format':'uri'} | 'https://example.com/?page[size]=5'
      {'pattern':'(?i)^a$'} | 'b'
      {'type':'text'} | 1
      {'$ref':'other.json'} | 1
      {'type':'number'} | 1e5000
      {'pattern':'^(a+)+\\\\1b$'} | 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'
      """)
  void whatTheServerMayTakeReachesItAsItWasSent(String member, String value) {
    JsonObject sent = json("{'v':" + value + "}");
    assertThat(route(member, sent).text()).isEqualTo(sent.toString());
  }

  @Test
  void whatTheSchemaSurelyForbidsIsRefused() {
    assertThat(route("{'type':'integer'}", json("{'v':'two'}")).text())
        .startsWith("s__t was not called. Argument $.v: expected an integer but got \"two\".");
  }

  /** Calls, through a router, a server that lists the schema and checks nothing. */
  private ToolResult route(String member, JsonObject arguments) {
    ToolDefinition echo =
        ToolDefinition.of("t", "Echoes.").withInputSchema(json("{'type':'object'}"));
    JsonObject schema =
        json("{'type':'object','properties':{'v':" + member + "}}")
            .with("$schema", "http://json-schema.org/draft-07/schema#");
    McpServer server =
        McpServer.builder("s", "1")
            .tool(echo, (given, context) -> given.toString())
            .intercept(
                (call, next) ->
                    call.method().equals("tools/list")
                        ? next.proceed(call).with("tools", List.of(echo.withInputSchema(schema)))
                        : next.proceed(call))
            .build();
    try (ToolRouter router = new ToolRouter(Catalogue.builder(), folder, RouterSettings::new);
        McpClient client =
            McpClient.connect(InMemoryTransport.to(router.serve(McpServer.builder("r", "1"))))) {
      router
          .catalogue()
          .put("s", () -> McpClient.builder(InMemoryTransport.to(server)), tool -> true);
      return client.callTool(
          "mcp_call", JsonObject.of("tool_name", "s__t", "arguments", arguments));
    }
  }

  private static JsonObject json(String text) {
    return JsonObject.parse(text.replace('\'', '"'));
  }
}
