package dev.chela.cli.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.Root;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.SamplingRequest;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.Complete;
import dev.chela.mcp.server.Confirmation;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Resolve;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.TaskContext;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.RawHttp;
import dev.chela.testing.ScriptedServer;
import dev.chela.testing.rig.Hosts;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A client of either era uses a server of either era through the proxy. */
class ProxyTest extends Rig {
  private static final Revision OLD = Revision.V2025_11_25;
  private static final Revision NEW = Revision.V2026_07_28;
  private static final ElicitationResult YES = ElicitationResult.accept(Map.of("confirm", true));

  private final Shop shop = new Shop();
  private final McpServer target = server(shop).instructions("Be brief.").pageSize(2).build();

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("eras")
  @interface BothEras {}

  static Stream<Arguments> eras() {
    return Stream.of(Wire.Kind.STDIO, Wire.Kind.HTTP)
        .flatMap(kind -> Stream.of(new Wire(kind, OLD), new Wire(kind, NEW)))
        .flatMap(wire -> Stream.of(Arguments.of(wire, OLD), Arguments.of(wire, NEW)));
  }

  static class Shop {
    final AtomicInteger runs = new AtomicInteger();
    final CountDownLatch started = new CountDownLatch(1);
    final CountDownLatch interrupted = new CountDownLatch(1);

    @Tool(description = "Counts.")
    List<Integer> count(Progress progress, RequestContext context) {
      progress.report(1, 2, "half");
      context.log(LogLevel.DEBUG, "quiet");
      context.log(LogLevel.ERROR, "loud");
      return List.of(1, 2);
    }

    @Tool(description = "Waits.", task = TaskSupport.OPTIONAL)
    void hang(Progress progress) {
      started.countDown();
      progress.report(1, 2);
      try {
        new CountDownLatch(1).await();
      } catch (InterruptedException e) {
        interrupted.countDown();
      }
    }

    @Tool(description = "Asks all three.")
    String buy(
        @Ask("Buy?") Confirmation sure,
        @Resolve("advice") SamplingResult advice,
        @Resolve("roots") List<Root> roots) {
      runs.incrementAndGet();
      return sure.isConfirmed() + " " + advice.text() + " " + roots.size();
    }

    Question<SamplingResult> advice() {
      return Question.sampling(SamplingRequest.of("Which?", 10));
    }

    Question<List<Root>> roots() {
      return Question.roots();
    }

    @Tool(description = "Asks in mid-call.", task = TaskSupport.OPTIONAL)
    String ship(TaskContext context) {
      runs.incrementAndGet();
      return "shipped " + context.ask(Question.confirm("Ship?")).isAccepted();
    }

    @Resource(value = "shop://hours", description = "Hours.")
    String hours() {
      return "9 to 5";
    }

    @Resource(value = "shop://items/{id}", description = "An item.")
    String item(String id) {
      return "item " + id;
    }

    @Prompt(description = "Greets.")
    String greet(@Complete("names") String name) {
      return "Hello " + name;
    }

    List<String> names(String typed) {
      return List.of("Ada", "Bob");
    }
  }

  @BothEras
  void showsWhatTheTargetOffers(Wire wire, Revision era) {
    McpClient client = closing(through(wire, era).connect());
    assertThat(client.server().info().name()).isEqualTo("test");
    assertThat(client.server().instructions()).isEqualTo("Be brief.");
    assertThat(client.server().capabilities().keySet())
        .containsExactlyInAnyOrder("tools", "resources", "prompts", "completions", "logging");
    assertThat(client.request("tools/list", JsonObject.EMPTY)).containsKey("nextCursor");
    assertThat(client.listTools())
        .extracting(ToolDefinition::name)
        .containsExactlyInAnyOrder("count", "hang", "buy", "ship");
    assertThat(client.listResources()).hasSize(1);
    assertThat(client.listResourceTemplates()).hasSize(1);
    assertThat(client.readResource("shop://items/7").get(0).text()).isEqualTo("item 7");
    assertThat(client.getPrompt("greet", Map.of("name", "Ada")).messages().get(0).text())
        .isEqualTo("Hello Ada");
    assertThat(client.completePrompt("greet", "name", "A", Map.of()).values()).contains("Ada");
    assertThat(errorOf(() -> client.request("resources/read", json("{'uri':'no://such'}"))))
        .containsEntry("code", wire.revision().isStateless() ? -32602 : -32002);
  }

