package dev.chela.mcp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.testing.ScriptedServer;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The client checks a tool's structured content against the schema that it has seen listed. */
class OutputCheckTest extends ClientRig {
  private static final String SCHEMA =
      "{'type':'object','properties':{'n':{'type':'integer'},'at':{'format':'date'}}}";
  private static final String WRONG = "{'content':[],'structuredContent':{'n':'many'}}";

  private final ScriptedServer server =
      new ScriptedServer().on("tools/list", listing(SCHEMA)).on("tools/call", WRONG);
  private final McpClient client = closing(McpClient.builder(server).build());

  private static String listing(String schema) {
    return "{'tools':[{'name':'t','inputSchema':{'type':'object'},'outputSchema':" + schema + "}]}";
  }

  private JsonObject call() {
    return client.callTool("t", Map.of()).json();
  }

  private long listings() {
    return server.got.stream()
        .filter(sent -> sent instanceof Message.Request r && r.method().equals("tools/list"))
        .count();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        WRONG + "|Value $.n: expected an integer but got \"many\".",
        "{'content':[{'type':'text','text':'3'}]}|It has no structured content."
      })
  void aResultThatBreaksItsSchemaIsReportedAndKept(String result, String problem) {
    server.on("tools/call", result);
    client.listTools();

    assertThatThrownBy(this::call)
        .hasMessage("Tool \"t\" ran, but its result does not fit its output schema. " + problem)
        .isInstanceOfSatisfying(
            ToolOutputException.class, e -> assertThat(e.result().json()).isEqualTo(json(result)));
    assertThat(listings()).isEqualTo(1);
  }

  @Test
  void soIsATasks() {
    server
        .on("server/discover", "{'supportedVersions':['2026-07-28']}")
        .on("tools/call", "{'resultType':'task','taskId':'a'}")
        .on("tasks/get", "{'status':'completed','result':" + WRONG + "}");
    client.listTools();

    assertThatThrownBy(this::call).isInstanceOf(ToolOutputException.class);
    assertThatThrownBy(client.startTool("t", Map.of())::await)
        .isInstanceOf(ToolOutputException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{'structuredContent':{'n':3,'at':'today'}}", "{'content':[],'isError':true}"})
  void oneThatFitsOrIsAnErrorPasses(String result) {
    server.on("tools/call", result);
    client.listTools();

    assertThat(call()).isEqualTo(json(result));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'$ref':'#/nowhere'}", "{'$schema':'urn:other','type':'string'}"})
  void aSchemaThatCannotBeUsedCostsNoResult(String schema) {
    server.on("tools/list", listing(schema));
    client.listTools();

    assertThat(call()).isEqualTo(json(WRONG));
  }

  @Test
  void noListIsFetchedAndNoOutdatedOneIsUsed() {
    assertThat(call()).isEqualTo(json(WRONG));
    assertThat(listings()).isZero();

    client.listTools();
    server.send(new Message.Notification("notifications/prompts/list_changed", JsonObject.EMPTY));
    assertThatThrownBy(this::call).isInstanceOf(ToolOutputException.class);
    server.send(new Message.Notification("notifications/tools/list_changed", JsonObject.EMPTY));
    assertThat(call()).isEqualTo(json(WRONG));
  }

  @Test
  void anotherCallersSchemaDoesNotCount() {
    client.with(new CallOptions().header("Who", "ann")).listTools();
    server.on("tools/list", listing("{'type':'object'}"));

    assertThat(call()).isEqualTo(json(WRONG));
  }

  @Test
  void aCataloguePassesOnWhatCame() {
    Catalogue catalogue = closing(Catalogue.create());
    catalogue.put("s", McpClient.builder(server));

    assertThat(catalogue.call("s__t", "{}").json()).isEqualTo(json(WRONG));
  }

  @Test
  void aRelayGetsWhatCame() {
    client.listTools();

    assertThat(client.callTool("t", Map.of(), new CallOptions().uncheckedOutput()).json())
        .isEqualTo(json(WRONG));
    assertThat(client.request("tools/call", json("{'name':'t'}"))).isEqualTo(json(WRONG));
  }
}
