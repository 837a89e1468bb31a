package dev.chela.mcp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.testing.CapturedLog;
import dev.chela.testing.ScriptedServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the client makes of servers that ours would never behave like. */
class ForeignServersTest extends ClientRig {
  private static final String DISCOVERED = "{'supportedVersions':['2026-07-28'],'capabilities':{}}";

  private final ScriptedServer server = new ScriptedServer();

  private McpClient connect() {
    return closing(client(server).connect());
  }

  private static JsonObject refuse(int code, String data) {
    throw new RpcException(code, "Refused", json(data));
  }

  @ParameterizedTest
  @ValueSource(ints = {-32601, -32602, -32600, -32002, 1})
  void anyOrdinaryErrorOnTheProbeMeansAHandshake(int code) {
    server.on("server/discover", request -> refuse(code, "{}"));

    ServerDescription found = connect().server();

    assertThat(found.revision()).isEqualTo(Revision.V2025_11_25);
    assertThat(found.revisionReason()).isEqualTo("server/discover got error " + code);
    assertThat(found.info().json()).containsEntry("mood", json("{'a':1}"));
  }

  @Test
  void silenceOnTheProbeMeansAHandshake() {
    server.on("server/discover", request -> null);

    assertThat(
            closing(client(server).connectTimeout(Duration.ofSeconds(1)).connect())
                .server()
                .revision())
        .isEqualTo(Revision.V2025_11_25);
  }

  @Test
  void aServerThatExitsOnTheProbeIsStartedAgain() {
    server.on("server/discover", request -> server.exit());

    assertThat(connect().server().revision()).isEqualTo(Revision.V2025_11_25);
    assertThat(server.starts).hasValue(2);
  }

  @Test
  void aProbeThatListsOnlyOlderRevisionsChoosesAmongThem() {
    server
        .on("server/discover", "{'supportedVersions':['2025-03-26','2024-11-05']}")
        .on(
            "initialize",
            request -> JsonObject.of("protocolVersion", request.params().get("protocolVersion")));

    assertThat(connect().server().revision()).isEqualTo(Revision.V2025_03_26);
  }

