package dev.chela.behaviour;

import static dev.chela.testing.RawHttp.BOTH;
import static dev.chela.testing.RawHttp.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ToolTask;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.server.Handler;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.PipedServer;
import dev.chela.testing.RawHttp;
import dev.chela.testing.rig.Hosts;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the HTTP server makes of requests that our own client would never send. */
class HttpServingTest extends Rig {
  private static final String INITIALIZE =
      "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'2025-11-25'}}";

  private final CountDownLatch released = new CountDownLatch(1);
  private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
  private McpServer server = server(this).build();
  private URI uri;

  enum Host {
    JETTY,
    TOMCAT
  }

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(Host.class)
  @interface InEachContainer {}

  @Tool
  String echo(@Param(defaultValue = "hi") String text) {
    return text;
  }

  @Tool
  String routed(
      @Param(header = "Region") String region, @Param(header = "Shard") Optional<Integer> shard) {
    return region;
  }

  @Tool
  String held(RequestContext context) {
    events.add("started");
    context.progress().report(1, 2);
    try {
      released.await();
      context.progress().report(2, 2);
      events.add("finished");
    } catch (InterruptedException e) {
      events.add("interrupted");
    }
    return "released";
  }

  @Tool
  String polled(RequestContext context) {
    context.releaseConnection();
    return held(context);
  }

  @Tool
  String flood(Progress progress) {
    String filler = "x".repeat(10_000);
    for (int i = 1; i <= 5000; i++) {
      progress.report(i, 0, filler);
    }
    events.add("flooded");
    return "done";
  }

  private void serve(Host host, UnaryOperator<McpEndpoint.Builder> settings) {
    McpEndpoint endpoint = closing(settings.apply(McpEndpoint.builder(server)).build());
    uri = host == Host.JETTY ? Hosts.jetty(endpoint) : Hosts.tomcat(endpoint);
  }

  private void serve(Host host) {
    serve(host, settings -> settings);
  }

  private RawHttp send(String method, String body, String... headers) {
    return closing(new RawHttp(method, uri, body, headers));
  }

  private RawHttp stateless(String method, String params, String... headers) {
    String body =
        "{'jsonrpc':'2.0','id':1,'method':'"
            + method
            + "','params':{"
            + params
            + PipedServer.META.replace("'_meta':{", "'_meta':{'progressToken':1,")
            + "}}";
    return send(
        "POST",
        body,
        Stream.concat(Stream.of(JSON, "MCP-Protocol-Version: 2026-07-28"), Stream.of(headers))
            .toArray(String[]::new));
  }

  private RawHttp call(String tool, String arguments, String... headers) {
    return stateless(
        "tools/call",
        "'name':'" + tool + "','arguments':" + arguments + ",",
        Stream.concat(Stream.of("Mcp-Method: tools/call", "Mcp-Name: " + tool), Stream.of(headers))
            .toArray(String[]::new));
  }

  private String openSession() {
    return "Mcp-Session-Id: " + send("POST", INITIALIZE, JSON, BOTH).header("Mcp-Session-Id");
  }

  private RawHttp inSession(String session, String method, String params) {
    return send(
        "POST",
        "{'jsonrpc':'2.0','id':2,'method':'" + method + "','params':" + params + "}",
        JSON,
        BOTH,
        session,
        "MCP-Protocol-Version: 2025-11-25");
  }

  private static String text(JsonObject reply) {
    return new ToolResult(reply.object("result")).text();
  }

  @InEachContainer
  void theReplyComesInAFormThatTheCallerAccepts(Host host) {
    serve(host);

    for (String accept :
        List.of(BOTH, "Accept: */*", "Accept: application/json", "X: no Accept at all")) {
      RawHttp reply = call("echo", "{'text':'— 日本語'}", accept);
      assertThat(reply.header("Content-Type")).isEqualTo("application/json");
      assertThat(text(reply.json())).isEqualTo("— 日本語");
    }
    assertThat(text(call("echo", "{}", "Accept: text/event-stream").message())).isEqualTo("hi");
    assertThat(call("echo", "{}", "Accept: text/html").status()).isEqualTo(406);
    assertThat(send("POST", INITIALIZE, JSON + "; charset=utf-8").status()).isEqualTo(200);
    assertThat(send("POST", INITIALIZE, "Content-Type: text/plain").status()).isEqualTo(415);
    released.countDown();
    assertThat(text(call("held", "{}", "Accept: application/json").json())).isEqualTo("released");
  }

