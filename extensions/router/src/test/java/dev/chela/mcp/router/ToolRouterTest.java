package dev.chela.mcp.router;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.Tool;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolRouterTest {
  private static final JsonObject ANY = JsonObject.of("type", "object");

  @TempDir Path folder;
  private final List<AutoCloseable> open = new ArrayList<>();
  private final List<String> embedded = new CopyOnWriteArrayList<>();
  private final AtomicInteger connections = new AtomicInteger();
  private volatile RouterSettings settings = new RouterSettings();
  private volatile String denied = "";
  private ToolRouter router;
  private McpClient client;

  @BeforeEach
  void open() {
    router = router();
    client =
        closing(
            McpClient.connect(
                InMemoryTransport.to(router.serve(McpServer.builder("router", "1")))));
  }

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : open) {
      each.close();
    }
  }

  @Test
  void namesAreSplitAndAnExactOneWins() {
    put(
        "lark",
        server(
            "bitable_appTableRecord_search: Looks things up.",
            "search: Web.",
            "search_search: Search, search and search again."));
    assertThat(found("table record")).containsExactly("lark__bitable_appTableRecord_search");
    assertThat(found("search")).startsWith("lark__search");
    assertThat(found("bake bread")).isEmpty();
    assertThat(call("mcp_search", "query", "bake bread").text()).startsWith("No tool fits");
    assertThat(call("mcp_search", "query", " ").isError()).isTrue();
    assertThat(client.listTools())
        .anySatisfy(
            tool ->
                assertThat(tool.json().string("description"))
                    .endsWith("It covers these servers: lark."));
  }

  @Test
  void aCallReachesTheServerThatTheCardShowed() {
    String longName = "x".repeat(70);
    put(
        "a",
        server(
            "search: One.", "a.b: Dotted.", "a_b: Joined.", longName + ": Long.", "only: Alone."));
    put("b", server("search: Two."));
    assertThat(call("mcp_call", "tool_name", "search").text())
        .contains("Nothing was called", "a__search, b__search");
    assertThat(call("mcp_call", "tool_name", " only ").text()).isEqualTo("Alone. {}");
    assertThat(call("mcp_call", "tool_name", "a__serch").text())
        .contains("Did you mean \"a__search\"");
    Map.of("Two", "Two.", "Dotted", "Dotted.", "Joined", "Joined.", "Long", "Long.")
        .forEach(
            (query, reply) ->
                assertThat(call("mcp_call", "tool_name", found(query).get(0)).text())
                    .startsWith(reply));
    assertThat(connections).hasValue(2);
  }

  @Test
  void argumentsComeInAnyFormAndAreCheckedFirst() {
    JsonObject schema =
        JsonObject.parse(
            "{\"type\":\"object\",\"required\":[\"n\"],\"properties\":{\"mode\":{\"enum\":[\"a\",\"b\"],\"default\":\"a\"},\"n\":{\"type\":\"integer\"}}}");
    put(
        "s",
        McpServer.builder("s", "1")
            .tool(
                ToolDefinition.of("t", "Counts. " + "word ".repeat(2_000)).withInputSchema(schema),
                (arguments, context) -> arguments.toString())
            .build());
    for (Object[] form :
        new Object[][] {
          {"params_json", "{\"n\": 1}"},
          {"params_json", JsonObject.of("n", 1)},
          {"arguments", JsonObject.of("n", "1")}
        }) {
      assertThat(call("mcp_call", "tool_name", "t", form[0], form[1]).text())
          .isEqualTo("{\"n\":1}");
    }
    assertThat(call("mcp_call", "tool_name", "t", "params_json", "[1]").text())
        .contains("must be one JSON object");
    assertThat(
            call(
                    "mcp_call",
                    "tool_name",
                    "t",
                    "params_json",
                    "{\"n\": 1}",
                    "arguments",
                    JsonObject.of("n", 2))
                .text())
        .contains("not both");
    assertThat(call("mcp_call", "tool_name", "t", "arguments", JsonObject.of("n", 1.5)).text())
        .contains("was not called", "$.n", "Schema: " + schema);

    assertThat(call("mcp_search", "query", "t").text())
        .contains("Schema: " + schema)
        .doesNotContain("Shell");
    settings = new RouterSettings().commands(tool -> "run it");
    assertThat(call("mcp_search", "query", "t").text())
        .contains("s__t(n: integer, mode?: \"a\"|\"b\" = \"a\")", "…\nShell: run it")
        .hasSizeLessThan(560);
    settings = new RouterSettings().commands(tool -> "run it").schemas(true);
    assertThat(call("mcp_search", "query", "t").text()).contains("Schema");
    assertThat(call("mcp_search", "query", "t", "include_schema", false).text())
        .doesNotContain("Schema");
  }

  static class Rich {
    final CountDownLatch started = new CountDownLatch(1);
    final CountDownLatch interrupted = new CountDownLatch(1);

    record Name(String name) {}

    @Tool(description = "Draws.")
    ToolResult draw(Progress progress) {
      progress.report(1, 2, "half");
      return ToolResult.of(Content.text("a"), Content.image(new byte[] {1}, "image/png"))
          .withStructuredContent(JsonObject.of("n", 1));
    }

    @Tool(description = "Greets.")
    String greet(@Ask("Who?") Name user) {
      return "Hello " + user.name();
    }

    @Tool(description = "Waits.")
    void hang() {
      started.countDown();
      try {
        new CountDownLatch(1).await();
      } catch (InterruptedException e) {
        interrupted.countDown();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "V2025_11_25, V2025_11_25",
    "V2025_11_25, V2026_07_28",
    "V2026_07_28, V2025_11_25",
    "V2026_07_28, V2026_07_28"
  })
  void resultsProgressQuestionsAndCancellationPassThrough(Revision host, Revision routed)
      throws InterruptedException {
    Rich rich = new Rich();
    put("s", McpServer.builder("s", "1").revisions(routed).add(rich).build());
    assertThat(call("mcp_call", "tool_name", "greet").isError()).isTrue();
    client =
        closing(
            McpClient.builder(InMemoryTransport.to(router.serve(McpServer.builder("router", "1"))))
                .revision(host)
                .onElicitation(
                    question -> ElicitationResult.accept(Map.of("name", question.message())))
                .connect());
    List<String> updates = new ArrayList<>();

    ToolResult drawn =
        client.callTool(
            "mcp_call",
            Map.of("tool_name", "draw"),
            new CallOptions().onProgress(update -> updates.add(update.message())));
    assertThat(drawn.content()).isEqualTo(rich.draw((done, all, text) -> {}).content());
    assertThat(drawn.structuredContent()).isEqualTo(JsonObject.of("n", 1));
    assertThat(updates).containsExactly("half");
    assertThat(call("mcp_call", "tool_name", "greet").text()).isEqualTo("Hello Who?");

    Cancellation cancellation = new Cancellation();
    var unused =
        CompletableFuture.runAsync(
            () ->
                client.callTool(
                    "mcp_call",
                    Map.of("tool_name", "hang"),
                    new CallOptions().cancelOn(cancellation)),
            Threads::execute);
    rich.started.await();
    cancellation.cancel();
    assertThat(rich.interrupted.await(10, TimeUnit.SECONDS)).isTrue();
  }

  @Test
  void aServerThatIsDownCostsOnlyItsOwnToolsAndComesBack() throws InterruptedException {
    AtomicBoolean isDown = new AtomicBoolean(true);
    put("up", server("ping: Pings."));
    router
        .catalogue()
        .put(
            "down",
            () -> {
              if (isDown.get()) {
                throw new McpException("It exited");
              }
              return McpClient.builder(InMemoryTransport.to(server("pong: Pings back.")));
            },
            tool -> true);
    assertThat(call("mcp_search", "query", "pings").text())
        .contains("up__ping", "Server \"down\" is unavailable. It exited");
    ToolResult failed = call("mcp_call", "tool_name", "down__pong");
    assertThat(failed.isError()).isTrue();
    assertThat(failed.text()).contains("server \"down\" is unavailable");
    isDown.set(false);
    awaitFound("pong", "down__pong");
  }

  @Test
  void theIndexFollowsPagesChangesAndRemovals() throws InterruptedException {
    settings = new RouterSettings().embedder(embedder("m", 4));
    McpServer server = builder("a: Apples.", "b: Bananas.", "c: Cherries.").pageSize(1).build();
    put("s", server);
    put("gone", server("d: Dates."));
    assertThat(found("cherries")).startsWith("s__c");
    embedded.clear();

    server.removeTool("c");
    server.addTool(ToolDefinition.of("e", "Elderberries."), (arguments, context) -> "");
    router.catalogue().remove("gone");
    awaitFound("elderberries", "s__e");
    router.reindex(List.of("s"), (done, all, what) -> {});

    assertThat(embedded).containsOnly("s e", "e: Elderberries.");
    assertThat(found("cherries dates")).doesNotContain("s__c", "gone__d");
    IndexFile stored = IndexFile.read(folder.resolve("index"));
    assertThat(stored.servers()).containsOnlyKeys("s");
    assertThat(stored.vectors()).hasSize(6);
  }

  @Test
  void anotherProcessUsesTheIndexWithoutStartingServersAndObeysTheDenyList() {
    McpServer server = server("a-b: Denied thing.", "a.b: Allowed thing.");
    denied = "s__a-b";
    put("s", server);
    router.reindex(List.of("s"), (done, all, what) -> {});
    open();
    put("s", server);
    connections.set(0);

    assertThat(found("thing")).containsExactly("s__a-b-2");
    assertThat(connections).hasValue(0);
    for (String name : List.of("s__a-b", "a-b", "S__A-B")) {
      assertThat(call("mcp_call", "tool_name", name).text()).startsWith("There is no tool");
    }
    assertThat(call("mcp_call", "tool_name", "a.b").text()).startsWith("Allowed");

    settings = new RouterSettings().versions(name -> "elsewhere");
    assertThat(router.listings()).isEmpty();
  }

  @Test
  void anIndexThatIsDamagedOrAnotherModelsIsRebuilt() throws IOException {
    settings = new RouterSettings().embedder(embedder("first", 4));
    put("s", server("a: Apples."));
    assertThat(found("apples")).containsExactly("s__a");
    for (Embedder next : List.of(embedder("second", 4), embedder("second", 8))) {
      embedded.clear();
      settings = new RouterSettings().embedder(next);
      assertThat(call("mcp_search", "query", "apples").text())
          .contains("s__a")
          .doesNotContain("words alone");
      assertThat(embedded).contains("a: Apples.");
    }
    byte[] whole = Files.readAllBytes(folder.resolve("index"));
    Random random = new Random(1);
    for (int i = 0; i < 10; i++) {
      byte[] damaged =
          i % 2 == 0 ? Arrays.copyOf(whole, random.nextInt(whole.length)) : whole.clone();
      damaged[random.nextInt(damaged.length)] ^= 1;
      Files.write(folder.resolve("damaged"), damaged);
      assertThat(IndexFile.read(folder.resolve("damaged"))).isSameAs(IndexFile.EMPTY);
    }
    Files.move(folder.resolve("damaged"), folder.resolve("index"), StandardCopyOption.ATOMIC_MOVE);
    assertThat(found("apples")).containsExactly("s__a");
  }

  @Test
  void itNeverRoutesToARouter() {
    put("self", router.serve(McpServer.builder("router", "1")));
    assertThat(call("mcp_search", "query", "mcp_call").text())
        .contains("No tool fits", "It is a router itself");
    assertThat(call("mcp_call", "tool_name", "self__mcp_search").text())
        .contains("It is a router itself");
  }

  /** The mock answers as Ollama's OpenAI-compatible route does. */
  @Test
  void aRemoteModelIsAskedInBatchesAndItsFailureLeavesWords() throws IOException {
    List<JsonObject> requests = new CopyOnWriteArrayList<>();
    AtomicInteger status = new AtomicInteger(503);
    HttpServer ollama =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    open.add(() -> ollama.stop(0));
    ollama.createContext(
        "/v1/embeddings",
        exchange -> {
          JsonObject request =
              JsonObject.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          requests.add(request.with("key", exchange.getRequestHeaders().getFirst("Authorization")));
          List<String> input = request.strings("input");
          int code = status.getAndUpdate(now -> now == 503 ? 200 : now);
          JsonObject answer =
              code != 200
                  ? JsonObject.of(
                      "error",
                      JsonObject.of(
                          "message",
                          "model \"embeddinggemma\" not found, try pulling it first",
                          "type",
                          "api_error"))
                  : JsonObject.of(
                      "object",
                      "list",
                      "data",
                      IntStream.range(0, input.size())
                          .mapToObj(
                              i ->
                                  JsonObject.of(
                                      "object",
                                      "embedding",
                                      "index",
                                      i,
                                      "embedding",
                                      input.get(i).matches(".*(Apples|fruit).*")
                                          ? List.of(3, 0)
                                          : List.of(0, 0.5)))
                          .toList());
          exchange.sendResponseHeaders(code, 0);
          exchange.getResponseBody().write(answer.toString().getBytes(UTF_8));
          exchange.close();
        });
    ollama.start();
    settings =
        new RouterSettings()
            .embedder(
                Embedder.remote(
                    URI.create("http://127.0.0.1:" + ollama.getAddress().getPort() + "/v1/"),
                    "embeddinggemma",
                    Map.of("Authorization", "Bearer k")));
    put("s", server("a: Apples.", "b: Bolts."));

    assertThat(found("fruit")).containsExactly("s__a");
    assertThat(requests)
        .hasSize(3)
        .allSatisfy(
            request ->
                assertThat(request)
                    .containsEntry("model", "embeddinggemma")
                    .containsEntry("key", "Bearer k"));
    assertThat(requests.get(1).strings("input"))
        .hasSize(4)
        .contains("title: none | text: a: Apples.");
    assertThat(requests.get(2).strings("input"))
        .containsExactly("task: search result | query: fruit");
    status.set(404);
    assertThat(call("mcp_search", "query", "bolts").text())
        .contains("s__b", "by words alone", "try pulling it first");
  }

  @Test
  void anEndlessReplyOfAnEmbedderIsCutOff() throws IOException {
    HttpServer endless =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    open.add(() -> endless.stop(0));
    endless.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          while (true) {
            exchange.getResponseBody().write(new byte[1 << 16]);
          }
        });
    endless.start();
    Embedder remote =
        Embedder.remote(
            URI.create("http://127.0.0.1:" + endless.getAddress().getPort()), "m", Map.of());

    assertThatThrownBy(() -> remote.embed(List.of("a"), false))
        .hasMessageEndingWith("answered with more than 33554432 bytes");
  }

  @Test
  void aProcessWithoutTheModelLeavesTheVectorsAndNoSecretBehind() {
    settings = new RouterSettings().embedder(embedder("m", 4)).chunks(50, 0);
    put("s", server("a: x" + "😀".repeat(60)));
    router.reindex(List.of("s"), (done, all, what) -> {});
    assertThat(IndexFile.read(folder.resolve("index")).vectors()).containsOnlyKeys(embedded);

    settings =
        new RouterSettings()
            .embedder(Embedder.remote(URI.create("http://127.0.0.1"), "m", Map.of("Bad\nName", "")))
            .concealing((server, text) -> text.replace("s3cret", "***"));
    router
        .catalogue()
        .put(
            "down",
            () -> {
              throw new McpException("s3cret is wrong");
            },
            tool -> true);
    router.reindex(List.of("s", "down"), (done, all, what) -> {});
    assertThat(IndexFile.read(folder.resolve("index")).vectors()).containsOnlyKeys(embedded);
    assertThat(
            router.listings()
                + call("mcp_search", "query", "a").text()
                + call("mcp_call", "tool_name", "down__x").text())
        .contains("*** is wrong")
        .doesNotContain("s3cret");
  }

  private ToolRouter router() {
    Catalogue.Builder catalogue =
        Catalogue.builder()
            .allow(name -> !name.equalsIgnoreCase(denied))
            .pauseAfter(100, Duration.ofMillis(20), Duration.ofMillis(20));
    return closing(new ToolRouter(catalogue, folder.resolve("index"), () -> settings));
  }

  /** Its vectors say nothing, so the ranking is by words. */
  private Embedder embedder(String id, int dimensions) {
    return new Embedder() {
      @Override
      public String id() {
        return id;
      }

      @Override
      public List<float[]> embed(List<String> texts, boolean areQueries) {
        embedded.addAll(areQueries ? List.of() : texts);
        float[] vector = new float[dimensions];
        vector[0] = 1;
        return Collections.nCopies(texts.size(), vector);
      }
    };
  }

  private void put(String name, McpServer server) {
    router
        .catalogue()
        .put(
            name,
            () -> {
              connections.incrementAndGet();
              return McpClient.builder(InMemoryTransport.to(server));
            },
            tool -> true);
  }

  private static McpServer server(String... tools) {
    return builder(tools).build();
  }

  private static McpServer.Builder builder(String... tools) {
    McpServer.Builder server = McpServer.builder("s", "1");
    for (String tool : tools) {
      String[] parts = tool.split(": ", 2);
      server.tool(
          ToolDefinition.of(parts[0], parts[1]).withInputSchema(ANY),
          (arguments, context) -> parts[1] + " " + arguments);
    }
    return server;
  }

  private ToolResult call(String tool, Object... arguments) {
    return client.callTool(tool, JsonObject.of(arguments));
  }

  private List<String> found(String query) {
    return ((JsonObject) call("mcp_search", "query", query).structuredContent())
        .objects("tools", tool -> tool.string("tool_name"));
  }

  private void awaitFound(String query, String tool) throws InterruptedException {
    while (!found(query).contains(tool)) {
      Thread.sleep(5);
    }
  }

  private <T extends AutoCloseable> T closing(T resource) {
    open.add(0, resource);
    return resource;
  }
}
