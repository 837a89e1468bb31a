package dev.chela.cli.targets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.testing.BaseRig;
import dev.chela.testing.ScriptedHttp;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlsTest extends BaseRig {
  private final ScriptedHttp server = closing(new ScriptedHttp());

  UrlsTest() throws IOException {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "/mcp?tools=a|b>/mcp?tools=a%7Cb",
        "/mcp?f={\"a\":^`}&p[x]=a b>/mcp?f=%7B%22a%22:%5E%60%7D&p[x]=a%20b",
        "/m|[c]/caf\u00e9?off=5%&k=%2F#a#b>/m%7C%5Bc%5D/caf%C3%A9?off=5%25&k=%2F"
      })
  void aUrlMayHoldWhatABrowserTakes(String typed, String sent) {
    String url = server.uri("", "") + typed;
    closing(McpClient.connect(Urls.transport(url, Map.of(), Map.of()))).callTool("t", Map.of());

    assertThat(server.seen).allMatch(asked -> asked.target.equals(sent));
  }

  @Test
  void aVariableThatWasNotFilledInIsNotSent() {
    assertThatThrownBy(() -> Urls.transport(server.uri("", "/") + "?k=${KEY}", Map.of(), Map.of()))
        .hasMessage("The URL holds ${KEY}, which has not been given a value");
  }
}
