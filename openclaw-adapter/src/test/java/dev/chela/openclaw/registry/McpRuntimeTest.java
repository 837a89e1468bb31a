package dev.chela.openclaw.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.cli.proxy.Proxy;
import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.McpServer;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.diagnosis.Probe;
import dev.chela.openclaw.runtime.Conversation;
import dev.chela.openclaw.runtime.McpRuntime;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class McpRuntimeTest {
  @TempDir Path folder;
  private Map<String, String> environment;
  private McpRuntime runtime;

  @BeforeEach
  void open() {
    environment =
        Map.of(
            "OPENCLAW_STATE_DIR",
            folder.toString(),
            "TOKEN",
            "t0ken",
            "PRIVATE",
            "mine",
            "HOME",
            "/nowhere");
    runtime = McpRuntime.open(environment);
  }

  @AfterEach
  void close() {
    runtime.close();
  }

  private void configure(JsonObject entry, String tools) throws IOException {
    Files.writeString(
        folder.resolve("openclaw.json"),
        "{tools: " + tools + ", mcp: {servers: {'my docs': " + entry + "}}}");
  }

  @Test
  void policiesHoldForListsAndCallsAsTheConfigChanges() throws IOException {
    configure(SampleServer.entry(), "{}");
    assertThat(runtime.tools())
        .extracting(CatalogueTool::name)
        .containsExactly(
            "my-docs__delete-all",
            "my-docs__env",
            "my-docs__pid",
            "my-docs__resources_list",
            "my-docs__resources_read");
    assertThat(runtime.call("my-docs__resources_read", "{\"uri\":\"notes://a\"}").text())
        .contains("the note");
    assertThat(runtime.call("my-docs__resources_list", null).text()).contains("notes://a");

    Map.of(
            "{deny: ['MY-DOCS__del*']}",
            false,
            "{deny: 'not a list'}",
            false,
            "{profile: 'minmal'}",
            false,
            "{deny: ['bundle-mcp']}",
            false,
            "{allow: ['my-docs__env']}",
            false,
            "{profile: 'minimal'}",
            false,
            "{profile: 'minimal', alsoAllow: ['bundle-mcp']}",
            true,
            "{allow: ['group:plugins']}",
            true)
        .forEach(
            (tools, allowed) -> {
              try {
                configure(SampleServer.entry(), tools);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
              assertThat(
                      runtime.tools().stream().anyMatch(tool -> tool.name().endsWith("delete-all")))
                  .as(tools)
                  .isEqualTo(allowed);
              assertThat(runtime.call("my-docs__delete-all", null).isError())
                  .as(tools)
                  .isEqualTo(!allowed);
            });

    configure(
        SampleServer.entry().with("toolFilter", JsonObject.of("include", List.of("p*"))), "{}");
    assertThat(runtime.tools()).extracting(CatalogueTool::name).containsExactly("my-docs__pid");
    assertThat(runtime.call("my-docs__delete-all", null).isError()).isTrue();
    assertThat(runtime.call("my-docs__resources_list", null).isError()).isTrue();
  }

  @Test
  void aServerThatIsDeniedOrSwitchedOffIsNotStarted() throws IOException {
    configure(SampleServer.entry(), "{deny: ['my-docs__*']}");
    assertThat(runtime.tools()).isEmpty();
    configure(SampleServer.entry(), "{}");
    Conversation conversation = runtime.conversation();
    conversation.switchServer("my docs", false);

    assertThat(conversation.tools()).isEmpty();
    assertThat(conversation.call("my-docs__pid", null, new CallOptions()).text())
        .contains("not allowed");
    assertThat(runtime.status())
        .extracting(ServerStatus::state)
        .containsExactly(ServerStatus.State.IDLE);

    conversation.switchServer("my docs", true);
    conversation.switchTool("my-docs__env", false);
    assertThat(conversation.tools()).hasSize(4);
    assertThat(conversation.call("my-docs__env", null, new CallOptions()).isError()).isTrue();
    assertThat(runtime.call("my-docs__env", null).isError()).isFalse();
  }

  @Test
  void aChildGetsTheFilteredEnvironmentAndIsReplacedOnReloadOnly() throws IOException {
    Files.writeString(
        folder.resolve(".env"), "\uFEFFexport FROM_FILE=\"a # b\"\r\nTOKEN=loses\r\n");
    configure(
        SampleServer.entry()
            .with(
                "env",
                JsonObject.of("A", "${TOKEN} $${TOKEN} ${FROM_FILE}", "NODE_OPTIONS", "x", "N", 1)),
        "{}");

    assertThat(runtime.call("my-docs__env", null).text())
        .contains("A=t0ken ${TOKEN} a # b", "N=1", "HOME=/nowhere")
        .doesNotContain("NODE_OPTIONS", "PRIVATE");
    String pid = runtime.call("my-docs__pid", null).text();
    Files.writeString(folder.resolve("openclaw.json"), "{half");
    assertThat(runtime.call("my-docs__pid", null).text()).isEqualTo(pid);

    configure(SampleServer.entry(), "{}");
    String second = runtime.call("my-docs__pid", null).text();
    Registry.read(Installation.find(environment, null)).requestReload();
    assertThat(List.of(pid, second, runtime.call("my-docs__pid", null).text()))
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("\\d+"));
  }

  @Test
  void aSavedServersClientIsHeldToTheDenyListWithoutListingFirst() throws IOException {
    configure(SampleServer.entry(), "{deny: ['my-docs__delete-all-2']}");
    SavedServer saved = Registry.read(Installation.find(environment, null)).server("my docs");
    McpServer server =
        SampleServer.builder()
            .tool(ToolDefinition.of("delete-all", "A namesake."), (arguments, context) -> "fine")
            .build();
    try (McpClient client =
        Connections.client(saved, InMemoryTransport.to(server))
            .intercept(
                new ToolGate(
                    new LiveRegistry(Installation.find(environment, null), Registry::read),
                    "my docs"))
            .connect()) {
      assertThatThrownBy(() -> client.callTool("delete.all", Map.of()))
          .hasMessageContaining("withholds");
      assertThat(client.callTool("delete-all", Map.of()).text()).isEqualTo("fine");
      // It sorts between the two, and would take the denied name if it were remembered.
      assertThatThrownBy(() -> client.callTool("delete,all", Map.of()))
          .isInstanceOf(RpcException.class);
      assertThatThrownBy(() -> client.callTool("delete.all", Map.of()))
          .hasMessageContaining("withholds");

      configure(SampleServer.entry().with("enabled", false), "{}");
      assertThatThrownBy(() -> client.callTool("delete-all", Map.of()))
          .hasMessageContaining("removed or disabled");
    }
  }

  @Test
  void twoHundredServersAreEachListed() throws IOException {
    try (McpHttpServer http =
        McpHttpServer.builder().serve("/mcp", SampleServer.builder().build()).start()) {
      JsonObject.Builder entries = JsonObject.builder();
      for (int i = 0; i < 200; i++) {
        entries.put(
            "s" + i,
            JsonObject.of("url", http.uri("/mcp").toString(), "transport", "streamable-http"));
      }
      Files.writeString(
          folder.resolve("openclaw.json"), "{mcp: {servers: " + entries.build() + "}}");

      assertThat(Probe.run(Registry.read(Installation.find(environment, null)).servers(), false))
          .hasSize(200)
          .allSatisfy(probe -> assertThat(probe.toolNames()).hasSize(5));
      assertThat(runtime.call("s199__delete-all", null).text()).isEqualTo("deleted");
      runtime.close();
    }
  }

  @Test
  void aDeniedToolIsNotSuggested() throws IOException {
    configure(SampleServer.entry(), "{deny: ['my-docs__delete-all']}");
    assertThat(runtime.call("my-docs__delete-al", null).text())
        .isEqualTo("There is no tool named \"my-docs__delete-al\".");
    assertThat(runtime.call("my-docs__pi", null).text()).contains("Did you mean \"my-docs__pid\"");
  }

  @Test
  void callsTakeTurnsUnlessTheServerIsMarkedParallel() throws IOException {
    CyclicBarrier both = new CyclicBarrier(2);
    McpServer server =
        SampleServer.builder()
            .tool(
                ToolDefinition.of("meet", "Waits for another call.")
                    .withInputSchema(JsonObject.of("type", "object")),
                (arguments, context) ->
                    both.await(
                        ((Number) arguments.get("millis")).longValue(), TimeUnit.MILLISECONDS))
            .build();
    try (McpHttpServer http = McpHttpServer.builder().serve("/mcp", server).start()) {
      for (boolean parallel : List.of(true, false)) {
        configure(
            JsonObject.of(
                "url",
                http.uri("/mcp").toString(),
                "transport",
                "streamable-http",
                "supportsParallelToolCalls",
                parallel),
            "{}");
        String arguments = "{\"millis\":" + (parallel ? 10_000 : 200) + "}";
        CompletableFuture<ToolResult> other =
            CompletableFuture.supplyAsync(
                () -> runtime.call("my-docs__meet", arguments), Threads::execute);
        assertThat(List.of(runtime.call("my-docs__meet", arguments), other.join()))
            .allMatch(result -> result.isError() != parallel);
      }
      runtime.close();
    }
  }

  @Test
  void aProxyFollowsAReloadAndKeepsItsClientInformed() throws Exception {
    configure(SampleServer.entry(), "{}");
    LiveRegistry live = new LiveRegistry(Installation.find(environment, null), Registry::read);
    CountDownLatch told = new CountDownLatch(1);
    try (Proxy proxy =
            new Proxy(
                () -> Connections.client(live.get().server("my docs")),
                () -> live.get().addressState("my docs"),
                text -> text);
        McpClient client =
            McpClient.connect(
                InMemoryTransport.to(McpServer.builder("proxy", "1").relay(proxy).build()))) {
      client.onToolsChanged(told::countDown);
      String pid = client.callTool("pid", Map.of()).text();
      configure(
          SampleServer.entry().with("toolFilter", JsonObject.of("include", List.of("*"))), "{}");
      assertThat(client.callTool("pid", Map.of()).text()).isEqualTo(pid);
      live.get().requestReload();
      assertThat(client.callTool("pid", Map.of()).text()).isNotEqualTo(pid);
      assertThat(ProcessHandle.of(Long.parseLong(pid))).isEmpty();
      assertThat(told.await(10, TimeUnit.SECONDS)).isTrue();
      configure(SampleServer.entry().with("env", JsonObject.of("MOVED", "yes")), "{}");
      assertThat(client.callTool("env", Map.of()).text()).contains("MOVED=yes");
    }
  }

  @Test
  void anOldFileIsReadAgainOnlyOnceItChanges() throws IOException {
    configure(SampleServer.entry(), "{}");
    Files.setLastModifiedTime(folder.resolve("openclaw.json"), FileTime.fromMillis(0));
    AtomicInteger reads = new AtomicInteger();
    LiveRegistry live =
        new LiveRegistry(
            Installation.find(environment, null),
            installation -> {
              reads.incrementAndGet();
              return Registry.read(installation);
            });
    Registry first = live.get();
    reads.set(0);
    assertThat(live.get()).isSameAs(first);
    assertThat(reads).hasValue(0);
    Files.writeString(folder.resolve(".env"), "A=b");
    assertThat(live.get()).isNotSameAs(first);
  }
}
