package dev.chela.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our client uses the MCP project's reference servers. */
class ReferenceServersIT {
  @TempDir Path home;

  @Test
  void usesTheEverythingServer() {
    try (McpClient client = connect(Programs.npm("mcp-server-everything", home).with("stdio"))) {
      assertThat(client.server().revision()).isEqualTo(Revision.V2025_11_25);
      assertThat(client.server().instructions()).isNotBlank();
      assertThat(client.listTools()).extracting(ToolDefinition::name).contains("echo", "get-sum");
      assertThat(client.listPrompts()).extracting(PromptDefinition::name).contains("simple-prompt");
      assertThat(client.listResources())
          .extracting(ResourceDefinition::name)
          .contains("features.md");
      assertThat(client.listResourceTemplates()).hasSize(2);

      assertThat(client.callTool("echo", Map.of("message", "Zoë 🦀\n")).text())
          .isEqualTo("Echo: Zoë 🦀\n");
      assertThat(
              client
                  .callTool("get-structured-content", Map.of("location", "Chicago"))
                  .structuredContent())
          .isEqualTo(
              JsonObject.of(
                  "temperature", 36, "conditions", "Light rain / drizzle", "humidity", 82));

      Content.Image image =
          (Content.Image) client.callTool("get-tiny-image", Map.of()).content().get(1);
      assertThat(image.data()).startsWith(0x89, 'P', 'N', 'G');
      ToolResult reference =
          client.callTool("get-resource-reference", Map.of("resourceType", "Blob"));
      assertThat(((Content.EmbeddedResource) reference.content().get(1)).contents().bytes())
          .asString(UTF_8)
          .startsWith("Resource 1: ");
      assertThat(client.callTool("get-resource-links", Map.of("count", 2)).content())
          .filteredOn(Content.ResourceLink.class::isInstance)
          .hasSize(2);

      List<Double> steps = new ArrayList<>();
      client.callTool(
          "trigger-long-running-operation",
          Map.of("duration", 0.03, "steps", 3),
          new CallOptions().onProgress(update -> steps.add(update.done())));
      assertThat(steps).containsExactly(1.0, 2.0, 3.0);

      assertFailed(client.callTool("get-sum", Map.of("a", "two", "b", 3)), "expected number");
      assertThatThrownBy(() -> client.request("no/such", JsonObject.EMPTY))
          .isInstanceOfSatisfying(
              RpcException.class,
              e -> assertThat(e.code()).isEqualTo(RpcException.METHOD_NOT_FOUND));
    }
  }

  @Test
  void usesTheFilesystemServer() throws IOException {
    Path root = Files.createDirectory(home.resolve("my files")).toRealPath();
    Path note = root.resolve("note.txt");
    String text = "Zoë 🦀\r\n".repeat(50_000);
    byte[] bytes = new byte[500_000];
    new Random(1).nextBytes(bytes);
    Path picture = Files.write(root.resolve("picture.png"), bytes);

    try (McpClient client =
        connect(Programs.npm("mcp-server-filesystem", home).with(root.toString()))) {
      assertThat(client.listTools())
          .filteredOn(tool -> tool.is(ToolDefinition.Hint.READ_ONLY))
          .extracting(ToolDefinition::name)
          .contains("read_text_file")
          .doesNotContain("write_file");
      assertThat(client.listPrompts()).isEmpty();

      client.callTool("write_file", Map.of("path", note.toString(), "content", text));
      assertThat(Files.readString(note)).isEqualTo(text);
      assertThat(client.callTool("read_text_file", Map.of("path", note.toString())).text())
          .isEqualTo(text);
      assertThat(client.callTool("read_media_file", Map.of("path", picture.toString())).content())
          .containsExactly(Content.image(bytes, "image/png"));
      assertFailed(
          client.callTool("read_text_file", Map.of("path", root.resolve("absent").toString())),
          "ENOENT");
    }
  }

  record Entity(String name, String entityType, List<String> observations) {}

  @Test
  void usesTheMemoryServer() {
    Path file = home.resolve("memory.jsonl");
    Program memory =
        Programs.npm("mcp-server-memory", home).env("MEMORY_FILE_PATH", file.toString());
    try (McpClient client = connect(memory)) {
      assertThat(client.listTools()).extracting(ToolDefinition::name).contains("search_nodes");

      Entity crab = new Entity("crab", "animal", List.of("has claws"));
      client.callTool("create_entities", Map.of("entities", List.of(crab)));
      assertThat(file).content().contains("has claws");
      assertThat(client.callTool("search_nodes", Map.of("query", "claws")).structuredContent())
          .isEqualTo(
              Json.parse(
                  """
                  {"entities": [{"name": "crab", "entityType": "animal", "observations": ["has claws"]}],
                   "relations": []}
                  """));
      Map<String, ?> ofNobody = Map.of("entityName", "eel", "contents", List.of("swims"));
      assertFailed(
          client.callTool("add_observations", Map.of("observations", List.of(ofNobody))),
          "eel not found");
    }
  }

  private static McpClient connect(Program server) {
    return McpClient.connect(server.transport());
  }

  private static void assertFailed(ToolResult result, String message) {
    assertThat(result.isError()).isTrue();
    assertThat(result.text()).contains(message);
  }
}
