package dev.chela.mcp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.http.HttpTransport;
import dev.chela.testing.ScriptedHttp;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the client does when a server will not resume a call's stream. */
class RefusedResumptionTest extends ClientRig {
  @Test
  void aCallersOwnTokenIsNotReplacedByTheTransports() throws IOException {
    ScriptedHttp server = closing(new ScriptedHttp());
    server.on("tools/call", asked -> asked.events("id: 1\nretry: 1\ndata:\n\n"));
    server.on("GET", asked -> asked.reply(401, ""));
    HttpTransport transport =
        HttpTransport.to(server.uri("", "/mcp")).header("Authorization", "ada");
    McpClient bob =
        closing(McpClient.connect(transport))
            .with(new CallOptions().header("Authorization", "bob"));

    assertThatThrownBy(() -> bob.callTool("t", Map.of())).hasMessageContaining("401");

    assertThat(server.seen("GET"))
        .filteredOn(asked -> asked.headers.containsKey("Last-Event-ID"))
        .extracting(asked -> asked.headers.get("Authorization"))
        .containsOnly("bob");
  }
}
