package dev.chela.openclaw.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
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
import java.util.List;
import java.util.Map;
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
            .intercept(new ToolGate(saved))
            .connect()) {
      assertThatThrownBy(() -> client.callTool("delete.all", Map.of()))
          .hasMessageContaining("withholds");
      assertThat(client.callTool("delete-all", Map.of()).text()).isEqualTo("fine");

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
}