  @Wire.Every
  void everyClientReachesATargetThatIsOnlyStateless(Wire wire) {
    McpClient client = closing(through(wire, NEW).connect());
    assertThat(client.listTools()).hasSize(4);
    assertThat(client.callTool("count", Map.of()).text()).contains("[1,2]");
  }

  @BothEras
  void passesProgressAndTheLogLevelsAskedFor(Wire wire, Revision era) throws Exception {
    BlockingQueue<Object> logs = new LinkedBlockingQueue<>();
    McpClient client =
        closing(through(wire, era).onLog(LogLevel.INFO, log -> logs.add(log.data())).connect());
    List<String> progress = new ArrayList<>();
    client.callTool(
        "count",
        Map.of(),
        new CallOptions().onProgress(step -> progress.add(step.done() + " " + step.message())));
    assertThat(progress).containsExactly("1.0 half");
    assertThat(take(logs)).isEqualTo("loud");
  }

  @BothEras
  void cancellingStopsTheCallOrItsTask(Wire wire, Revision era) throws Exception {
    McpClient client = closing(through(wire, era).onElicitation(question -> YES).connect());
    Cancellation stop = new Cancellation();
    // Progress shows that the proxy has the task's id, without which nobody can cancel it.
    CountDownLatch heard = new CountDownLatch(1);
    CallOptions options = new CallOptions().cancelOn(stop).onProgress(update -> heard.countDown());
    var unused = inBackground(() -> client.callTool("hang", Map.of(), options));
    await(heard);
    stop.cancel();
    await(shop.interrupted);
  }

