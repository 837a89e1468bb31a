package dev.chela.cli.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.router.RouterSettings;
import dev.chela.mcp.router.ToolRouter;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.ScriptedServer;
import dev.chela.testing.rig.Rig;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The proxy and the router change only what the client's revision cannot carry. */
class PassingThroughTest extends Rig {
  private static final JsonObject CALL = json("{'name':'t','arguments':{}}");
  private static final JsonObject ROUTED =
      json("{'name':'mcp_call','arguments':{'tool_name':'s__t'}}");

  @TempDir Path folder;
  private final Random random = new Random(1);
  private final ScriptedServer target = ScriptedServer.withTools("s", List.of("t"));
  private final ScriptedServer behindRouter = ScriptedServer.withTools("s", List.of("t"));

  @ParameterizedTest
  @EnumSource
  void nullStructuredContentIsNotWrapped(Revision revision) {
    JsonObject result = json("{'content':[{'type':'text','text':'hi'}],'structuredContent':null}");
    target.on("tools/call", request -> result);
    behindRouter.on("tools/call", request -> result);
    JsonObject expected = revision.isStateless() ? result : result.without("structuredContent");

    assertThat(bare(proxied(revision).request("tools/call", CALL))).isEqualTo(expected);
    assertThat(bare(routed(revision).request("tools/call", ROUTED))).isEqualTo(expected);
  }

  @Test
  void emptyMetaStays() {
    JsonObject result = json("{'content':[],'_meta':{}}");
    target.on("tools/call", request -> result);
    behindRouter.on("tools/call", request -> result);

    assertThat(proxied(Revision.V2025_11_25).request("tools/call", CALL)).isEqualTo(result);
    assertThat(routed(Revision.V2025_11_25).request("tools/call", ROUTED)).isEqualTo(result);
  }

  @Test
  void textThatRepeatsStructuredContentIsNotAddedTwice() {
    JsonObject result =
        json("{'content':[{'type':'text','text':'{ \\'a\\': 1 }'}],'structuredContent':{'a':1}}");
    target.on("tools/call", request -> result);

    assertThat(proxied(Revision.V2025_03_26).request("tools/call", CALL))
        .isEqualTo(result.without("structuredContent"));
  }

  @Test
  void anErrorKeepsItsCodeWithinOneEra() {
    JsonObject error = json("{'code':-32602,'message':'Resource not found: a://b'}");
    target.on(
        "resources/read",
        request -> {
          throw new RpcException(error);
        });
    McpClient client = proxied(Revision.V2025_11_25);

    assertThat(errorOf(() -> client.request("resources/read", json("{'uri':'a://b'}"))))
        .isEqualTo(error);
  }

  @Test
  void wrappingASchemaMovesItsReferencesButNotItsValues() {
    target.on(
        "tools/list",
        "{'tools':[{'name':'t','inputSchema':{'type':'object'},'outputSchema':{'type':'array',"
            + "'items':{'const':{'$ref':'#'},'properties':{'const':{'$ref':'#'}}}}}]}");

    JsonObject schema = proxied(Revision.V2025_11_25).listTools().get(0).outputSchema();
    assertThat(schema.object("properties").object("result").object("items"))
        .isEqualTo(
            json("{'const':{'$ref':'#'},'properties':{'const':{'$ref':'#/properties/result'}}}"));
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_06_18", "V2025_11_25", "V2026_07_28"})
  void anyResultErrorOrDefinitionArrivesAsItWasSent(Revision revision) {
    McpClient proxy = proxied(revision);
    McpClient router = routed(revision);
    for (int i = 0; i < 100; i++) {
      JsonObject block = object(2).with("type", pick("text", "chart")).with("text", "\n é😀");
      JsonObject result =
          object(2)
              .with("content", List.of(block))
              .withOptional("structuredContent", pick(null, object(3)))
              .withOptional("isError", pick(null, true, false))
              .withOptional("_meta", pick(null, JsonObject.of("acme/x", value(2))));
      target.on("tools/call", request -> result);
      behindRouter.on("tools/call", request -> result);
      assertSame(bare(proxy.request("tools/call", CALL)), result);
      assertSame(bare(router.request("tools/call", ROUTED)), result);

      JsonObject error =
          object(1)
              .with("code", pick(-32602, -32603, 7))
              .with("message", "")
              .with("data", value(2));
      target.on(
          "tools/call",
          request -> {
            throw new RpcException(error);
          });
      assertSame(errorOf(() -> proxy.request("tools/call", CALL)), error);
    }
    for (int i = 0; i < 100; i++) {
      JsonObject tool =
          object(2)
              .with("name", "t")
              .with("inputSchema", object(3).with("type", "object"))
              .withOptional("outputSchema", pick(null, object(3).with("type", "object")))
              .withOptional("annotations", pick(null, object(1)));
      target.on("tools/list", request -> JsonObject.of("tools", List.of(tool)));
      assertSame(proxy.request("tools/list", JsonObject.EMPTY).list("tools").get(0), tool);
    }
  }

  /** As text, so that digits and the order of keys count too. */
  private static void assertSame(Object got, JsonObject sent) {
    assertThat(Json.write(got)).isEqualTo(Json.write(sent));
  }

  /** Removes what the stateless revision requires of every result. */
  private static JsonObject bare(JsonObject result) {
    JsonObject meta = result.object("_meta").without("io.modelcontextprotocol/serverInfo");
    return result.without("resultType").withOptional("_meta", meta.isEmpty() ? null : meta);
  }

  private JsonObject object(int depth) {
    JsonObject object = JsonObject.EMPTY;
    for (int i = random.nextInt(4); i > 0; i--) {
      object = object.with((String) pick("a", "", "é", "result", "default"), value(depth - 1));
    }
    return object;
  }

  private Object value(int depth) {
    return switch (random.nextInt(depth > 0 ? 3 : 1)) {
      case 0 ->
          Json.parse(
              (String)
                  pick(
                      "null", "true", "\"\"", "\"\\u0000\"", "1.50", "1E+400", "9007199254740993"));
      case 1 -> object(depth);
      default -> Stream.generate(() -> value(depth - 1)).limit(random.nextInt(3)).toList();
    };
  }

  private Object pick(Object... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private McpClient proxied(Revision revision) {
    Proxy proxy = closing(new Proxy(() -> McpClient.builder(target), () -> "", text -> text));
    return connect(revision, server().relay(proxy).build());
  }

  private McpClient routed(Revision revision) {
    RouterSettings settings = new RouterSettings();
    ToolRouter router =
        closing(new ToolRouter(Catalogue.builder(), folder.resolve("index"), () -> settings));
    router.catalogue().put("s", McpClient.builder(behindRouter));
    return connect(revision, router.serve(server()));
  }

  private McpClient connect(Revision revision, McpServer server) {
    return closing(McpClient.builder(InMemoryTransport.to(server)).revision(revision).connect());
  }
}