  @Test
  void aStatelessServerThatStartedSlowlyIsProbedAgain() {
    AtomicInteger probes = new AtomicInteger();
    server
        .on("server/discover", request -> probes.incrementAndGet() == 1 ? null : json(DISCOVERED))
        .on("initialize", request -> refuse(-32022, "{'supported':['2026-07-28']}"));

    assertThat(
            closing(client(server).connectTimeout(Duration.ofSeconds(1)).connect())
                .server()
                .revision())
        .isEqualTo(Revision.V2026_07_28);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRefusalThatListsOurRevisionIsTriedAgain(boolean pinned) {
    AtomicInteger probes = new AtomicInteger();
    server.on(
        "server/discover",
        request ->
            probes.incrementAndGet() == 1
                ? refuse(-32022, "{'supported':['2026-07-28']}")
                : json(DISCOVERED));
    McpClient.Builder builder =
        pinned ? client(server).revision(Revision.V2026_07_28) : client(server);

    assertThat(closing(builder.connect()).server().revision()).isEqualTo(Revision.V2026_07_28);
  }

  @Test
  void aServerThatKeepsRefusingARevisionItListsIsAskedOnlyTwice() {
    server.on("server/discover", request -> refuse(-32022, "{'supported':['2026-07-28']}"));

    assertThatThrownBy(this::connect)
        .isInstanceOfSatisfying(RpcException.class, e -> assertThat(e.code()).isEqualTo(-32022));
    assertThat(server.got).hasSize(2);
  }

  @Test
  void aServerThatKeepsRefusingIsSpokenToInAnOlderRevisionItLists() {
    server.on(
        "server/discover", request -> refuse(-32022, "{'supported':['2026-07-28','2025-11-25']}"));

    assertThat(connect().server().revision()).isEqualTo(Revision.V2025_11_25);
  }

  @Test
  void noRevisionInCommonIsSaidSo() {
    server.on("server/discover", request -> refuse(-32022, "{'supported':['2099-01-01']}"));

    assertThatThrownBy(this::connect)
        .hasMessage(
            "the scripted server speaks MCP 2099-01-01, but this client speaks 2024-11-05 to 2026-07-28");
  }

  @Test
  void anEmptyCursorGoesOnAndARepeatedOneStops() {
    CapturedLog log = closing(new CapturedLog());
    server.on(
        "tools/list",
        request -> {
          String cursor = request.params().string("cursor");
          String name = cursor == null ? "first" : "later";
          return JsonObject.of(
              "tools",
              List.of(ToolDefinition.of(name, "")),
              "nextCursor",
              cursor == null ? "" : "again");
        });

    assertThat(connect().listTools())
        .extracting(ToolDefinition::name)
        .containsExactly("first", "later");
    assertThat(log.text()).contains("repeated a cursor in tools/list");
  }

  @Test
  void endlessPagesAreRefusedByName() {
    server.on("tools/list", request -> JsonObject.of("nextCursor", request.id().toString()));

    assertThatThrownBy(closing(client(server).maxPages(5).connect())::listTools)
        .hasMessage("tools/list has more than 5 pages (maxPages)");
  }

  @Test
  void schemasAreKeptWholeAndAnOddToolCostsOnlyItself() {
    CapturedLog log = closing(new CapturedLog());
    String schema =
        "{'type':'object','additionalProperties':{'$ref':'#/$defs/a'},'$defs':{'a':true},'properties':{'b':false}}";
    server.on(
        "tools/list",
        "{'tools':[7,{'name':'rich','inputSchema':"
            + schema
            + "},{'name':'untyped','inputSchema':{}},"
            + "{'name':'scalar','inputSchema':{'type':'string'}}]}");

    List<ToolDefinition> tools = connect().listTools();

    assertThat(tools).extracting(ToolDefinition::name).containsExactly("rich", "untyped");
    assertThat(tools.get(0).inputSchema()).isEqualTo(json(schema));
    assertThat(log.text()).contains("\"untyped\" without", "\"scalar\" without", "no name: 7");
  }

  @Test
  void everyBlockAndDigitOfAResultIsKept() {
    String sent =
        "{'content':[{'type':'text','text':'t'},{'type':'audio','data':'AQ==','mimeType':'audio/wav'},"
            + "{'type':'resource_link','uri':'a:b','name':'n'},{'type':'hologram','depth':0.10}],"
            + "'structuredContent':{'n':9223372036854775808}}";
    server.on("tools/call", sent);

    ToolResult result = connect().callTool("any", Map.of());

    assertThat(result.content())
        .hasExactlyElementsOfTypes(
            Content.Text.class,
            Content.Audio.class,
            Content.ResourceLink.class,
            Content.Other.class);
    assertThat(result.json()).hasToString(sent.replace('\'', '"'));
  }

  @Test
  void aResultOfAnUnknownTypeIsRefused() {
    server.on("tools/call", "{'resultType':'riddle'}");

    assertThatThrownBy(() -> connect().callTool("any", Map.of()))
        .hasMessage("tools/call gave a result of the unknown type \"riddle\"");
  }

  @Test
  void aReplyAfterTheTimeoutIsIgnored() throws Exception {
    server.on("tools/call", request -> null).on("tools/list", "{'tools':[]}");
    McpClient client = closing(client(server).requestTimeout(Duration.ofMillis(50)).connect());
    assertThatThrownBy(() -> client.callTool("slow", Map.of()))
        .isInstanceOf(McpTimeoutException.class);

    Message.Notification cancelled =
        server.next(Message.Notification.class, sent -> sent.method().endsWith("cancelled"));
    server.send(
        new Message.Result(
            cancelled.params().get("requestId"), json("{'tools':[{'name':'late'}]}")));

    assertThat(client.with(new CallOptions().timeout(Duration.ofSeconds(20))).listTools())
        .isEmpty();
  }

  @Test
  void aPingAndAChangeDuringACallDoNotDeadlock() throws Exception {
    server
        .on("tools/call", request -> null)
        .on("tools/list", "{'tools':[{'name':'new','inputSchema':{'type':'object'}}]}");
    McpClient client = connect();
    BlockingQueue<List<ToolDefinition>> lists = new LinkedBlockingQueue<>();
    client.onToolsChanged(() -> lists.add(client.listTools()));
    var call = inBackground(() -> client.callTool("slow", Map.of()));
    Object id =
        server.next(Message.Request.class, request -> request.method().equals("tools/call")).id();

    server.send(new Message.Request("p", "ping", JsonObject.EMPTY));
    server.send(new Message.Notification("notifications/tools/list_changed", JsonObject.EMPTY));

    assertThat(server.next(Message.Result.class, any -> true))
        .isEqualTo(new Message.Result("p", JsonObject.EMPTY));
    assertThat(take(lists)).extracting(ToolDefinition::name).containsExactly("new");
    server.send(new Message.Result(id, ToolResult.text("done").json()));
    assertThat(call.join().text()).isEqualTo("done");
  }

  @Test
  void afterADeathTheCallIsNotRepeatedAndCallersShareOneRestart() throws Exception {
    AtomicInteger calls = new AtomicInteger();
    server.on(
        "tools/call",
        request -> calls.incrementAndGet() == 1 ? server.exit() : ToolResult.text("back").json());
    McpClient client = connect();
    CountDownLatch changed = new CountDownLatch(1);
    client.onToolsChanged(changed::countDown);

    assertThatThrownBy(() -> client.callTool("any", Map.of())).hasMessage("The server exited");
    var later =
        Stream.generate(() -> inBackground(() -> client.callTool("any", Map.of()).text()))
            .limit(20)
            .toList();

    assertThat(later).extracting(CompletableFuture::join).containsOnly("back");
    assertThat(calls).hasValue(21);
    assertThat(server.starts).hasValue(2);
    await(changed);
  }

  @Test
  void aSubscriptionThatTheServerCancelsIsOpenedAgain() throws Exception {
    server
        .on(
            "server/discover",
            "{'supportedVersions':['2026-07-28'],'capabilities':{'tools':{'listChanged':true}}}")
        .on(
            "subscriptions/listen",
            request -> {
              server.send(
                  new Message.Notification(
                      "notifications/subscriptions/acknowledged",
                      JsonObject.of("_meta", JsonObject.of(Meta.SUBSCRIPTION_ID, request.id()))));
              return null;
            });
    CountDownLatch mayHaveChanged = new CountDownLatch(1);
    connect().onToolsChanged(mayHaveChanged::countDown);
    Predicate<Message.Request> isListen =
        request -> request.method().equals("subscriptions/listen");
    Object first = server.next(Message.Request.class, isListen).id();

    server.send(
        new Message.Notification("notifications/cancelled", JsonObject.of("requestId", first)));

    assertThat(server.next(Message.Request.class, isListen).id()).isNotEqualTo(first);
    await(mayHaveChanged);
  }

  @Test
  void questionsOfAKindThatWasNotDeclaredAreRefused() throws Exception {
    ScriptedServer asker = new ScriptedServer();
    closing(
        McpClient.builder(asker)
            .onElicitation(
                question -> {
                  throw new AssertionError();
                })
            .onSampling(
                question -> {
                  throw new AssertionError();
                })
            .connect());

    asker.send(new Message.Request(1, "elicitation/create", json("{'mode':'voice'}")));
    assertThat(asker.next(Message.Failure.class, any -> true).error())
        .hasMessage("The client does not take elicitation in the mode \"voice\"");
    asker.send(new Message.Request(2, "sampling/createMessage", json("{'tools':[]}")));
    assertThat(asker.next(Message.Failure.class, any -> true).error())
        .hasMessageContaining("sampling.tools");
  }

  @Test
  void aStatelessServersRequestIsNotAnswered() throws Exception {
    ScriptedServer asker =
        new ScriptedServer()
            .on("server/discover", "{'supportedVersions':['2026-07-28'],'capabilities':{}}")
            .on("x/last", "{}");
    McpClient client = closing(McpClient.connect(asker));
    closing(new CapturedLog());
    asker.send(new Message.Request(1, "ping", JsonObject.EMPTY));
    client.request("x/last", JsonObject.EMPTY);
    assertThat(asker.got).allMatch(Message.Request.class::isInstance);
  }

  @Test
  void anOlderToolThatRequiresATaskIsCalledAsOne() {
    ScriptedServer tasker =
        new ScriptedServer()
            .on(
                "initialize",
                "{'protocolVersion':'2025-11-25','capabilities':{'tools':{},'tasks':{}}}")
            .on(
                "tools/list",
                "{'tools':[{'name':'t','inputSchema':{'type':'object'},'execution':{'taskSupport':'required'}}]}")
            .on(
                "tools/call",
                request ->
                    json(
                        request.params().containsKey("task")
                            ? "{'task':{'taskId':'1'}}"
                            : "{'content':[]}"))
            .on("tasks/result", "{'content':[{'type':'text','text':'done'}]}");
    assertThat(closing(McpClient.connect(tasker)).callTool("t", Map.of()).text()).isEqualTo("done");
  }

  @Test
  void aChangeOnAReplacedStreamIsNeitherLostNorHeardTwice() throws Exception {
    ScriptedServer notifier =
        new ScriptedServer()
            .on(
                "server/discover",
                "{'supportedVersions':['2026-07-28'],'capabilities':{'resources':{'subscribe':true}}}");
    List<JsonObject> tags = new CopyOnWriteArrayList<>();
    notifier.on(
        "subscriptions/listen",
        request -> {
          JsonObject tag =
              JsonObject.of(
                  "_meta", JsonObject.of("io.modelcontextprotocol/subscriptionId", request.id()));
          tags.add(tag);
          notifier.send(
              new Message.Notification(
                  "notifications/subscriptions/acknowledged",
                  tag.with("notifications", request.params().get("notifications"))));
          return null;
        });
    McpClient client = closing(McpClient.connect(notifier));
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    List.of("x:a", "x:b").forEach(uri -> closing(client.subscribe(uri, () -> heard.add(uri))));

    String updated = "notifications/resources/updated";
    tags.forEach(tag -> notifier.send(new Message.Notification(updated, tag.with("uri", "x:b"))));
    notifier.send(new Message.Notification(updated, tags.get(0).with("uri", "x:a")));
    assertThat(List.of(take(heard), take(heard))).containsExactly("x:b", "x:a");
  }
}
