package dev.chela.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.Checkout;
import dev.chela.testing.Listening;
import dev.chela.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code chela proxy}, started by the launcher, in front of a server of 2026-07-28 alone. */
class ProxyIT {
  private static final String CHELA = Checkout.ROOT.resolve("chela").toString();
  private static final String TOKEN = "a-token-for-this-test";

  @TempDir Path home;

  private final McpHttpServer target =
      McpHttpServer.builder()
          .port(0)
          .serve(
              "/mcp",
              McpServer.builder("modern", "1")
                  .revisions(Revision.V2026_07_28)
                  .add(new Adder())
                  .build())
          .start();
  private final String url = target.uri("/mcp").toString();

  static class Adder {
    @Tool(description = "Adds.")
    int add(int a, int b) {
      return a + b;
    }
  }

  @AfterEach
  void stop() {
    target.close();
  }

  @Test
  void openClawReachesTheServerOnlyThroughTheProxy() throws IOException {
    Program openclaw = OpenClawIT.openClaw(home);
    // The launcher builds the SDK on first use, for which no host waits.
    chela("classpath").succeed();
    assertThat(
            openclaw
                .with("mcp", "add", "direct", "--url", url, "--transport", "streamable-http")
                .run()
                .exitCode())
        .isNotZero();

    openclaw
        .with("mcp", "add", "modern", "--command", CHELA, "--arg", "proxy", "--arg", url)
        .succeed();
    JsonObject probe =
        JsonObject.parse(openclaw.with("mcp", "probe", "modern", "--json").succeed());
    assertThat(probe.strings("tools")).containsExactly("modern__add");
    assertThat(probe.list("diagnostics")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"streamable-http", "sse"})
  void overHttpOnlyTheTokenAdmits(String transport) throws IOException {
    Files.writeString(home.resolve("token"), "\uFEFF" + TOKEN + "\r\n");
    Program serve = chela("proxy", url, "--transport", transport, "--port", "0");
    try (Listening proxy =
        Listening.start(
            transport.equals("sse")
                ? serve.env("CHELA_PROXY_TOKEN", TOKEN)
                : serve.with("--token-file", "token"))) {
      HttpTransport http = HttpTransport.to(proxy.url());
      assertThatThrownBy(() -> McpClient.connect(http)).hasMessageContaining("401");
      try (McpClient client = McpClient.connect(http.header("Authorization", "Bearer " + TOKEN))) {
        assertThat(client.callTool("add", Map.of("a", 2, "b", 3)).text()).isEqualTo("5");
      }
    }
  }

  @Test
  void refusesToServeHttpWithoutAUsableToken() throws IOException {
    Files.writeString(home.resolve("short"), "abc");
    Program http = chela("proxy", url, "--transport", "sse", "--port", "0");
    assertRefused(http, "Over HTTP the proxy lends its credentials");
    assertRefused(http.with("--allow-unauthenticated"), "proxy has no --allow-unauthenticated");
    assertRefused(http.with("--token-file", "short"), "short has no usable token");
    assertRefused(
        http.with("--token-file", TOKEN), "--token-file names a file that does not exist");
    assertRefused(chela("proxy", url, "--token-file", "short"), "--token-file needs --transport");
  }

  @Test
  void aTargetThatIsDownIsExplainedToTheHost() {
    target.close();
    assertThatThrownBy(() -> McpClient.connect(chela("proxy", url).transport()))
        .hasMessageContaining("chela proxy: It ")
        .hasMessageNotContaining(url);
  }

  private static void assertRefused(Program program, String message) {
    Program.Output output = program.run();
    assertThat(output.stderr()).contains("chela: " + message).doesNotContain(TOKEN);
    assertThat(output.stdout()).isEmpty();
    assertThat(output.exitCode()).isEqualTo(2);
  }

  private Program chela(String... arguments) {
    return new Program(List.of(CHELA), home, System.getenv())
        .env("CHELA_PROXY_TOKEN", "")
        .with(arguments);
  }
}
