package dev.chela.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The notes example. */
@Timeout(30)
class NotesTest {
  private final Queue<ElicitationResult> answers = new ConcurrentLinkedQueue<>();

  @ParameterizedTest
  @EnumSource(Revision.class)
  void aNoteIsWrittenAnnouncedReadAndSummarised(Revision revision) throws InterruptedException {
    try (McpClient client = connect(revision)) {
      CountDownLatch changed = new CountDownLatch(2);
      client.subscribe("notes://index", changed::countDown);
      client.subscribe("notes://note/to-do", changed::countDown);
      client.callTool("append", Map.of("name", "to-do", "text", "milk"));
      changed.await();
      client.callTool("append", Map.of("name", "to-do", "text", "eggs"));

      assertThat(client.readResource("notes://index").get(0).text())
          .isEqualTo("[\"to-do\",\"welcome\"]");
      assertThat(client.readResource("notes://note/to-do").get(0).text()).isEqualTo("milk\neggs");
      assertThat(client.completeResource("notes://note/{name}", "name", "t", Map.of()).values())
          .containsExactly("to-do");
      assertThat(client.getPrompt("summarise", Map.of("name", "to-do")).messages().get(1).content())
          .containsExactly(Content.resource(client.readResource("notes://note/to-do").get(0)));
      assertThat(client.callTool("append", Map.of("name", "a/b", "text", "")).text())
          .startsWith("A name has only");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_06_18", "V2026_07_28"})
  void onlyAYesDeletes(Revision revision) {
    answers.addAll(
        List.of(ElicitationResult.decline(), ElicitationResult.accept(Map.of("confirm", true))));
    Map<String, String> welcome = Map.of("name", "welcome");
    try (McpClient client = connect(revision)) {
      assertThat(client.callTool("delete", welcome).text()).startsWith("Kept welcome");
      assertThat(client.callTool("delete", welcome).text()).isEqualTo("Deleted welcome.");
      assertThat(client.callTool("delete", welcome).text())
          .isEqualTo("There is no note called welcome. notes://index lists them.");
    }
  }

  private McpClient connect(Revision revision) {
    return McpClient.builder(InMemoryTransport.to(Notes.server()))
        .revision(revision)
        .onElicitation(question -> answers.remove())
        .connect();
  }
}
