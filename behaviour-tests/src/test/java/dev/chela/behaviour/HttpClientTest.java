package dev.chela.behaviour;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.ScriptedHttp;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the HTTP client makes of servers that are not ours. */
class HttpClientTest {
  private final ScriptedHttp server = new ScriptedHttp();
  private final HttpTransport transport = HttpTransport.to(server.uri("", "/mcp"));
  private McpClient client = McpClient.builder(transport).build();

  HttpClientTest() throws IOException {}

  @AfterEach
  void stop() throws IOException {
    client.close();
    server.close();
  }

  private String call() {
    return client.callTool("t", Map.of()).text();
  }

  private void use(HttpTransport other) {
    client = McpClient.builder(other).build();
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 400, 404, 405, 500, 501})
  void anOlderServerMayRefuseTheProbeInAnyWay(int status) {
    server.on("server/discover", asked -> asked.reply(status, "<p>no</p>"));
    assertThat(call()).isEqualTo("ok");
    assertThat(client.server().revision()).isEqualTo(Revision.V2025_11_25);
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 429, 502, 503, 504, 522})
  void aRefusalOrOutageDoesNotChangeTheEra(int status) {
    for (String body :
        List.of(
            "no", "{\"jsonrpc\":\"2.0\",\"id\":1,\"error\":{\"code\":-1,\"message\":\"no\"}}")) {
      server.on("server/discover", asked -> asked.reply(status, body));
      assertThatThrownBy(this::call)
          .isInstanceOf(HttpStatusException.class)
          .hasMessageContaining("HTTP " + status);
    }
    assertThat(server.seen("initialize")).isEmpty();
  }

  @Test
  void aHugeEventArrivesUnlessItIsOverTheLimit() {
    server.on(
        "tools/call",
        asked -> asked.events("data: " + asked.text("x".repeat(25_000_000)) + "\n\n"));
    assertThat(call().length()).isEqualTo(25_000_000);
    client.close();
    client = McpClient.builder(transport).limits(Limits.DEFAULT.withMaxMessageBytes(1000)).build();
    assertThatThrownBy(this::call).hasMessageContaining("maxMessageBytes");
    assertThat(client.listTools()).isEmpty();
  }

  @Test
  void closedClientsLeaveNoSocketsOrThreads() throws InterruptedException {
    server.on("DELETE", asked -> asked.reply(500, ""));
    int before = Thread.activeCount();
    for (int i = 0; i < 500; i++) {
      McpClient.connect(transport).close();
    }
    for (int i = 0; i < 500 && !server.sockets.isEmpty(); i++) {
      Thread.sleep(10);
    }
    assertThat(server.sockets).isEmpty();
    assertThat(server.seen("DELETE")).hasSize(500);
    assertThat(Thread.activeCount()).isLessThan(before + 40);
  }

  @ParameterizedTest
  @ValueSource(ints = {307, 308})
  void theUrlIsUsedAsGivenAndRedirectsKeepTheBody(int status) {
    String path = "/team/a%2Fb/mcp?key=k%20+1&x";
    server.script =
        asked -> {
          if (asked.target.equals(path)) {
            asked.reply(status, "", "Location: /mcp/");
          }
        };
    use(HttpTransport.to(server.uri("", path)));
    assertThat(call()).isEqualTo("ok");
    assertThat(server.seen("tools/call"))
        .extracting(asked -> asked.target)
        .containsExactly(path, "/mcp/");
    assertThat(server.seen).noneMatch(asked -> asked.headers.containsKey("Upgrade"));
  }

  @Test
  void nothingGoesToAnotherOrigin() throws IOException {
    try (ScriptedHttp other = new ScriptedHttp()) {
      server.on("tools/call", asked -> asked.reply(307, "", "Location: " + other.uri("", "/")));
      assertThatThrownBy(this::call).hasMessageContaining("redirects to another origin");
      client.close();
      server.on(
          "GET", asked -> asked.events("event: endpoint\ndata: " + other.uri("", "/") + "\n\n"));
      use(transport.olderSse());
      assertThatThrownBy(this::call)
          .hasMessageContaining("wants messages posted to another origin");
      assertThat(other.seen).isEmpty();
    }
  }

  @Test
  void aNoisyStreamStillBringsItsResult() {
    String progress =
        """
        data: {"jsonrpc":"2.0","method":"notifications/progress",\r
        data: "params":{"progressToken":%s,"progress":1}}\r
        \r
        : ping\r
        \r
        """;
    server.on(
        "tools/call",
        asked ->
            asked.events(
                "id: 1\r\ndata:\r\n\r\n"
                    + progress.replace("%s", "" + asked.body.get("id")).repeat(1000)
                    + "data: "
                    + asked.text("ok")
                    + "\r\n\r\n"));
    AtomicInteger updates = new AtomicInteger();
    client = client.with(new CallOptions().onProgress(update -> updates.incrementAndGet()));
    assertThat(call()).isEqualTo("ok");
    assertThat(updates).hasValue(1000);
  }

  @ParameterizedTest
  @CsvSource({"405,204", "404,200", "400,202"})
  void theOptionalStreamMayBeRefused(int get, int notification) {
    server.on("GET", asked -> asked.reply(get, ""));
    server.on("notifications/initialized", asked -> asked.reply(notification, ""));
    for (int i = 0; i < 20; i++) {
      assertThat(call()).isEqualTo("ok");
    }
    assertThat(server.seen("GET").size()).isLessThan(2);
    assertThat(server.sessions).hasValue(1);
  }

  @Test
  void manyCallsShareOneNewSession() {
    CountDownLatch inFlight = new CountDownLatch(16);
    server.on(
        "tools/call",
        asked -> {
          if ("s1".equals(asked.headers.get("Mcp-Session-Id"))) {
            inFlight.countDown();
            inFlight.await();
            asked.reply(404, "");
          }
        });
    assertThat(
            IntStream.range(0, 48)
                .mapToObj(i -> CompletableFuture.supplyAsync(this::call, server.threads))
                .toList())
        .allMatch(result -> result.join().equals("ok"));
    assertThat(server.seen("initialize"))
        .hasSize(2)
        .noneMatch(asked -> asked.headers.containsKey("Mcp-Session-Id"));
  }

  @Test
  void aLostReplyIsReportedAndTheCallIsNotRepeated() {
    server.on("tools/call", asked -> asked.reply(502, "<html><h1>Upstream down</h1></html>"));
    assertThatThrownBy(this::call).hasMessageEndingWith("HTTP 502 Bad Gateway: Upstream down");
    server.on("tools/call", asked -> asked.events(": ping\n\n"));
    assertThatThrownBy(this::call).hasMessageEndingWith("ended its stream with no reply");
    server.on("tools/call", asked -> asked.socket.close());
    assertThatThrownBy(this::call).hasMessageEndingWith("the connection was closed");
    assertThat(server.seen("tools/call")).hasSize(3);
  }

  @Test
  void messagesHoldNoSecrets() {
    server.script = asked -> asked.reply(401, "Bad in-header or in-query");
    use(
        HttpTransport.to(server.uri("in-user@", "/mcp?key=in-query"))
            .header("X-Api-Key", "in-header"));
    assertThatThrownBy(this::call)
        .hasMessage(
            server.uri("***@", "/mcp?key=***") + " answered HTTP 401 Unauthorized: Bad *** or ***");
  }

  @Test
  void theNearestHeaderWinsAndNothingLingers() {
    use(
        transport
            .header("who", "static")
            .header("Team", "a")
            .headers(() -> Map.of("Who", "supplied")));
    client.callTool("t", Map.of(), new CallOptions().header("who", "call"));
    call();
    assertThat(server.seen("tools/call"))
        .allMatch(
            asked -> "a".equals(asked.headers.get("Team")) && !asked.headers.containsKey("Cookie"))
        .extracting(asked -> asked.headers.get("Who"))
        .containsExactly("call", "supplied");
  }

  @Test
  void aHostWithAnUnderscoreIsReachedThroughAProxy() {
    use(
        HttpTransport.to(URI.create("http://me:pw@my_tools.localhost:81/mcp?a=b"))
            .proxy(server.uri("you:p%40ss@", "")));
    assertThat(call()).isEqualTo("ok");
    ScriptedHttp.Asked asked = server.seen("tools/call").get(0);
    assertThat(asked.target).isEqualTo("http://my_tools.localhost:81/mcp?a=b");
    assertThat(asked.headers)
        .containsEntry("Host", "my_tools.localhost:81")
        .containsEntry("Authorization", "Basic bWU6cHc=")
        .containsEntry("Proxy-Authorization", "Basic eW91OnBAc3M=");
  }

  @Test
  void aCachedListIsPrivateToItsHeaders() {
    server.stateless = true;
    AtomicReference<String> user = new AtomicReference<>("ann");
    use(transport.headers(() -> Map.of("Who", user.get())));
    client.listTools();
    client.listTools();
    user.set("bob");
    client.listTools();
    client.with(new CallOptions().header("Who", "cy")).listTools();
    assertThat(server.seen("tools/list"))
        .extracting(asked -> asked.headers.get("Who"))
        .containsExactly("ann", "bob", "cy");
  }

  @Test
  void aListenerThatListsSeesTheChange() throws Exception {
    CountDownLatch cached = new CountDownLatch(1);
    server.on(
        "GET",
        asked -> {
          cached.await();
          asked.events(
              "data: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/tools/list_changed\"}\n\n");
        });
    CompletableFuture<String> heard = new CompletableFuture<>();
    client.listTools();
    var unused = client.onToolsChanged(() -> heard.complete(client.listTools() + call()));
    cached.countDown();
    assertThat(heard.get(10, SECONDS)).isEqualTo("[]ok");
    assertThat(server.seen("tools/list")).hasSize(2);
  }

  @Test
  void waitingForATaskOutlastsAnOutageButNotARefusal() {
    server.stateless = true;
    server.on(
        "tools/call",
        asked -> asked.reply(200, asked.result("{'resultType':'task','taskId':'a'}")));
    server.on(
        "tasks/get",
        asked -> {
          switch (server.seen("tasks/get").size()) {
            case 1 -> asked.reply(503, "");
            case 2 -> asked.socket.close();
            case 3 ->
                asked.reply(
                    200,
                    asked.result(
                        "{'status':'completed','result':{'content':[{'type':'text','text':'late'}]}}"));
            default -> asked.reply(401, "");
          }
        });
    assertThat(call()).isEqualTo("late");
    assertThatThrownBy(this::call).hasMessageContaining("HTTP 401");
  }

  @Test
  void aClientThatOnlyListensGetsANewSession() throws InterruptedException {
    server.on(
        "GET",
        asked -> {
          if (server.seen("GET").size() == 1) {
            asked.events("retry: 1\n\n");
          } else if (server.sessions.get() == 1) {
            asked.reply(404, "");
          }
        });
    CountDownLatch mayHaveChanged = new CountDownLatch(1);
    var unused = client.onToolsChanged(mayHaveChanged::countDown);
    assertThat(mayHaveChanged.await(10, SECONDS)).isTrue();
    assertThat(server.sessions).hasValue(2);
  }

  @ParameterizedTest
  @CsvSource({"PT1M,1", "PT0.001S,2"})
  void aListIsKeptForAsLongAsOurServerAllows(Duration ttl, int fetches)
      throws InterruptedException {
    AtomicInteger requests = new AtomicInteger();
    McpServer ours = McpServer.builder("s", "1").listTtl(ttl).build();
    try (McpHttpServer http = McpHttpServer.builder().port(0).serve("/mcp", ours).start();
        McpClient counted =
            McpClient.builder(http.uri("/mcp"))
                .intercept(
                    (call, next) -> {
                      requests.incrementAndGet();
                      return next.proceed(call);
                    })
                .connect()) {
      counted.listTools();
      Thread.sleep(5);
      counted.listTools();
      assertThat(requests).hasValue(fetches);
    }
  }

  @Test
  void whatOnlyReadsIsAskedForOnceMoreWhenItsStatelessStreamBreaks() throws Exception {

    server.stateless = true;
    server.on(
        "tools/list",
        asked -> {
          if (server.seen("tools/list").size() == 1) {
            asked.events("");
          }
        });
    server.on("tools/call", asked -> asked.events(""));

    assertThat(client.listTools()).isEmpty();
    assertThat(server.seen("tools/list").stream().map(asked -> asked.body.get("id")).distinct())
        .hasSize(2);
    assertThatThrownBy(() -> client.callTool("t", Map.of())).hasMessageContaining("with no reply");
    assertThat(server.seen("tools/call")).hasSize(1);
  }
}
