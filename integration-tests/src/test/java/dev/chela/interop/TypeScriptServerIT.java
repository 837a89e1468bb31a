package dev.chela.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.Root;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.testing.Listening;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Our client uses a server on the official TypeScript SDK, over stdio and over HTTP. */
@ParameterizedClass
@ValueSource(strings = {"stdio", "http"})
class TypeScriptServerIT {
  @Parameter String transport;
  @TempDir Path home;
  @AutoClose private Listening listening;

  @Test
  void usesAnOlderRevisionOfAServerThatSpeaksBothEras() {
    try (McpClient client =
        McpClient.builder(server("serve")).revision(Revision.V2025_11_25).connect()) {
      assertThat(client.server().revision()).isEqualTo(Revision.V2025_11_25);
      assertThat(client.callTool("echo", Map.of("text", "Zoë 🦀\n")).text()).isEqualTo("Zoë 🦀\n");
      List<Double> steps = new ArrayList<>();
      client.callTool(
          "count",
          Map.of("to", 3),
          new CallOptions().onProgress(update -> steps.add(update.done())));
      assertThat(steps).containsExactly(1.0, 2.0, 3.0);
    }
  }

  @Test
  void choosesTheNewestRevisionOfAServerThatSpeaksBothEras() {
    try (McpClient client = McpClient.connect(server("serve"))) {
      assertThat(client.server().revision()).isEqualTo(Revision.V2026_07_28);
      assertThat(client.callTool("echo", Map.of("text", "hi")).text()).isEqualTo("hi");
    }
  }

  @Test
  void usesAServerThatIsOnlyStateless() throws InterruptedException {
    try (McpClient client = McpClient.connect(server("reject"))) {
      assertThat(client.server().revision()).isEqualTo(Revision.V2026_07_28);
      assertThat(client.server().info().name()).isEqualTo("typescript");

      assertThat(client.callTool("echo", Map.of("text", "Zoë 🦀\n")).text()).isEqualTo("Zoë 🦀\n");
      assertThat(client.callTool("split", Map.of("text", "a b")).structuredContent())
          .isEqualTo(List.of("a", "b"));
      assertThat(client.callTool("picture", Map.of()).content())
          .containsExactly(Content.image(new byte[] {0, 127, -1}, "image/png"));

      List<Double> steps = new ArrayList<>();
      client.callTool(
          "count",
          Map.of("to", 3),
          new CallOptions().onProgress(update -> steps.add(update.done())));
      assertThat(steps).containsExactly(1.0, 2.0, 3.0);

      ToolResult refusal = client.callTool("refuse", Map.of());
      assertThat(refusal.isError()).isTrue();
      assertThat(refusal.text()).isEqualTo("Not today.");
      assertThat(client.callTool("count", Map.of("to", "two")).text()).contains("expected number");
      assertThatThrownBy(() -> client.callTool("absent", Map.of()))
          .isInstanceOf(RpcException.class)
          .hasMessageContaining("absent");

      CountDownLatch changed = new CountDownLatch(1);
      client.onToolsChanged(changed::countDown);
      client.callTool("grow", Map.of());
      assertThat(changed.await(30, TimeUnit.SECONDS)).isTrue();
      assertThat(client.listTools()).extracting(ToolDefinition::name).contains("echo", "grown");
    }
  }

  @Test
  void answersInputRequestsOverTwoRounds() {
    List<String> asked = new ArrayList<>();
    try (McpClient client =
        McpClient.builder(server("reject"))
            .onElicitation(
                form -> {
                  asked.add(form.message());
                  return ElicitationResult.accept(Map.of("name", "Zoë"));
                })
            .onUrlElicitation(
                page -> {
                  asked.add(page.url());
                  return ElicitationResult.decline();
                })
            .onSampling(request -> SamplingResult.of("echo", request.messages().get(0).text()))
            .roots(() -> List.of(Root.of(home)))
            .connect()) {
      assertThat(client.callTool("interview", Map.of()).text())
          .isEqualTo("Zoë (30), decline, Greet Zoë, " + Root.of(home).uri());
      assertThat(asked).containsExactly("Who?", "http://127.0.0.1/welcome");
    }
  }

  private ClientTransport server(String olderRevisions) {
    Program server = Programs.script("server.cjs", home).with(olderRevisions, transport);
    if (transport.equals("stdio")) {
      return server.transport();
    }
    listening = Listening.start(server);
    return HttpTransport.to(listening.url());
  }
}
