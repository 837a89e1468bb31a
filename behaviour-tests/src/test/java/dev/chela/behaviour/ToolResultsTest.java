package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import dev.chela.testing.CapturedLog;
import dev.chela.testing.SpecSchemas;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

class ToolResultsTest extends Rig {
  record Report(String title, String note, List<Object> values) {}

  record Node(String name, List<Node> children) {}

  enum Mood {
    CALM
  }

  static class Tools {
    /**
     * Adds two <em>whole</em> numbers.
     *
     * @param a the first {@code int}
     */
    @Tool(title = "Addition", readOnly = true, openWorld = false)
    int add(int a, int b) {
      return a + b;
    }

    @Tool
    String heading() {
      return "# Title";
    }

    @Tool
    String halfAnEmoji() {
      return "ok 😀😀".substring(0, 6);
    }

    @Tool
    void nothing() {}

    @Tool
    String nullText() {
      return null;
    }

    @Tool
    CompletableFuture<Void> laterNothing() {
      return CompletableFuture.runAsync(() -> {});
    }

    @Tool
    Mood mood() {
      return Mood.CALM;
    }

    @Tool
    CompletionStage<Report> report() {
      return CompletableFuture.supplyAsync(
          () -> new Report("t", null, List.of(1, "two", Map.of("n", 3))));
    }

    @Tool
    Report lostReport() {
      return null;
    }

    @Tool
    Optional<Node> find(boolean found) {
      return found ? Optional.of(new Node("a", List.of())) : Optional.empty();
    }

    @Tool
    List<Node> forest() {
      return List.of(new Node("a", List.of(new Node("b", List.of()))));
    }

    @Tool
    List<Content> media() {
      return List.of(
          Content.image(new byte[] {1, 2}, "image/png"),
          Content.audio(new byte[] {3}, "audio/wav"),
          Content.link(ResourceDefinition.of("file:///a.txt", "a", "")),
          Content.resource(ResourceContents.ofText("file:///b.txt", "text/plain", "b")));
    }

    @Tool
    CompletionStage<String> fail(String how, boolean later) {
      RuntimeException failure =
          switch (how) {
            case "tool" -> new ToolException("Try a smaller page.");
            case "protocol" -> new RpcException(-7, "No quota", Map.of("left", 0));
            default -> new IllegalStateException("password=hunter2");
          };
      if (later) {
        return CompletableFuture.supplyAsync(
            () -> {
              throw failure;
            });
      }
      throw failure;
    }
  }

