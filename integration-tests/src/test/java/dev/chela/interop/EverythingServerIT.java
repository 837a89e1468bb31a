package dev.chela.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.PromptResult;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.Root;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.testing.Programs;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Our client uses the everything server's features beyond the plain tools, which {@link
 * ReferenceServersIT} calls.
 */
class EverythingServerIT {
  private static final String TEXT = "demo://resource/dynamic/text/";

  @TempDir Path home;

  private final BlockingQueue<String> logs = new LinkedBlockingQueue<>();

  @Test
  void readsResourcesAndPromptsAndCompletesThem() {
    try (McpClient client = everything().connect()) {
      assertThat(client.listResources())
          .isNotEmpty()
          .allSatisfy(
              file -> assertThat(client.readResource(file.uri()).get(0).text()).isNotBlank());
      assertThat(client.readResource(TEXT + 7).get(0).text()).startsWith("Resource 7: ");
      assertThat(client.readResource("demo://resource/dynamic/blob/8").get(0).bytes())
          .asString(UTF_8)
          .startsWith("Resource 8: ");
      assertThat(
              client.completeResource(TEXT + "{resourceId}", "resourceId", "3", Map.of()).values())
          .containsExactly("3");

      assertThat(prompt(client, "simple-prompt", Map.of())).contains("simple prompt");
      assertThat(prompt(client, "args-prompt", Map.of("city", "Oslo")))
          .isEqualTo("What's weather in Oslo?");
      assertThat(client.completePrompt("completable-prompt", "department", "S", Map.of()).values())
          .containsExactly("Sales", "Support");
      assertThat(
              client
                  .completePrompt("completable-prompt", "name", "E", Map.of("department", "Sales"))
                  .values())
          .containsExactly("Eve");
      assertThat(prompt(client, "completable-prompt", Map.of("department", "Sales", "name", "Eve")))
          .contains("promote Eve");
      PromptResult embedding =
          client.getPrompt("resource-prompt", Map.of("resourceType", "Text", "resourceId", "2"));
      assertThat(
              ((Content.EmbeddedResource) embedding.messages().get(1).content().get(0))
                  .contents()
                  .uri())
          .isEqualTo(TEXT + 2);
    }
  }

  @Test
  void getsAnnotationsAndTheEnvironment() {
    try (McpClient client = everything().connect()) {
      Content message =
          client
              .callTool("get-annotated-message", Map.of("messageType", "success"))
              .content()
              .get(0);
      assertThat(message.json().object("annotations").strings("audience")).containsExactly("user");
      assertThat(JsonObject.parse(call(client, "get-env"))).containsEntry("HOME", home.toString());
      assertThat(client.callTool("get-sum", Map.of("a", 2, "b", 3)).text()).endsWith("is 5.");
      assertThat(client.request("ping", JsonObject.EMPTY)).isEmpty();
    }
  }

  @Test
  void hearsOfLogsUpdatesAndNewResources() throws Exception {
    try (McpClient client = everything().connect()) {
      CountDownLatch updated = new CountDownLatch(1);
      try (Registration ignored = client.subscribe(TEXT + 1, updated::countDown)) {
        call(client, "toggle-subscriber-updates");
        updated.await();
        call(client, "toggle-subscriber-updates");
      }
      awaitLog("Received Unsubscribe Resource request: " + TEXT + 1);
      call(client, "toggle-simulated-logging");
      awaitLog("level");
      call(client, "toggle-simulated-logging");

      CountDownLatch listed = new CountDownLatch(1);
      client.onResourcesChanged(listed::countDown);
      // Without data, the tool would fetch a file from the web.
      ToolResult zipped =
          client.callTool(
              "gzip-file-as-resource", Map.of("name", "a.gz", "data", "data:text/plain,claws"));
      listed.await();
      String uri = ((Content.ResourceLink) zipped.content().get(0)).resource().uri();
      assertThat(client.listResources()).extracting(ResourceDefinition::uri).contains(uri);
      assertThat(
              new GZIPInputStream(
                  new ByteArrayInputStream(client.readResource(uri).get(0).bytes())))
          .hasContent("claws");
    }
  }

  @Test
  void answersFormsAndPages() {
    Queue<ElicitationResult> answers =
        new ConcurrentLinkedQueue<>(
            List.of(
                ElicitationResult.accept(Map.of("name", "Zoë")),
                ElicitationResult.decline(),
                ElicitationResult.cancel()));
    List<String> pages = new CopyOnWriteArrayList<>();
    try (McpClient client =
        everything()
            .onElicitation(form -> answers.remove())
            .onUrlElicitation(
                page -> {
                  pages.add(page.url());
                  return ElicitationResult.accept();
                })
            .connect()) {
      assertThat(call(client, "trigger-elicitation-request"))
          .contains("Name: Zoë", "Favorite Integer: 42", "fish-1");
      assertThat(call(client, "trigger-elicitation-request")).contains("User declined");
      assertThat(call(client, "trigger-elicitation-request")).contains("User cancelled");

      // The server asks for one page with an error, and for the second with a request.
      Map<String, ?> arguments = Map.of("url", "http://127.0.0.1/pay", "errorPath", true);
      assertThat(client.callTool("trigger-url-elicitation", arguments).text())
          .contains("User completed");
      assertThat(pages).hasSize(2).endsWith("http://127.0.0.1/pay");
    }
  }

  @Test
  void givesSamplingAndRootsThatChange() throws InterruptedException {
    List<Root> roots = new CopyOnWriteArrayList<>(List.of(Root.of(home)));
    try (McpClient client =
        everything()
            .onSampling(
                request ->
                    SamplingResult.of("echo", request.maxTokens() + " " + request.systemPrompt()))
            .roots(() -> List.copyOf(roots))
            .connect()) {
      assertThat(
              client
                  .callTool("trigger-sampling-request", Map.of("prompt", "hi", "maxTokens", 7))
                  .text())
          .contains("7 You are a helpful test server.");
      assertThat(call(client, "get-roots-list")).contains("1 total", Root.of(home).uri());
      roots.add(Root.of(home.resolve("second")));
      client.rootsChanged();
      awaitLog("Roots updated: 2");
      assertThat(call(client, "get-roots-list")).contains("2 total", "second");
    }
  }

  private McpClient.Builder everything() {
    return McpClient.builder(Programs.npm("mcp-server-everything", home).with("stdio").transport())
        .onLog(LogLevel.DEBUG, message -> logs.add(String.valueOf(message.data())));
  }

  private void awaitLog(String part) throws InterruptedException {
    String log;
    do {
      log = logs.poll(30, TimeUnit.SECONDS);
      assertThat(log).as("a log message with %s", part).isNotNull();
    } while (!log.contains(part));
  }

  private static String call(McpClient client, String tool) {
    return client.callTool(tool, Map.of()).text();
  }

  private static String prompt(McpClient client, String name, Map<String, String> arguments) {
    return client.getPrompt(name, arguments).messages().get(0).text();
  }
}
