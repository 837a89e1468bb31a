package dev.chela.openclaw;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.cli.targets.ShellWords;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.openclaw.cli.Chela;
import dev.chela.openclaw.registry.SampleServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnSecretsTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "CHELA_PROXY_TOKEN", "ours",
          "CHELA_ROUTER_TOKEN", "ours",
          "CHELA_STATE_KEY", "b3Vyc291cnNvdXJzb3Vyc291cnNvdXJzb3Vyc291cnM=",
          "CHELA_STORE_PASSWORD", "ours",
          "OPENCLAW_GATEWAY_TOKEN", "ours",
          "OPENCLAW_GATEWAY_PASSWORD", "ours",
          "GITHUB_TOKEN", "theirs");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /opt/bin/chela mcp serve --read-only | OPENCLAW_GATEWAY_TOKEN | true
          npx openclaw@latest mcp serve | OPENCLAW_GATEWAY_PASSWORD | true
          chela mcp serve | CHELA_PROXY_TOKEN | false
          claude mcp serve | OPENCLAW_GATEWAY_TOKEN | false
          npx server-filesystem /home/ada/openclaw | OPENCLAW_GATEWAY_TOKEN | false
          java -jar a.jar --store redis://127.0.0.1 | CHELA_STORE_PASSWORD | true
          """)
  void aCommandGetsOnlyThoseThatItUses(String command, String variable, boolean isKept) {
    Map<String, String> environment = new HashMap<>(ENVIRONMENT);
    OwnSecrets.withhold(environment, ShellWords.split(command));
    assertThat(environment.containsKey(variable)).isEqualTo(isKept);
  }

  /** A program that uses the SDK to start a server. */
  static final class Host {
    public static void main(String[] args) {
      try (McpClient client =
          McpClient.connect(StdioTransport.command(SampleServer.java(SampleServer.class)))) {
        System.out.println(client.callTool("env", Map.of()).text());
      }
    }
  }

  @Test
  void aProgramsChildGetsNoneOfChelas() throws IOException {
    ProcessBuilder host = new ProcessBuilder(SampleServer.java(Host.class));
    host.environment().clear();
    host.environment().putAll(ENVIRONMENT);

    assertThat(new String(host.start().getInputStream().readAllBytes(), UTF_8))
        .contains("GITHUB_TOKEN=theirs")
        .doesNotContain("CHELA_PROXY", "CHELA_ROUTER", "CHELA_STATE", "CHELA_STORE");
  }

  @Test
  void theProxysChildGetsNoneOfThem(@TempDir Path home) {
    String command =
        SampleServer.java(SampleServer.class).stream()
            .map(ShellWords::quote)
            .collect(Collectors.joining(" "));
    try (McpClient client =
        McpClient.connect(
            StdioTransport.command(SampleServer.java(Chela.class, "proxy", "--stdio", command))
                .onlyEnv(ENVIRONMENT)
                .env("HOME", home.toString()))) {
      assertThat(client.callTool("env", Map.of()).text())
          .contains("GITHUB_TOKEN=theirs")
          .doesNotContain("=ours", "CHELA_STATE_KEY");
    }
  }
}
