package dev.chela.mcp.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.stdio.StdioServer;
import dev.chela.testing.BaseRig;
import dev.chela.testing.PipedServer;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the server makes of messages that our own client would never send. */
class RawMessagesTest extends BaseRig {
  private static McpServer.Builder server() {
    return McpServer.builder("test", "1.0").shutdownGrace(Duration.ofMillis(200));
  }

  private final CountDownLatch released = new CountDownLatch(1);

  @Tool
  String echo(@Param(defaultValue = "nothing") String text) {
    return text;
  }

  @Tool
  String held() throws InterruptedException {
    released.await();
    return "released";
  }

  private PipedServer initialized(Revision revision) {
    PipedServer server = raw(server().add(this).limits(new Limits(100_000, 20)).build());
    server.initialize(revision);
    return server;
  }

  private static Object code(JsonObject reply) {
    return reply.object("error").get("code");
  }

  private static String text(JsonObject reply) {
    return new ToolResult(reply.object("result")).text();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0", "\"1\"", "\"init-a\"", "9007199254740993", "-1", "18446744073709551616"})
  void idsKeepTheirTypeAndDigits(String id) {
    PipedServer server = raw(server().add(this).build());
    server.request(id, "ping", "{}");

    assertThat(server.receiveLine())
        .isEqualTo("{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"result\":{}}");
  }

  @Test
  void inventedKeysAreIgnoredAtEveryDepth() {
    JsonObject reply =
        raw(server().add(this).instructions("Be brief.").build())
            .ask(
                "initialize",
                "{'protocolVersion':'2025-06-18','x':1,'clientInfo':{'name':'n','version':'1','x':[]},"
                    + "'capabilities':{'elicitation':{'form':{},'x':2},'tools':{},'x':null}}");

    assertThat(reply.object("result"))
        .containsEntry("protocolVersion", "2025-06-18")
        .containsEntry("instructions", "Be brief.");
  }

  @Test
  void paramsAndArgumentsMayBeLeftOut() {
    PipedServer server = initialized(Revision.V2025_11_25);

    for (String params : List.of("", ",'params':null", ",'params':{}")) {
      server.send("{'jsonrpc':'2.0','id':2,'method':'tools/list'" + params + "}");
      assertThat(server.receive().object("result").list("tools")).hasSize(2);
    }
    assertThat(text(server.ask("tools/call", "{'name':'echo'}"))).isEqualTo("nothing");
    assertThat(server.ask("tools/call", "{'name':'echo','arguments':[]}").object("error"))
        .isEqualTo(
            json("{'code':-32602,'message':'\\'arguments\\' must be an object, but was []'}"));
  }

  @Test
  void methodsThatAreUnknownOrOfTheOtherEraAreNotFound() {
    PipedServer server = initialized(Revision.V2025_11_25);

    assertThat(code(server.ask("no/such", "{}"))).isEqualTo(-32601);
    assertThat(code(server.ask("prompts/list", "{}"))).isEqualTo(-32601);
    assertThat(code(server.ask("server/discover", "{}"))).isEqualTo(-32601);
    assertThat(code(server.ask("ping", "{" + PipedServer.META + "}"))).isEqualTo(-32601);
  }

  @Test
  void badLinesAreAnsweredAndTheNextOneWorks() {
    PipedServer server = initialized(Revision.V2025_11_25);

    server.send("{'jsonrpc':'2.0','id':5,'method':'pi");
    server.send("42");
    server.send("{'jsonrpc':'2.0','id':null,'method':'ping'}");
    server.send("{'id':6,'method':'ping'}");
    server.send("{'jsonrpc':'2.0','id':7,'result':3}");
    server.write("\r\n  \n\uFEFF");

    assertThat(server.receive())
        .doesNotContainKey("id")
        .extractingByKey("error")
        .hasFieldOrPropertyWithValue("code", -32700);
    assertThat(code(server.receive())).isEqualTo(-32600);
    assertThat(code(server.receive())).isEqualTo(-32600);
    assertThat(server.receive())
        .containsEntry("id", 6)
        .extractingByKey("error")
        .hasFieldOrPropertyWithValue("code", -32600);
    assertThat(text(server.ask("tools/call", "{'name':'echo'}"))).isEqualTo("nothing");
  }

  @Test
  void aMessageBeyondALimitFailsAloneAndNamesTheLimit() {
    PipedServer server = initialized(Revision.V2025_11_25);

    server.send(
        "{'jsonrpc':'2.0','method':'tools/call','params':{'text':'"
            + "x".repeat(1_000_000)
            + "'},'id':9}");
    JsonObject tooLong = server.receive();
    JsonObject tooDeep = server.ask("ping", "{'a':" + "[".repeat(30) + "]".repeat(30) + "}");

    assertThat(tooLong).containsEntry("id", 9);
    assertThat(tooLong.object("error").string("message"))
        .contains("100000 bytes (maxMessageBytes)");
    assertThat(tooDeep).containsEntry("id", 1);
    assertThat(tooDeep.object("error").string("message")).contains("limit of 20 (maxDepth)");
    assertThat(server.ask("ping", "{}")).containsKey("result");
  }

  @Test
  void anUnknownVersionIsAnsweredWithOurs() {
    PipedServer server = raw(server().add(this).build());

    JsonObject refusal =
        server.ask("tools/list", "{" + PipedServer.META.replace("2026-07-28", "2099-01-01") + "}");
    assertThat(code(refusal)).isEqualTo(-32022);
    assertThat(refusal.object("error").object("data").strings("supported"))
        .containsExactly("2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");
    assertThat(code(server.ask("tools/list", "{}"))).isEqualTo(-32602);
    assertThat(server.initialize("2099-01-01").object("result"))
        .containsEntry("protocolVersion", "2025-11-25");
  }

  @Test
  void oneConnectionServesBothErasAtOnce() {
    PipedServer server = initialized(Revision.V2024_11_05);

    assertThat(server.ask("tools/list", "{" + PipedServer.META + "}").object("result"))
        .containsKeys("resultType", "ttlMs");
    assertThat(server.ask("tools/list", "{}").object("result")).containsOnlyKeys("tools");
  }

  @Test
  void cancellingAnUnknownOrFinishedRequestIsIgnored() {
    PipedServer server = initialized(Revision.V2025_11_25);

    for (String params : List.of("{'requestId':1}", "{'requestId':'x'}", "{}")) {
      server.send("{'jsonrpc':'2.0','method':'notifications/cancelled','params':" + params + "}");
    }
    assertThat(server.ask("ping", "{}")).containsKey("result");
  }

  @Test
  void anIdInUseIsRefusedWithoutHarmingItsOwner() {
    PipedServer server = initialized(Revision.V2025_11_25);
    server.request(1, "tools/call", "{'name':'held'}");

    assertThat(code(server.ask("ping", "{}"))).isEqualTo(-32600);
    released.countDown();
    assertThat(text(server.receive())).isEqualTo("released");
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_03_26", "V2025_06_18"})
  void batchesExistInOneRevision(Revision revision) {
    PipedServer server = initialized(revision);

    server.send(
        "[{'jsonrpc':'2.0','id':2,'method':'ping'},{'jsonrpc':'2.0','method':'notifications/initialized'},"
            + "{'jsonrpc':'2.0','id':3,'method':'no/such'}]");

    Object reply = Json.parse(server.receiveLine());
    if (revision == Revision.V2025_03_26) {
      assertThat(JsonObject.of("all", reply).objects("all", each -> each.get("id")))
          .containsExactlyInAnyOrder(2, 3);
    } else {
      assertThat(code((JsonObject) reply)).isEqualTo(-32600);
    }
  }

  @Test
  void aSubscriptionIsAcknowledgedTaggedAndAnsweredAtTheEnd() throws Exception {
    McpServer changing = server().add(this).build();
    PipedServer server = raw(changing);
    JsonObject tag = JsonObject.of(Meta.SUBSCRIPTION_ID, 1);

    JsonObject first =
        server.ask(
            "subscriptions/listen",
            "{"
                + PipedServer.META
                + ",'notifications':{'toolsListChanged':true,'promptsListChanged':true}}");
    assertThat(first.object("params"))
        .isEqualTo(JsonObject.of("_meta", tag, "notifications", json("{'toolsListChanged':true}")));

    changing.removeTool("held");
    assertThat(server.receive())
        .containsEntry("method", "notifications/tools/list_changed")
        .containsEntry("params", JsonObject.of("_meta", tag));

    server.endInput();
    assertThat(server.receive().object("result").object("_meta")).containsAllEntriesOf(tag);
    assertThat(server.receive()).containsEntry("method", "notifications/cancelled");
    assertThat(server.receiveLine()).isNull();
  }

  @Test
  void aClientMayWriteEverythingBeforeItReads() throws Exception {
    PipedServer server = raw(server().add(this).shutdownGrace(Duration.ofSeconds(30)).build());
    server.initialize(Revision.V2025_11_25);
    String text = "x".repeat(50_000);

    for (int id = 2; id < 402; id++) {
      server.request(id, "tools/call", "{'name':'echo','arguments':{'text':'" + text + "'}}");
    }
    server.endInput();

    for (int i = 0; i < 400; i++) {
      assertThat(text(server.receive())).isEqualTo(text);
    }
  }

  @Test
  void numbersAndNamesOfAbsurdSizeFailAloneUnderTheirId() {
    PipedServer server = initialized(Revision.V2025_11_25);

    for (String params :
        List.of(
            "{'n':" + "9".repeat(1201) + "}",
            "{'" + "k".repeat(60_000) + "':1}",
            "{'n':1e99999999999}")) {
      server.send("{'jsonrpc':'2.0','method':'ping','params':" + params + ",'id':4}");
      assertThat(server.receive())
          .containsEntry("id", 4)
          .extractingByKey("error")
          .hasFieldOrPropertyWithValue("code", -32600);
    }
  }

  @Test
  void handlersThatOutlastTheGracePeriodGetToCleanUp() throws Exception {
    AtomicBoolean cleaned = new AtomicBoolean();
    Handler untidy =
        (arguments, context) -> {
          try {
            return held();
          } finally {
            Thread.sleep(100);
            cleaned.set(true);
          }
        };
    McpServer server =
        server()
            .tool(ToolDefinition.of("t", ""), untidy)
            .shutdownGrace(Duration.ofMillis(200))
            .build();
    String call =
        "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'t',"
            + PipedServer.META
            + "}}";

    StdioServer.serve(
        server,
        new ByteArrayInputStream(json(call).toString().getBytes(UTF_8)),
        OutputStream.nullOutputStream());

    assertThat(cleaned).isTrue();
  }
}