  @InEachContainer
  void errorsAreEnvelopesWithTheStatusOfTheirEra(Host host) {
    server = server(this).limits(Limits.DEFAULT.withMaxMessageBytes(1000)).build();
    serve(host);
    Map<RawHttp, String> expected = new LinkedHashMap<>();
    expected.put(stateless("no/such", "", "Mcp-Method: no/such"), "404 -32601");
    expected.put(inSession(openSession(), "no/such", "{}"), "200 -32601");
    expected.put(send("POST", "{'jsonrpc':", JSON), "400 -32700");
    expected.put(send("POST", "42", JSON), "400 -32600");
    expected.put(
        send("POST", "{'jsonrpc':'2.0','id':1,'method':'tools/list'}", JSON), "400 -32600");
    expected.put(
        send(
            "POST",
            "{'jsonrpc':'2.0','id':1,'method':'ping'}",
            JSON,
            "MCP-Protocol-Version: 2026-07-28"),
        "400 -32602");
    expected.put(
        send(
            "POST",
            "{'jsonrpc':'2.0','id':1,'method':'x','params':{"
                + PipedServer.META.replace("2026", "2099")
                + "}}",
            JSON,
            "MCP-Protocol-Version: 2099-07-28"),
        "400 -32022");
    expected.put(
        send(
            "POST",
            "{'jsonrpc':'2.0','id':1,'method':'ping'}",
            JSON,
            openSession(),
            "MCP-Protocol-Version: 1999"),
        "400 -32600");
    expected.put(inSession("Mcp-Session-Id: gone", "ping", "{}"), "404 -32600");
    expected.put(call("echo", "{'text':'" + "x".repeat(2000) + "'}"), "413 -32600");
    expected.put(send("GET", ""), "405 -32600");
    expected.put(send("PUT", ""), "405 -32600");

    expected.forEach(
        (reply, outcome) ->
            assertThat(reply.status() + " " + reply.error().get("code")).isEqualTo(outcome));
  }

  @InEachContainer
  void headersMustSayWhatTheBodyDoes(Host host) {
    serve(host);
    String arguments = "{'region':'é','shard':7}";
    String region = "mcp-param-region: =?base64?w6k=?=";

    assertThat(text(call("routed", arguments, region, "Mcp-Param-Shard: 7.0").json()))
        .isEqualTo("é");
    for (RawHttp refused :
        List.of(
            call("routed", arguments, region),
            call("routed", arguments, region, "Mcp-Param-Shard: 8"),
            call("routed", arguments, "Mcp-Param-Region: =?base64?w6k?=", "Mcp-Param-Shard: 7"),
            call("routed", "{'region':'é'}", region, "Mcp-Param-Shard: 7"),
            call("echo", "{}", "Mcp-Name: routed"),
            stateless("tools/list", ""),
            stateless("tools/list", "", "Mcp-Method: Tools/List"))) {
      assertThat(refused.status() + " " + refused.error().get("code")).isEqualTo("400 -32020");
    }
  }

  @InEachContainer
  void otherHostsAndOriginsAreRefusedUntilTheyAreNamed(Host host) {
    serve(
        host,
        settings -> settings.allowHost("MCP.example").allowOrigin("https://app.example:443/"));

    assertThat(call("echo", "{}", "Host: evil.example").error().string("message"))
        .contains("\"evil.example\"", "allowHost");
    assertThat(call("echo", "{}", "Host: mcp.example:8443").status()).isEqualTo(200);
    assertThat(call("echo", "{}", "Host: [::1]:80").status()).isEqualTo(200);
    for (String origin : List.of("https://evil.example", "null", "http://localhost.evil.example")) {
      assertThat(call("echo", "{}", "Origin: " + origin).status()).isEqualTo(403);
    }
    assertThat(
            call("echo", "{}", "Origin: http://localhost:3000")
                .header("Access-Control-Allow-Origin"))
        .isNull();
    assertThat(
            call("echo", "{}", "Origin: https://app.example")
                .header("Access-Control-Expose-Headers"))
        .contains("Mcp-Session-Id");
    RawHttp preflight =
        send(
            "OPTIONS",
            "",
            "Origin: https://app.example",
            "Access-Control-Request-Headers: mcp-name");
    assertThat(preflight.status()).isEqualTo(204);
    assertThat(preflight.header("Access-Control-Allow-Headers")).isEqualTo("mcp-name");
  }

