package dev.chela.cli.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.ModelText;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.router.Embedder;
import dev.chela.mcp.router.RouterSettings;
import dev.chela.mcp.router.ToolRouter;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.testing.ScriptedHttp;
import dev.chela.testing.ScriptedServer;
import dev.chela.testing.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A model is told a server's name and why it failed, and never its address, command or output. */
class CausesForModelsTest extends Rig {
  @TempDir Path folder;

  @Test
  void aUrlThatIsDown() throws IOException {
    ScriptedHttp gone = new ScriptedHttp();
    gone.close();
    everyoneSays(
        "It cannot be reached: Connection refused",
        HttpTransport.to(gone.uri("", "/api/s/hidden/mcp")));
  }

  @Test
  void aUrlThatAnswersWithAPage() throws IOException {
    ScriptedHttp server = closing(new ScriptedHttp());
    server.script = asked -> asked.reply(503, "Sorry. The hidden backend is away. " + asked.target);
    everyoneSays(
        "It answered HTTP 503 Service Unavailable",
        HttpTransport.to(server.uri("", "/api/s/hidden/mcp")));
  }

  @Test
  void aCommandThatExits() {
    everyoneSays(
        "Its process exited with code 3",
        StdioTransport.command("sh", "-c", "echo hidden >&2; exit 3").named("hidden"));
  }

  @Test
  void aCommandThatIsMissing() {
    everyoneSays(
        "It cannot be started: its program was not found",
        StdioTransport.command(folder.resolve("hidden").toString()));
  }

  @Test
  void anEmbeddingServiceThatIsDown() throws IOException {
    ScriptedHttp gone = new ScriptedHttp();
    gone.close();
    ToolRouter router =
        router(new RouterSettings().embedder(Embedder.remote(gone.uri("", "/v1"), "m", Map.of())));
    router
        .catalogue()
        .put("docs", McpClient.builder(ScriptedServer.withTools("docs", List.of("read"))));

    assertThat(router.cards("read", null, null).text())
        .endsWith(
            "This search went by words alone, since the embedding model failed. It cannot be reached");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          No response from https://a/s/x: the host name is unknown | It cannot be reached: the host name is unknown
          No response from https://a: its certificate was refused: No name matching intranet found | It cannot be reached: its certificate was refused
          No tunnel to https://a through the proxy http://b: HTTP 407 X | It cannot be reached
          https://a redirects to https://b, which is another origin | It redirects to where it cannot be followed
          https://a/x needs you to sign in. Run chela mcp login 'my docs' | It needs you to sign in. Run chela mcp login 'my docs'
          KEY is not set. Set it in the environment, or in /home/ada/.env | KEY is not set.
          `run a. Two words. b` speaks MCP 1, but this client speaks 2 | Its process speaks MCP 1, but this client speaks 2
          tools/call "pay_ada" got no answer within 5 s | It gave no answer within 5 s
          Cannot start `x`: the working directory /y does not exist | It cannot be started: its working directory does not exist
          Something new went wrong at db.internal | The cause is left out, since it may show where or how the server runs.
          Something new went wrong at db:5432 | The cause is left out, since it may show where or how the server runs.
          """)
  void otherFailures(String failure, String cause) {
    assertThat(ModelText.cause(failure)).isEqualTo(cause);
  }

  private ToolRouter router(RouterSettings settings) {
    return closing(new ToolRouter(Catalogue.builder(), folder.resolve("index"), () -> settings));
  }

  private void everyoneSays(String cause, ClientTransport transport) {
    Catalogue catalogue = closing(Catalogue.create());
    catalogue.put("docs", McpClient.builder(transport));
    String notCalled = "\"docs__read\" was not called, because server \"docs\" is unavailable. ";
    assertThat(catalogue.call("docs__read", "{}").text()).isEqualTo(notCalled + cause);

    ToolRouter router = router(new RouterSettings());
    router.catalogue().put("docs", McpClient.builder(transport));
    McpClient model = closing(McpClient.connect(InMemoryTransport.to(router.serve(server()))));
    assertThat(model.callTool("mcp_search", Map.of("query", "read")).text())
        .endsWith("Server \"docs\" is unavailable. " + cause);
    assertThat(model.callTool("mcp_call", Map.of("tool_name", "docs__read")).text())
        .isEqualTo(notCalled + cause);

    Proxy proxy = closing(new Proxy(() -> McpClient.builder(transport), () -> "", text -> text));
    assertThat(
            catchThrowable(
                () -> McpClient.connect(InMemoryTransport.to(server().relay(proxy).build()))))
        .hasMessage("chela proxy: " + cause);
  }
}