  private static ToolDefinition tool(McpClient client, String name) {
    return client.listTools().stream()
        .filter(tool -> tool.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @Wire.Every
  void javadocAndTypesDescribeTheTool(Wire wire) {
    McpClient client = connect(wire, new Tools());
    ToolDefinition add = tool(client, "add");

    assertThat(client.server().revision()).isEqualTo(wire.revision());
    assertThat(client.server().info().name()).isEqualTo("test");
    assertThat(add.description()).isEqualTo("Adds two whole numbers.");
    assertThat(add.inputSchema().object("properties").object("a"))
        .containsEntry("type", "integer")
        .containsEntry("description", "the first int");
    assertThat(add.inputSchema().strings("required")).containsExactly("a", "b");
    boolean hasHints = wire.since(Revision.V2025_03_26);
    assertThat(add.title()).isEqualTo(hasHints ? "Addition" : "add");
    assertThat(add.is(ToolDefinition.Hint.READ_ONLY)).isEqualTo(hasHints);
    assertThat(add.is(ToolDefinition.Hint.OPEN_WORLD)).isEqualTo(!hasHints);
    assertThat(add.json().object("annotations")).doesNotContainKey("idempotentHint");
  }

  @Wire.Every
  void scalarsAreTextWithoutQuotes(Wire wire) {
    McpClient client = connect(wire, new Tools());

    assertThat(client.callTool("add", Map.of("a", 2, "b", "3")).text()).isEqualTo("5");
    assertThat(client.callTool("heading", Map.of()).text()).isEqualTo("# Title");
    assertThat(client.callTool("mood", Map.of()).text()).isEqualTo("CALM");
    assertThat(client.callTool("halfAnEmoji", Map.of()).text()).isEqualTo("ok 😀\uFFFD");
  }

  @Wire.Every
  void nothingIsOneSuccessfulReply(Wire wire) {
    McpClient client = connect(wire, new Tools());
    traffic.received.clear();

    for (String name : List.of("nothing", "nullText", "laterNothing")) {
      ToolResult result = client.callTool(name, Map.of());
      assertThat(result.isError()).isFalse();
      assertThat(result.content()).isEmpty();
    }
    assertThat(traffic.received).hasSize(3);
  }

  @Wire.Every
  void structuredResultsFitTheirSchemaAndComeAsTextToo(Wire wire) {
    McpClient client = connect(wire, new Tools());
    assertStructured(client, "report", Map.of(), "{'title':'t','values':[1,'two',{'n':3}]}", false);
    assertStructured(
        client, "forest", Map.of(), "[{'name':'a','children':[{'name':'b','children':[]}]}]", true);
    assertStructured(client, "find", Map.of("found", true), "{'name':'a','children':[]}", true);
    assertStructured(client, "find", Map.of("found", false), "null", true);
  }

  private static void assertStructured(
      McpClient client, String name, Map<String, ?> arguments, String json, boolean needsWrapping) {
    ToolResult result = client.callTool(name, arguments);
    JsonObject schema = tool(client, name).outputSchema();
    Revision revision = client.server().revision();
    Object expected = Json.parse(json.replace('\'', '"'));

    assertThat(result.text()).isEqualTo(Json.write(expected));
    if (revision.isBefore(Revision.V2025_06_18)) {
      assertThat(schema).isNull();
      assertThat(result.json()).doesNotContainKey("structuredContent");
    } else {
      assertThat(result.structuredContent())
          .isEqualTo(
              needsWrapping && !revision.isStateless()
                  ? JsonObject.of("result", expected)
                  : expected);
      assertThat(SpecSchemas.faults(schema, result.structuredContent())).isEmpty();
    }
  }

  @Wire.Every
  void nullInPlaceOfAPromisedStructureIsAnErrorThatNamesTheFix(Wire wire) {
    ToolResult result = connect(wire, new Tools()).callTool("lostReport", Map.of());

    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains("\"lostReport\" ran", "null", "@Nullable");
  }

  @Wire.Every
  void contentThatARevisionLacksBecomesText(Wire wire) {
    List<Content> content = connect(wire, new Tools()).callTool("media", Map.of()).content();

    assertThat(((Content.Image) content.get(0)).data()).containsExactly(1, 2);
    assertThat(content.get(1))
        .isEqualTo(
            wire.since(Revision.V2025_03_26)
                ? Content.audio(new byte[] {3}, "audio/wav")
                : Content.text("[Audio (audio/wav) left out: MCP 2024-11-05 cannot carry it]"));
    assertThat(content.get(2))
        .isEqualTo(
            wire.since(Revision.V2025_06_18)
                ? Content.link(ResourceDefinition.of("file:///a.txt", "a", ""))
                : Content.text("Resource a: file:///a.txt"));
    assertThat(((Content.EmbeddedResource) content.get(3)).contents().text()).isEqualTo("b");
  }

  @Wire.Every
  void badArgumentsAreAToolErrorThatNamesEach(Wire wire) {
    McpClient client = connect(wire, new Tools());

    ToolResult wrong = client.callTool("add", Map.of("a", 1, "b", "two"));
    assertThat(wrong.isError()).isTrue();
    assertThat(wrong.text()).isEqualTo("Argument $.b: expected an integer but got \"two\".");
    assertThat(client.callTool("find", Map.of("fuond", true)).text())
        .contains("$.found", "Did you mean \"found\"?");
    assertThatThrownBy(() -> client.callTool("ad", Map.of()))
        .isInstanceOfSatisfying(RpcException.class, e -> assertThat(e.code()).isEqualTo(-32602))
        .hasMessage("Unknown tool: \"ad\". Did you mean \"add\"?");
  }

  @Wire.Every
  void aServerCanIgnoreUnknownArguments(Wire wire) {
    McpClient client = connect(wire, server(new Tools()).ignoreUnknownArguments().build());

    assertThat(client.callTool("add", Map.of("a", 1, "b", 2, "sessionId", "x")).text())
        .isEqualTo("3");
  }

  @Wire.Every
  void onlyMessagesMeantForTheCallerReachIt(Wire wire) {
    McpClient client = connect(wire, new Tools());
    CapturedLog log = closing(new CapturedLog());

    for (boolean later : List.of(false, true)) {
      ToolResult told = client.callTool("fail", Map.of("how", "tool", "later", later));
      assertThat(told.isError()).isTrue();
      assertThat(told.text()).isEqualTo("Try a smaller page.");

      assertThatThrownBy(() -> client.callTool("fail", Map.of("how", "protocol", "later", later)))
          .isInstanceOfSatisfying(
              RpcException.class,
              e ->
                  assertThat(e.json())
                      .isEqualTo(json("{'code':-7,'message':'No quota','data':{'left':0}}")));

      String hidden = client.callTool("fail", Map.of("how", "bug", "later", later)).text();
      assertThat(hidden).contains("java.lang.IllegalStateException").doesNotContain("hunter2");
      assertThat(log.text()).contains(hidden.replaceAll(".*(reference \\w+).*", "$1"), "hunter2");
    }
  }
}