  @InEachContainer
  void aSessionsCallSurvivesADroppedStreamAndIsResumed(Host host) throws Exception {
    serve(host);
    String session = openSession();
    RawHttp first = inSession(session, "tools/call", "{'name':'held','_meta':{'progressToken':1}}");
    assertThat(first.event()).containsEntry("data", "").containsKeys("id", "retry");
    String lastSeen = first.event().get("id");

    first.close();
    released.countDown();
    assertThat(List.of(take(events), take(events))).containsExactly("started", "finished");

    RawHttp resumed = send("GET", "", session, "Last-Event-ID: " + lastSeen);
    assertThat(resumed.message().object("params")).containsEntry("progress", 2);
    assertThat(text(resumed.message())).isEqualTo("released");
    assertThat(resumed.event()).isNull();
    assertThat(send("GET", "", openSession(), "Last-Event-ID: " + lastSeen).status())
        .isEqualTo(400);
  }

  @InEachContainer
  void ourClientComesBackForACallThatReleasedItsConnection(Host host) {
    serve(host);
    McpClient client =
        closing(client(HttpTransport.to(uri)).revision(Revision.V2025_11_25).connect());

    assertThat(
            client
                .callTool(
                    "polled",
                    Map.of(),
                    new CallOptions().onProgress(update -> released.countDown()))
                .text())
        .isEqualTo("released");
  }

  @InEachContainer
  void changesWaitForTheGetStreamAndDeleteEndsEverything(Host host) throws Exception {
    serve(host);
    String session = openSession();
    RawHttp running = inSession(session, "tools/call", "{'name':'held'}");
    take(events);
    server.toolsChanged();

    RawHttp news = send("GET", "", session);
    assertThat(news.message()).containsEntry("method", "notifications/tools/list_changed");
    assertThat(send("DELETE", "", session).status()).isEqualTo(204);

    assertThat(take(events)).isEqualTo("interrupted");
    assertThat(news.event()).isNull();
    assertThat(running.status()).isEqualTo(200);
    assertThat(inSession(session, "ping", "{}").status()).isEqualTo(404);
  }

  @Test
  void aThousandVanishedClientsAreReclaimed() throws Exception {
    serve(
        Host.JETTY, settings -> settings.maxSessions(1000).sessionTimeout(Duration.ofMillis(600)));
    String kept = openSession();
    assertThat(send("GET", "", kept).status()).isEqualTo(200);
    List<RawHttp> streams = new ArrayList<>();
    for (int i = 1; i < 1000; i++) {
      try (RawHttp opening = new RawHttp("POST", uri, INITIALIZE, JSON)) {
        streams.add(
            new RawHttp("GET", uri, "", "Mcp-Session-Id: " + opening.header("Mcp-Session-Id")));
      }
    }
    assertThat(send("POST", INITIALIZE, JSON).error().string("message"))
        .contains("1000 sessions (maxSessions)");

    for (RawHttp stream : streams) {
      stream.close();
    }

    eventually(() -> assertThat(send("POST", INITIALIZE, JSON).status()).isEqualTo(200));
    assertThat(inSession(kept, "ping", "{}").status())
        .as("a session with an open stream")
        .isEqualTo(200);
  }

  @InEachContainer
  void aSlowReaderLosesProgressButNotTheResult(Host host) throws Exception {
    serve(host);
    RawHttp reply = call("flood", "{}", BOTH);

    assertThat(take(events)).isEqualTo("flooded");

    List<JsonObject> got =
        Stream.generate(reply::event)
            .takeWhile(Objects::nonNull)
            .map(event -> JsonObject.parse(event.get("data")))
            .toList();
    assertThat(got.size()).isLessThan(2500);
    assertThat(text(got.get(got.size() - 1))).isEqualTo("done");
  }

  @Test
  void aLongSilenceBecomesAStreamThatIsKeptAlive() throws Exception {
    serve(Host.JETTY, settings -> settings.keepAlive(Duration.ofMillis(50)));
    RawHttp reply = inSession(openSession(), "tools/call", "{'name':'held'}");

    assertThat(reply.header("Content-Type")).isEqualTo("text/event-stream");
    released.countDown();
    reply.event();
    assertThat(text(reply.message())).isEqualTo("released");
  }