  @BothEras
  void passesChanges(Wire wire, Revision era) throws Exception {
    McpClient client = closing(through(wire, era).connect());
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    closing(client.onToolsChanged(() -> heard.add("tools")));
    closing(client.subscribe("shop://hours", () -> heard.add("hours")));
    target.resourceUpdated("shop://hours");
    assertThat(take(heard)).isEqualTo("hours");
    target.removeTool("hang");
    eventually(() -> assertThat(heard).contains("tools"));
    assertThatThrownBy(() -> client.subscribe("no://such", () -> {}))
        .hasMessageContaining("no://such");
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_11_25", "V2026_07_28"})
  void anUpdateNamesThePartThatTheTargetNamed(Revision revision) throws Exception {
    ScriptedServer old =
        new ScriptedServer()
            .on(
                "initialize",
                "{'protocolVersion':'2025-11-25','serverInfo':{'name':'old','version':'1'},"
                    + "'capabilities':{'resources':{'subscribe':true}}}")
            .on("resources/subscribe", "{}");
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    closing(closing(unchecked(revision, old).connect()).subscribeToParts("a://dir", heard::add));

    for (String part : List.of("a://dir/file", "a://dir#top", "a://dir")) {
      old.send(
          new Message.Notification("notifications/resources/updated", JsonObject.of("uri", part)));
      assertThat(take(heard)).isEqualTo(part);
    }
  }

  @BothEras
  void questionsReachTheClientAndTheBodyRunsOnce(Wire wire, Revision era) {
    McpClient client =
        closing(
            through(wire, era)
                .onElicitation(question -> YES)
                .onSampling(request -> SamplingResult.of("m", "red"))
                .roots(() -> List.of(Root.of(Path.of("."))))
                .connect());
    assertThat(client.callTool("buy", Map.of()).text()).isEqualTo("true red 1");
    assertThat(client.callTool("ship", Map.of()).text()).isEqualTo("shipped true");
    assertThat(shop.runs).hasValue(2);
  }

  @BothEras
  void theTargetKnowsWhenTheClientCannotBeAsked(Wire wire, Revision era) {
    McpClient client = closing(through(wire, era).connect());
    String refusal;
    try {
      refusal = client.callTool("buy", Map.of()).text();
    } catch (RpcException e) {
      refusal = e.getMessage();
    }
    assertThat(refusal).startsWith("This needs a client capability that was not declared");
    assertThat(shop.runs).hasValue(0);
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_11_25", "V2026_07_28"})
  void unknownMethodsFieldsAndErrorsPassUnchanged(Revision revision) {
    JsonObject error = json("{'code':7,'message':'No.','data':[1.50],'why':'x'}");
    ScriptedServer old =
        new ScriptedServer()
            .on("acme/echo", request -> json("{'_meta':{'a/b':1}}").with("got", request.params()))
            .on(
                "tools/call",
                request -> {
                  throw new RpcException(error);
                });
    McpClient client = closing(unchecked(revision, old).connect());
    JsonObject params = json("{'n':1.10,'_meta':{'traceparent':'t'}}");
    JsonObject result = client.request("acme/echo", params);
    assertThat(result.object("got")).isEqualTo(params);
    assertThat(result.object("_meta")).containsEntry("a/b", 1);
    assertThat(errorOf(() -> client.callTool("x", Map.of()))).isEqualTo(error);
    assertThat(client.server().info().json()).containsKey("mood");
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_11_25", "V2026_07_28"})
  void aTargetThatDiesIsStartedAgainButItsCallIsNotRepeated(Revision revision) {
    ScriptedServer old = new ScriptedServer().on("tools/list", "{'tools':[]}");
    AtomicInteger calls = new AtomicInteger();
    old.on(
        "tools/call",
        request -> {
          calls.incrementAndGet();
          return old.exit();
        });
    McpClient client = closing(unchecked(revision, old).connect());
    assertThat(errorOf(() -> client.callTool("x", Map.of())))
        .isEqualTo(json("{'code':-32603,'message':'chela proxy: The server exited'}"));
    assertThat(client.listTools()).isEmpty();
    assertThat(old.starts).hasValue(2);
    assertThat(calls).hasValue(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_11_25", "V2026_07_28"})
  void aTargetThatIsDownFailsTheHandshakeWithTheCause(Revision revision) {
    ClientTransport down =
        (receiver, limits) -> {
          throw new TransportException("Sign in first");
        };
    assertThatThrownBy(() -> unchecked(revision, down).connect())
        .hasMessageContaining("chela proxy: Sign in first");
  }

  @Test
  void anOlderTaskIsWaitedFor() {
    ScriptedServer old =
        new ScriptedServer()
            .on(
                "initialize",
                "{'protocolVersion':'2025-11-25','serverInfo':{'name':'old','version':'1'},"
                    + "'capabilities':{'tools':{},'tasks':{}}}")
            .on(
                "tools/list",
                "{'tools':[{'name':'slow','inputSchema':{'type':'object'},"
                    + "'execution':{'taskSupport':'required'}}]}")
            .on(
                "tools/call",
                call -> json("{'task':{'taskId':'" + call.params().get("task") + "'}}"))
            .on("tasks/result", task -> json("{'content':[]}").withAll(task.params()));
    McpClient client = closing(unchecked(OLD, old).connect());
    assertThat(client.server().offers("tasks")).isFalse();
    assertThat(client.listTools().get(0).json()).doesNotContainKey("execution");
    assertThat(client.callTool("slow", Map.of()).json())
        .isEqualTo(json("{'content':[],'taskId':'{}'}"));
  }

  @Test
  void aSessionIsAskedForRootsBetweenCallsAndCanChangeThem() throws Exception {
    ScriptedServer old = new ScriptedServer();
    McpClient client =
        closing(
            unchecked(OLD, old)
                .roots(() -> List.of(new Root(json("{'uri':'file:///a'}"))))
                .connect());
    old.send(new Message.Request("r", "roots/list", JsonObject.EMPTY));
    assertThat(old.next(Message.Result.class, any -> true).result())
        .isEqualTo(json("{'roots':[{'uri':'file:///a'}]}"));
    client.rootsChanged();
    assertThat(old.next(Message.Notification.class, any -> true).method())
        .isEqualTo("notifications/roots/list_changed");
  }

  @Test
  void aUsedStateDoesNotSendTheCallAgain() {
    McpClient client =
        closing(through(new Wire(Wire.Kind.MEMORY, NEW), OLD).onElicitation(q -> YES).connect());
    client.callTool("ship", Map.of());
    JsonObject repeated = ((Message.Request) traffic.sent.get(traffic.sent.size() - 1)).params();
    assertThat(errorOf(() -> client.request("tools/call", repeated)).string("message"))
        .startsWith("The requestState has expired, has been used");
    assertThat(shop.runs).hasValue(1);
  }

  @Test
  void overHttpAQuestionThatCouldBeAnotherCallersIsRefused() throws Exception {
    McpClient client =
        closing(through(new Wire(Wire.Kind.HTTP, NEW), OLD).onElicitation(q -> YES).connect());
    CompletableFuture<?> other = inBackground(() -> client.callTool("hang", Map.of()));
    await(shop.started);
    assertThat(client.callTool("ship", Map.of()).text()).contains("cannot tell which of 2 calls");
    assertThat(other).isNotDone();
  }

  @Test
  void overHttpALogMessageThatCouldBeAnotherCallersIsWithheld() throws Exception {
    ScriptedServer old =
        new ScriptedServer().on("tools/list", "{'tools':[]}").on("tools/call", request -> null);
    BlockingQueue<Object> logs = new LinkedBlockingQueue<>();
    McpClient client =
        closing(
            client(new Wire(Wire.Kind.HTTP, NEW), proxy(() -> McpClient.builder(old)))
                .onLog(LogLevel.INFO, log -> logs.add(log.data()))
                .connect());
    CompletableFuture<?> first = inBackground(() -> client.callTool("first", Map.of()));
    Object id = old.next(Message.Request.class, asked -> asked.params().containsKey("name")).id();
    var unused = inBackground(() -> client.callTool("second", Map.of()));
    old.next(Message.Request.class, asked -> asked.params().containsKey("name"));

    old.send(
        new Message.Notification("notifications/message", json("{'level':'info','data':'whose'}")));
    old.send(new Message.Result(id, json("{'content':[]}")));
    first.join();
    old.send(
        new Message.Notification("notifications/message", json("{'level':'info','data':'own'}")));
    assertThat(take(logs)).isEqualTo("own");
  }

  @Test
  void statelessClientsOfDifferentCallersShareNoConnection() {
    AtomicInteger connections = new AtomicInteger();
    Proxy proxy =
        closing(
            new Proxy(
                () -> {
                  connections.incrementAndGet();
                  return McpClient.builder(InMemoryTransport.to(target));
                },
                () -> "",
                failure -> failure));
    URI uri =
        Hosts.jetty(
            closing(McpEndpoint.of(server().authenticate(Caller::named).relay(proxy).build())));
    for (String caller : List.of("ada", "bob", "ada")) {
      closing(McpClient.connect(HttpTransport.to(uri).header("Authorization", caller)));
    }
    assertThat(connections).hasValue(2);
  }

  @Test
  void sessionsThatNeverEndDoNotLockOthersOut() {
    McpServer proxy = proxy(() -> McpClient.builder(InMemoryTransport.to(target)));
    List<McpClient> clients =
        Stream.generate(() -> closing(client(new Wire(Wire.Kind.MEMORY, OLD), proxy).connect()))
            .limit(40)
            .toList();
    assertThat(clients).allSatisfy(client -> assertThat(client.listPrompts()).hasSize(1));
  }

  @Test
  void theEndOfASessionEndsItsCallAtTheTarget() throws Exception {
    McpClient client = through(new Wire(Wire.Kind.HTTP, OLD), OLD).connect();
    var unused = inBackground(() -> client.callTool("hang", Map.of()));
    await(shop.started);
    client.close();
    await(shop.interrupted);
  }

  /** Both hops are checked against the specification. */
  @Test
  void aHeaderThatDisagreesWithTheBodyIsRefused() throws Exception {
    ScriptedServer old =
        new ScriptedServer()
            .on(
                "tools/list",
                "{'tools':[{'name':'t','inputSchema':{'type':'object','properties':{'r':{'type':'string','x-mcp-header':'Region'}}}}]}")
            .on("tools/call", "{'content':[]}");
    URI uri = Hosts.jetty(closing(McpEndpoint.of(proxy(() -> McpClient.builder(old)))));
    String call =
        "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':{'name':'t','arguments':{'r':'eu'},'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28','io.modelcontextprotocol/clientCapabilities':{}}}}";
    for (String region : List.of("us", "eu")) {
      RawHttp response =
          closing(
              new RawHttp(
                  "POST",
                  uri,
                  call,
                  RawHttp.JSON,
                  RawHttp.BOTH,
                  "MCP-Protocol-Version: 2026-07-28",
                  "Mcp-Method: tools/call",
                  "Mcp-Name: t",
                  "Mcp-Param-Region: " + region));
      assertThat(response.status()).isEqualTo(region.equals("eu") ? 200 : 400);
    }
  }

  private McpClient.Builder through(Wire wire, Revision era) {
    McpClient.Builder upstream = client(new Wire(Wire.Kind.STDIO, era), target);
    return client(wire, proxy(() -> upstream));
  }

  private McpClient.Builder unchecked(Revision revision, ClientTransport upstream) {
    return McpClient.builder(InMemoryTransport.to(proxy(() -> McpClient.builder(upstream))))
        .revision(revision);
  }

  private McpServer proxy(Supplier<McpClient.Builder> upstream) {
    return server().relay(closing(new Proxy(upstream, () -> "", failure -> failure))).build();
  }
}
