package dev.chela.behaviour;

import static dev.chela.testing.ScriptedServer.listOf;
import static dev.chela.testing.ScriptedServer.withTools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ModelText;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.client.catalogue.ServerStatus.State;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.testing.ScriptedServer;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogueTest extends Rig {
  private static final Duration SHORT = Duration.ofMillis(20);
  private static final Duration LONG = Duration.ofHours(1);

  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch finish = new CountDownLatch(1);

  /** Counts the connections that a transport opens and closes. */
  private static final class Counted implements ClientTransport {
    final AtomicInteger opened = new AtomicInteger();
    final CountDownLatch closed = new CountDownLatch(1);
    private final ClientTransport transport;

    Counted(ClientTransport transport) {
      this.transport = transport;
    }

    @Override
    public Channel open(Receiver receiver, Limits limits) {
      opened.incrementAndGet();
      Channel channel = transport.open(receiver, limits);
      return new Channel() {
        @Override
        public void send(Message message) {
          channel.send(message);
        }

        @Override
        public void close() {
          channel.close();
          closed.countDown();
        }
      };
    }
  }

  private Counted slow() {
    return new Counted(
        InMemoryTransport.to(
            server()
                .tool(
                    ToolDefinition.of("wait", "Waits."),
                    (arguments, context) -> {
                      started.countDown();
                      await(finish);
                      return "done";
                    })
                .build()));
  }

  private static List<String> names(List<CatalogueTool> tools) {
    return tools.stream().map(CatalogueTool::name).toList();
  }

  private static void awaitTool(Catalogue catalogue, String name, Runnable cause)
      throws InterruptedException {
    CountDownLatch seen = new CountDownLatch(1);
    try (Registration ignored =
        catalogue.onChange(
            () -> {
              if (names(catalogue.tools()).contains(name)) {
                seen.countDown();
              }
            })) {
      cause.run();
      await(seen);
    }
  }

  @Wire.Every
  void resultsPassWholeAndChangesAreFollowed(Wire wire) throws Exception {
    ToolResult rich =
        ToolResult.of(Content.text("A dot"), Content.image(new byte[] {1}, "image/png"))
            .withStructuredContent(json("{'n':1}"));
    McpServer server =
        server()
            .tool(ToolDefinition.of("draw", "Draws."), (arguments, context) -> rich)
            .resource(ResourceDefinition.of("a://b", "b", "B."), (arguments, context) -> "text")
            .build();
    Catalogue catalogue = closing(Catalogue.create());
    catalogue.put("art", client(wire, server));

    assertThat(catalogue.call("art__draw", "{}"))
        .isEqualTo(connect(wire, server).callTool("draw", Map.of()));
    assertThat(catalogue.find("art__draw").orElseThrow().definition().name())
        .isEqualTo("art__draw");
    String text = catalogue.withClient("art", client -> client.readResource("a://b").get(0).text());
    assertThat(text).isEqualTo("text");
    awaitTool(
        catalogue,
        "art__erase",
        () -> server.addTool(ToolDefinition.of("erase", "Erases."), (arguments, context) -> "ok"));
  }

  private static McpClient.Builder offering(String label, List<String> tools) {
    return McpClient.builder(withTools(label, tools));
  }

  @Test
  void deadAndHangingServersCostOnlyTheirOwnToolsAndComeBack() throws Exception {
    ScriptedServer hanging = withTools("hung", List.of("b")).on("tools/list", request -> null);
    AtomicBoolean installed = new AtomicBoolean();
    Catalogue catalogue =
        closing(Catalogue.builder().listWait(SHORT).pauseAfter(1000, SHORT, SHORT).build());
    catalogue.put("hung", McpClient.builder(hanging).requestTimeout(LONG));
    catalogue.put(
        "dead",
        () -> {
          if (!installed.get()) {
            throw new IllegalStateException("Not installed, token=abc");
          }
          return offering("dead", List.of("c"));
        },
        tool -> true);
    catalogue.put("well", offering("well", List.of("a")));

    assertThat(catalogue.call("well__a", "{}").text()).isEqualTo("well/a");
    assertThat(hanging.starts).hasValue(0);
    assertThat(names(catalogue.tools())).containsExactly("well__a");
    assertThat(catalogue.call("dead__c", "{}"))
        .isEqualTo(
            ToolResult.error(
                "\"dead__c\" was not called, because server \"dead\" is unavailable."
                    + " Not installed, token=***"));
    assertThat(catalogue.call("hung__b", "{}", new CallOptions().timeout(SHORT)).text())
        .endsWith("server \"hung\" is unavailable. It was not ready within 20 ms");
    assertThat(catalogue.status().get(0).state()).isEqualTo(State.CONNECTING);
    assertThat(catalogue.status().get(1).cause()).hasMessageContaining("Not installed");

    awaitTool(catalogue, "dead__c", () -> installed.set(true));
    Message.Request asked =
        hanging.next(Message.Request.class, request -> request.method().equals("tools/list"));
    awaitTool(
        catalogue,
        "hung__b",
        () -> hanging.send(new Message.Result(asked.id(), listOf(List.of("b")))));
    assertThat(catalogue.status()).extracting(ServerStatus::state).containsOnly(State.READY);
  }

  @Test
  void repeatedFailuresPauseAServerUntilItIsPutAgain() {
    ScriptedServer server = withTools("s", List.of("a"));
    server.on("tools/call", request -> server.exit());
    Catalogue catalogue = closing(Catalogue.builder().pauseAfter(3, LONG, LONG).build());
    catalogue.put("s", McpClient.builder(server));

    assertThat(catalogue.call("s__a", "").text())
        .isEqualTo(
            "Server \"s\" gave no result for \"s__a\". The tool may have run, so check before"
                + " repeating it. The server exited");
    while (catalogue.status().get(0).failures() < 3) {
      assertThat(catalogue.call("s__a", "").text()).contains("The server exited");
    }
    assertThat(catalogue.call("s__a", "").text())
        .contains("It is paused for 3600 s after 3 failures in a row. The cause: ");
    assertThat(names(catalogue.tools())).containsExactly("s__a");
    assertThat(catalogue.status().get(0).state()).isEqualTo(State.PAUSED);

    catalogue.put("s", offering("new", List.of("a")));
    assertThat(catalogue.call("s__a", "").text()).isEqualTo("new/a");
  }

  @Test
  void callsThatTimeOutPauseAServerAndAnAnswerClearsTheCount() {
    ScriptedServer server = withTools("s", List.of("mute", "well"));
    server.on(
        "tools/call",
        request -> "mute".equals(request.params().get("name")) ? null : ToolResult.of().json());
    Catalogue catalogue = closing(Catalogue.builder().pauseAfter(2, LONG, LONG).build());
    catalogue.put("s", McpClient.builder(server));
    CallOptions hurried = new CallOptions().timeout(SHORT);

    for (int i = 0; i < 2; i++) {
      assertThat(catalogue.call("s__well", "").isError()).isFalse();
      assertThat(catalogue.call("s__mute", "", hurried).isError()).isTrue();
      assertThat(catalogue.status().get(0).failures()).isEqualTo(1);
    }
    catalogue.call("s__mute", "", hurried);
    assertThat(catalogue.call("s__well", "").text()).contains("It is paused");
    assertThat(catalogue.status().get(0).cause()).isInstanceOf(McpTimeoutException.class);
    assertThat(server.starts).hasValue(1);
  }

  @Test
  void pausesDoubleAndEndByThemselves() throws Exception {
    List<Long> attempts = new CopyOnWriteArrayList<>();
    Catalogue catalogue = closing(Catalogue.builder().pauseAfter(1, SHORT, LONG).build());
    catalogue.put(
        "s",
        () -> {
          attempts.add(System.nanoTime());
          if (attempts.size() < 4) {
            throw new TransportException("Down");
          }
          return offering("s", List.of("a"));
        },
        tool -> true);

    awaitTool(catalogue, "s__a", catalogue::tools);
    assertThat(Duration.ofNanos(attempts.get(3) - attempts.get(2)))
        .isGreaterThanOrEqualTo(SHORT.multipliedBy(4));
    assertThat(catalogue.status())
        .containsExactly(new ServerStatus("s", "s", State.READY, 0, Duration.ZERO, null));
  }

  @Test
  void errorsAndCancellationsAreNotFailures() throws Exception {
    ScriptedServer server = withTools("s", List.of("a"));
    Catalogue catalogue = closing(Catalogue.builder().pauseAfter(1, LONG, LONG).build());
    catalogue.put("s", McpClient.builder(server));

    server.on("tools/call", request -> ToolResult.error("No").json());
    assertThat(catalogue.call("s__a", "")).isEqualTo(ToolResult.error("No"));
    server.on(
        "tools/call",
        request -> {
          throw RpcException.invalidParams("Bad date");
        });
    assertThat(catalogue.call("s__a", "").text())
        .isEqualTo("Server \"s\" answered \"s__a\" with error -32602: Bad date");
    for (String method : List.of("tools/call", "tools/list")) {
      Cancellation stop = new Cancellation();
      server.on(
          method,
          request -> {
            stop.cancel();
            return null;
          });
      catalogue.put("s", McpClient.builder(server));
      assertThatThrownBy(() -> catalogue.call("s__a", "", new CallOptions().cancelOn(stop)))
          .isInstanceOf(CancellationException.class);
      assertThat(catalogue.status().get(0).failures()).isZero();
    }
  }

  @Test
  void callsThatFailTogetherAreOneFailure() throws Exception {
    ScriptedServer server = withTools("s", List.of("a")).on("tools/call", request -> null);
    Catalogue catalogue = closing(Catalogue.create());
    catalogue.put("s", McpClient.builder(server));
    List<CompletableFuture<ToolResult>> calls = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      calls.add(inBackground(() -> catalogue.call("s__a", "")));
      server.next(Message.Request.class, request -> request.method().equals("tools/call"));
    }
    server.exit();

    assertThat(calls).allMatch(call -> call.join().isError());
    assertThat(catalogue.status().get(0).failures()).isEqualTo(1);
    assertThat(catalogue.status().get(0).state()).isEqualTo(State.FAILED);
  }

  @Test
  void mistakesAreExplainedAndHiddenToolsCannotBeCalled() {
    List<String> tools = new CopyOnWriteArrayList<>(List.of("search", "wipe"));
    Catalogue catalogue = closing(Catalogue.create());
    catalogue.put("s", offering("s", tools), tool -> !tool.name().equals("wipe"));

    assertThat(catalogue.call("s__wipe", ""))
        .isEqualTo(ToolResult.error("There is no tool named \"s__wipe\"."));
    assertThat(names(catalogue.tools())).containsExactly("s__search");
    for (String name : List.of("s__serch", "search", "S__SEARCH")) {
      assertThat(catalogue.call(name, "").text()).endsWith(" Did you mean \"s__search\"?");
    }
    assertThat(catalogue.call("s__search", "[1]").text())
        .isEqualTo(
            "\"s__search\" was not called. Send its arguments as one JSON object. Got an array.");
    assertThat(catalogue.call("s__search", "{\"a\":").text()).contains("was not called", "column");
    for (String none : Arrays.asList(null, " ", "null", "\"{}\"")) {
      assertThat(catalogue.call("s__search", none).text()).isEqualTo("s/search");
    }
    tools.add("unannounced");
    assertThat(catalogue.call("s__unannounced", "").text()).isEqualTo("s/unannounced");
    assertThatThrownBy(() -> catalogue.withClient("t", McpClient::server))
        .hasMessage("There is no server named \"t\".");
  }

  @Test
  void callersShareOneConnection() {
    Counted server = slow();
    finish.countDown();
    Catalogue catalogue = closing(Catalogue.builder().idleTimeout(SHORT).keepConnections().build());
    catalogue.put("s", McpClient.builder(server));
    assertThat(catalogue.tools(name -> false)).isEmpty();
    assertThat(server.opened).hasValue(0);

    assertThat(
            IntStream.range(0, 32)
                .mapToObj(i -> inBackground(() -> catalogue.call("s__wait", "")))
                .toList())
        .allMatch(call -> call.join().text().equals("done"));
    assertThat(staysOpen(server)).isTrue();
    assertThat(server.opened).hasValue(1);
  }

  @Test
  void idleShutdownWaitsForCallsAndKeepsTheList() throws Exception {
    Counted server = slow();
    Catalogue catalogue = closing(Catalogue.builder().idleTimeout(SHORT).build());
    catalogue.put("s", McpClient.builder(server));
    CompletableFuture<ToolResult> call = inBackground(() -> catalogue.call("s__wait", ""));
    await(started);
    assertThat(staysOpen(server)).isTrue();
    finish.countDown();
    assertThat(call.join().text()).isEqualTo("done");

    await(server.closed);
    assertThat(names(catalogue.tools())).containsExactly("s__wait");
    assertThat(catalogue.status().get(0).state()).isEqualTo(State.IDLE);
    assertThat(server.opened).hasValue(1);
    assertThat(catalogue.call("s__wait", "").text()).isEqualTo("done");
    assertThat(server.opened).hasValue(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallOutlivesItsServersRemovalButNotTheCatalogue(boolean closeAll) throws Exception {
    Counted server = slow();
    Catalogue catalogue = closing(Catalogue.create());
    catalogue.put("s", McpClient.builder(server));
    CompletableFuture<ToolResult> call = inBackground(() -> catalogue.call("s__wait", ""));
    await(started);

    assertThat(catalogue.remove("s")).isTrue();
    assertThat(catalogue.remove("s")).isFalse();
    assertThat(catalogue.tools()).isEmpty();
    assertThat(catalogue.status()).isEmpty();
    if (closeAll) {
      catalogue.close();
      assertThatThrownBy(catalogue::tools).hasMessage("The catalogue is closed");
    }
    finish.countDown();
    assertThat(call.join().isError()).isEqualTo(closeAll);
    await(server.closed);
  }

  @Test
  void textForAModelLosesNothingSilently() {
    ToolResult everything =
        ToolResult.of(
                Content.text("Found"),
                Content.image(new byte[3], "image/png"),
                Content.audio(new byte[2], "audio/wav"),
                Content.link(ResourceDefinition.of("a://b", "b", "The B")),
                Content.resource(ResourceContents.ofText("a://c", "text/plain", "See")),
                Content.resource(ResourceContents.ofBytes("a://d", "application/pdf", new byte[4])),
                Content.from(json("{'type':'chart','x':1}")))
            .withStructuredContent(json("{'n':1}"));

    assertThat(ModelText.of(everything))
        .isEqualTo(
            """
            Found
            [image not shown: image/png, 3 bytes]
            [audio not shown: audio/wav, 2 bytes]
            [link: a://b, b, The B]
            [resource: a://c, text/plain]
            See
            [binary resource not shown: a://d, application/pdf, 4 bytes]
            {"type":"chart","x":1}
            {"n":1}\
            """);
    assertThat(ModelText.of(ToolResult.text("[ 1 ]").withStructuredContent(json("{'result':[1]}"))))
        .isEqualTo("[ 1 ]");
    assertThat(ModelText.of(ToolResult.error("No"))).isEqualTo("Error: No");
    assertThat(ModelText.of(ToolResult.of())).isEqualTo("[The tool succeeded, with no output]");
  }

  private static boolean staysOpen(Counted server) {
    try {
      return !server.closed.await(5 * SHORT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void theModelIsNotShownAServersCommandOrOutput() {
    Catalogue catalogue = closing(Catalogue.create());
    catalogue.put(
        "broken",
        McpClient.builder(StdioTransport.command("sh", "-c", "echo /private/path >&2; exit 3")));

    assertThat(catalogue.call("broken__any", "{}").text())
        .contains("exited with code 3")
        .doesNotContain("/private/path");
    assertThat(catalogue.status().toString()).contains("/private/path");
  }
}