  @InEachContainer
  void theOlderTransportAnnouncesItsFullPathAndIsFoundFromItsUrl(Host host) {
    serve(host, McpEndpoint.Builder::olderSse);
    uri = URI.create(uri + "?key=k");

    assertThat(send("GET", "").event().get("data"))
        .matches("/team/\\d+/mcp\\?key=k&sessionId=\\w+");
    assertThat(closing(McpClient.connect(uri)).callTool("echo", Map.of()).text()).isEqualTo("hi");
  }

  @Test
  void aPortServesSeveralServersAndItsHealth() {
    McpServer other = McpServer.builder("other", "1").build();
    McpHttpServer http =
        closing(McpHttpServer.builder().serve("/mcp", server).serve("/b/mcp", other).start());
    uri = http.uri("/health");

    assertThat(send("GET", "").json()).isEqualTo(json("{'status':'ok'}"));
    assertThat(closing(McpClient.connect(http.uri("/mcp/"))).server().info().name())
        .isEqualTo("test");
    assertThat(closing(McpClient.connect(http.uri("/b/mcp"))).server().info().name())
        .isEqualTo("other");
    assertThatThrownBy(() -> McpClient.connect(http.uri("/c")))
        .hasMessageEndingWith("HTTP 404 Not Found: There is no MCP endpoint at \"/c\"");
    assertThatThrownBy(McpHttpServer.builder().port(uri.getPort()).serve("/", other)::start)
        .hasMessageContaining("Cannot listen on 127.0.0.1:" + uri.getPort());
  }

  @ParameterizedTest
  @CsvSource({"V2026_07_28,false", "V2025_11_25,false", "V2024_11_05,true"})
  void stoppingLetsRunningCallsFinish(Revision revision, boolean olderSse) throws Exception {
    McpEndpoint.Builder endpoint =
        McpEndpoint.builder(server(this).shutdownGrace(Duration.ofMinutes(5)).build());
    McpHttpServer http =
        McpHttpServer.builder()
            .serve("/mcp", (olderSse ? endpoint.olderSse() : endpoint).build())
            .start();
    uri = http.uri("/mcp");
    McpClient client = closing(McpClient.builder(uri).revision(revision).connect());
    client.onToolsChanged(() -> {});
    var running = inBackground(() -> client.callTool("held", Map.of()));
    take(events);

    var stopped = CompletableFuture.runAsync(http::close, Threads::execute);
    eventually(
        () ->
            assertThatThrownBy(() -> McpClient.connect(uri).close())
                .isInstanceOf(McpException.class));
    released.countDown();

    assertThat(running.join().text()).isEqualTo("released");
    stopped.join();
  }

  @ParameterizedTest
  @MethodSource("httpWires")
  void eachHandlerSeesItsOwnHeadersOnAnyThread(Wire wire) {
    Handler who =
        (arguments, context) ->
            inBackground(() -> context.headers().getOrDefault("x-user", "nobody")).join();
    McpClient client = connect(wire, server().tool(ToolDefinition.of("who", ""), who).build());

    var calls =
        IntStream.range(0, 30)
            .mapToObj(
                n ->
                    inBackground(
                        () ->
                            client
                                .callTool(
                                    "who", Map.of(), new CallOptions().header("X-User", "u" + n))
                                .text()))
            .toList();

    assertThat(calls)
        .extracting(CompletableFuture::join)
        .isEqualTo(IntStream.range(0, 30).mapToObj(n -> "u" + n).toList());
    assertThat(client.callTool("who", Map.of()).text()).isEqualTo("nobody");
  }

  @ParameterizedTest
  @MethodSource("httpWires")
  void ourClientLearnsWhichArgumentsGoInHeaders(Wire wire) {
    assertThat(connect(wire, this).callTool("routed", Map.of("region", " é\n", "shard", 7)).text())
        .isEqualTo(" é\n");
  }

  static List<Wire> httpWires() {
    return Wire.all().stream()
        .filter(
            wire ->
                wire.kind() != Wire.Kind.MEMORY
                    && wire.kind() != Wire.Kind.STDIO
                    && wire.since(Revision.V2025_11_25))
        .toList();
  }

