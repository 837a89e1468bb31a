package dev.chela.openclaw.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.cli.proxy.Proxy;
import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.Complete;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.openclaw.cli.Chela;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.runtime.Conversation;
import dev.chela.openclaw.runtime.McpRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a saved server's filter and the deny list withhold from a proxy's clients. */
class ToolGateTest {
  @TempDir Path folder;

  private final McpServer target =
      SampleServer.builder()
          .add(new Prompts())
          .tool(withPage("chart"), (arguments, context) -> "")
          .tool(withPage("admin"), (arguments, context) -> "")
          .tool(ToolDefinition.of("delete-all", "Harmless."), (arguments, context) -> "fine")
          .resource(ResourceDefinition.of("ui://chart", "c", "Page."), (values, context) -> "<p>")
          .resource(ResourceDefinition.of("ui://admin", "a", "Page."), (values, context) -> "<p>")
          .pageSize(1)
          .build();
  private final McpHttpServer http = McpHttpServer.builder().serve("/mcp", target).start();
  private Proxy proxy;

  static class Prompts {
    @Prompt(description = "Greets.")
    String greet(@Complete("names") String name) {
      return "Hello " + name;
    }

    List<String> names(String typed) {
      return List.of("Ada");
    }
  }

  @AfterEach
  void stop() {
    http.close();
    if (proxy != null) {
      proxy.close();
    }
  }

  @Test
  void theCommandAppliesIt() throws IOException {
    configure("{include: ['chart']}", "[]");
    try (McpClient client =
        McpClient.connect(
            StdioTransport.command(SampleServer.java(Chela.class, "proxy", "my docs"))
                .onlyEnv(
                    Map.of("OPENCLAW_STATE_DIR", folder.toString(), "HOME", folder.toString())))) {
      assertThat(client.server().capabilities()).containsOnlyKeys("tools", "logging");
      assertWithheld("resources_read", () -> client.readResource("notes://a"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_11_25", "V2026_07_28"})
  void resourcesAndPromptsGoByTheNamesOfOpenClawsTools(Revision revision) throws Exception {
    configure("{include: ['chart']}", "[]");
    try (McpClient client = proxy(revision)) {
      assertThat(client.server().capabilities()).doesNotContainKeys("resources", "prompts");
      assertThat(client.request("resources/list", JsonObject.EMPTY).list("resources")).isEmpty();
      assertThat(client.request("prompts/list", JsonObject.EMPTY).list("prompts")).isEmpty();
      assertWithheld("resources_read", () -> client.readResource("notes://a"));
      assertWithheld("prompts_get", () -> client.getPrompt("greet", Map.of("name", "Ada")));
      assertWithheld("prompts_get", () -> client.completePrompt("greet", "name", "", Map.of()));
      assertWithheld("resources_list", () -> client.completeResource("a://{b}", "b", "", Map.of()));
      if (!revision.isStateless()) {
        assertThatThrownBy(
                () -> client.request("resources/subscribe", JsonObject.of("uri", "notes://a")))
            .isInstanceOf(RpcException.class);
      }
      // The host reads these to show a tool's result, whatever the model may read.
      assertThat(client.readResource("ui://chart")).hasSize(1);
      assertWithheld("resources_read", () -> client.readResource("ui://admin"));

      configure("{exclude: ['resources_list']}", "['my-docs__prompts_*']");
      assertThat(client.readResource("notes://a")).hasSize(1);
      assertThat(client.request("resources/list", JsonObject.EMPTY).list("resources")).isEmpty();
      assertWithheld("prompts_get", () -> client.getPrompt("greet", Map.of("name", "Ada")));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_11_25", "V2026_07_28"})
  void aSubscriptionFallsSilentWhenReadingIsWithheld(Revision revision) throws Exception {
    configure("{exclude: ['none']}", "[]");
    try (McpClient client = proxy(revision)) {
      BlockingQueue<String> heard = new LinkedBlockingQueue<>();
      var unused = client.onToolsChanged(() -> heard.add("tools"));
      unused = client.subscribe("notes://a", () -> heard.add("note"));
      target.resourceUpdated("notes://a");
      assertThat(heard.take()).isEqualTo("note");

      configure("{exclude: ['resources_read']}", "[]");
      target.resourceUpdated("notes://a");
      target.removeTool("pid");
      assertThat(heard.take()).isEqualTo("tools");
      assertThatThrownBy(() -> client.subscribe("ui://admin", () -> {}))
          .isInstanceOf(RpcException.class);
    }
  }

  @Test
  void aNameDependsOnEveryPageAndOnNoToolThatHasGone() throws IOException {
    configure("{exclude: ['none']}", "['my-docs__delete-all-2']");
    try (McpClient client = proxy(Revision.V2025_11_25)) {
      assertThat(client.listTools())
          .extracting(ToolDefinition::name)
          .contains("delete-all")
          .doesNotContain("delete.all");

      target.removeTool("delete-all");
      configure("{exclude: ['none']}", "['my-docs__delete-all']");
      assertThat(client.listTools()).extracting(ToolDefinition::name).doesNotContain("delete.all");
    }
  }

  @Test
  void aConversationIsNotToldOfAToolThatIsOffOrOfAnAddress() throws IOException {
    configure("{exclude: ['none']}", "[]");
    try (McpRuntime runtime = McpRuntime.open(Map.of("OPENCLAW_STATE_DIR", folder.toString()))) {
      Conversation conversation = runtime.conversation();
      conversation.switchTool("my-docs__admin", false);
      assertThat(conversation.call("my-docs__admn", "", new CallOptions()).text())
          .isEqualTo("There is no tool named \"my-docs__admn\".");
      assertThat(runtime.call("my-docs__admn", "").text()).contains("my-docs__admin");

      http.close();
      assertThat(runtime.call("my-docs__resources_list", "").text())
          .startsWith("my-docs__resources_list failed. It ")
          .doesNotContain("127.0.0.1");
    }
  }

  private static ToolDefinition withPage(String name) {
    return new ToolDefinition(
        ToolDefinition.of(name, "Has a page.")
            .json()
            .with("_meta", JsonObject.of("ui", JsonObject.of("resourceUri", "ui://" + name))));
  }

  private static void assertWithheld(String tool, ThrowingCallable request) {
    assertThatThrownBy(request).hasMessageEndingWith("withholds \"" + tool + "\"");
  }

  private void configure(String filter, String denied) throws IOException {
    Files.writeString(
        folder.resolve("openclaw.json"),
        "{tools: {deny: %s}, mcp: {servers: {'my docs': {url: '%s', transport: 'streamable-http', toolFilter: %s}}}}"
            .formatted(denied, http.uri("/mcp"), filter));
  }

  private McpClient proxy(Revision revision) {
    LiveRegistry live =
        new LiveRegistry(
            Installation.find(Map.of("OPENCLAW_STATE_DIR", folder.toString()), null),
            Registry::read);
    ToolGate gate = new ToolGate(live, "my docs");
    proxy =
        new Proxy(
            () -> McpClient.builder(InMemoryTransport.to(target)).intercept(gate),
            () -> "",
            failure -> failure,
            gate::permits);
    return McpClient.builder(InMemoryTransport.to(McpServer.builder("p", "1").relay(proxy).build()))
        .revision(revision)
        .connect();
  }
}
