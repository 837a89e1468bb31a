package dev.chela.mcp.minilm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.router.Embedder;
import dev.chela.mcp.router.RouterSettings;
import dev.chela.mcp.router.ToolRouter;
import dev.chela.mcp.server.McpServer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MiniLmTest {
  @Test
  void findsByMeaningAndNothingForNonsense(@TempDir Path folder) {
    McpServer.Builder server = McpServer.builder("s", "1");
    Map.of(
            "forecast",
            "Gives the weather for a city.",
            "convert",
            "Changes an amount between currencies.",
            "commit",
            "Records changes in a git repository.")
        .forEach(
            (name, description) ->
                server.tool(ToolDefinition.of(name, description), (arguments, context) -> ""));
    RouterSettings settings =
        new RouterSettings().embedder(Embedder.builtIn(getClass().getClassLoader()));
    try (ToolRouter router =
        new ToolRouter(Catalogue.builder(), folder.resolve("index"), () -> settings)) {
      router.catalogue().put("s", McpClient.builder(InMemoryTransport.to(server.build())));

      assertThat(router.search("will it rain tomorrow in Zürich?", 1))
          .extracting(hit -> hit.tool().name())
          .containsExactly("s__forecast");
      assertThat(router.search("how many euros is 5 dollars", 1))
          .extracting(hit -> hit.tool().name())
          .containsExactly("s__convert");
      assertThat(router.search("xyzzy qwfp", 5)).isEmpty();
      assertThat(router.search("tune a violin", 5)).isEmpty();
    }
  }

  @Test
  void wordsAreCutIntoTheLongestKnownPieces() {
    WordPieces tokenizer =
        new WordPieces(JsonObject.of("cafe", 1, "caf", 2, "##s", 3, "!", 4, "中", 5));

    assertThat(tokenizer.encode("CAFÉs!中文 cafx", 20))
        .containsExactly(101, 1, 3, 4, 5, 100, 100, 102);
    assertThat(tokenizer.encode("cafe ".repeat(99), 4)).containsExactly(101, 1, 1, 102);
  }
}