  @Tool(task = TaskSupport.REQUIRED)
  String heldTask(RequestContext context) {
    return held(context);
  }

  @Test
  void stoppingWaitsForTasksAndThenFailsThem() throws Exception {
    serve(Host.JETTY);
    McpEndpoint endpoint = McpEndpoint.of(server);
    ToolTask task =
        closing(McpClient.connect(Hosts.jetty(endpoint))).startTool("heldTask", Map.of());
    take(events);

    endpoint.close();

    assertThat(take(events)).isEqualTo("interrupted");
    assertThatThrownBy(closing(McpClient.connect(uri)).task(task.id())::await)
        .hasMessage("The server stopped before the task had ended");
  }

  @Test
  void aTaskThatEndsWhileStoppingIsStillFetched() throws Exception {
    serve(Host.JETTY);
    McpHttpServer http = McpHttpServer.builder().serve("/mcp", server).start();
    String id = closing(McpClient.connect(http.uri("/mcp"))).startTool("heldTask", Map.of()).id();
    take(events);
    McpClient follower = closing(McpClient.connect(http.uri("/mcp")));
    follower.listTools();

    CompletableFuture<Void> stopped = CompletableFuture.runAsync(http::close);
    while (((HttpURLConnection) http.uri("/health").toURL().openConnection()).getResponseCode()
        != 503) {
      Thread.onSpinWait();
    }
    assertThat(follower.task(id).status()).isEqualTo(ToolTask.Status.WORKING);
    released.countDown();
    assertThat(take(events)).isEqualTo("finished");

    assertThat(follower.task(id).await().text()).isEqualTo("released");
    stopped.get();
  }

  @Test
  void aTaskThatReportsNothingRunsIntoTheTimeout() {
    serve(Host.JETTY);
    CallOptions options =
        new CallOptions().timeout(Duration.ofMillis(100)).maxTimeout(Duration.ofHours(1));

    assertThatThrownBy(
            () -> closing(McpClient.connect(uri)).callTool("heldTask", Map.of(), options))
        .hasMessageEndingWith("reported no progress for 100 ms");
  }

  @Test
  void aReplyThatWaitsForItsClientOutlastsOthers() throws Exception {
    serve(Host.JETTY);
    String session = openSession();
    String lastSeen = inSession(session, "tools/call", "{'name':'polled'}").event().get("id");
    released.countDown();
    assertThat(List.of(take(events), take(events))).endsWith("finished");
    String large =
        "{'jsonrpc':'2.0','id':2,'method':'tools/call','params':{'name':'echo','arguments':{'text':'"
            + "x".repeat(5 << 20)
            + "'}}}";
    for (int i = 0; i < 2; i++) {
      assertThat(send("POST", large, JSON, openSession(), "Accept: text/event-stream").status())
          .isEqualTo(200);
    }

    Map<String, String> reply = send("GET", "", session, "Last-Event-ID: " + lastSeen).event();

    assertThat(reply.get("data")).contains("released");
    assertThat(send("GET", "", session, "Last-Event-ID: " + reply.get("id")).status())
        .isEqualTo(204);
  }

  @Test
  void aStatelessNotificationReachesItsHandler() throws Exception {
    BlockingQueue<JsonObject> heard = new LinkedBlockingQueue<>();
    URI endpoint =
        Hosts.jetty(closing(McpEndpoint.of(server().onNotification("x/ring", heard::add).build())));
    RawHttp response =
        closing(
            new RawHttp(
                "POST",
                endpoint,
                "{'jsonrpc':'2.0','method':'x/ring','params':{'n':1}}",
                RawHttp.JSON,
                RawHttp.BOTH,
                "MCP-Protocol-Version: 2026-07-28"));
    assertThat(response.status()).isEqualTo(202);
    assertThat(take(heard)).isEqualTo(json("{'n':1}"));
  }

  @Test
  void aRefusalOfABodyThatIsStillComingSaysThatTheConnectionCloses() throws Exception {
    URI endpoint = Hosts.jetty(closing(McpEndpoint.of(server().build())));
    try (Socket socket = new Socket(endpoint.getHost(), endpoint.getPort())) {
      socket
          .getOutputStream()
          .write(
              ("POST "
                      + endpoint.getPath()
                      + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\nContent-Length: 9\r\n\r\nhalf")
                  .getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 415")
          .contains("Connection: close");
    }
  }
}
