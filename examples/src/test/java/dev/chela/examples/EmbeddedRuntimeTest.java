package dev.chela.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.server.McpServer;
import dev.chela.openclaw.runtime.McpRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** This module depends on openclaw-adapter as any host does, so its class path is a host's. */
class EmbeddedRuntimeTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "picocli.CommandLine",
        "redis.clients.jedis.Jedis",
        "org.apache.lucene.analysis.Analyzer",
        "dev.chela.mcp.router.ToolRouter",
        "org.eclipse.jetty.websocket.server.ServerWebSocketContainer"
      })
  void aHostGetsNothingThatOnlyTheCommandNeeds(String className) {
    assertThatThrownBy(() -> Class.forName(className)).isInstanceOf(ClassNotFoundException.class);
  }

  @Test
  void theRuntimeReachesEachKindOfServerWithoutThose(@TempDir Path folder) throws IOException {
    McpServer server = McpServer.builder("calculator", "1").add(new Calculator()).build();
    try (McpHttpServer http = McpHttpServer.builder().serve("/mcp", server).start()) {
      JsonObject local =
          JsonObject.of(
              "command",
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "args",
              List.of("-cp", System.getProperty("java.class.path"), Calculator.class.getName()));
      JsonObject remote =
          JsonObject.of("url", http.uri("/mcp").toString(), "transport", "streamable-http");
      JsonObject servers =
          JsonObject.of("local", local, "remote", remote, "guarded", remote.with("auth", "oauth"));
      Files.writeString(
          folder.resolve("openclaw.json"),
          JsonObject.of("mcp", JsonObject.of("servers", servers)).toString());

      try (McpRuntime runtime =
          McpRuntime.open(
              Map.of("HOME", folder.toString(), "OPENCLAW_STATE_DIR", folder.toString()))) {
        assertThat(runtime.tools())
            .extracting(CatalogueTool::name)
            .containsExactlyInAnyOrder("local__add", "remote__add", "guarded__add");
        for (CatalogueTool tool : runtime.tools()) {
          assertThat(runtime.call(tool.name(), "{\"a\": 2, \"b\": 3}").text()).isEqualTo("5");
        }
      }
    }
  }
}
