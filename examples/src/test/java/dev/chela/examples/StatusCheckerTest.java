package dev.chela.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.testing.Checkout;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The status checker example, run as a program against a web server on loopback. */
class StatusCheckerTest {
  private static HttpServer web;
  private static McpClient client;

  @BeforeAll
  static void start() throws IOException {
    web = HttpServer.create(anyLoopbackPort(), 0);
    web.createContext(
        "/status/",
        exchange -> {
          String code = exchange.getRequestURI().getPath().substring("/status/".length());
          exchange.getResponseHeaders().add("Location", "/status/200");
          exchange.sendResponseHeaders(Integer.parseInt(code), -1);
          exchange.close();
        });
    web.createContext("/silent", exchange -> {});
    web.createContext(
        "/endless",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().flush();
        });
    web.start();
    client = McpClient.connect(StdioTransport.command(Checkout.java(StatusChecker.class)));
  }

  @AfterAll
  static void stop() {
    client.close();
    web.stop(0);
  }

  @ParameterizedTest
  @CsvSource({
    "/status/200, 200, true",
    "/status/302, 302, true",
    "/status/503, 503, false",
    "/endless, 200, true"
  })
  void reportsHowAnAddressAnswered(String path, int code, boolean up) {
    JsonObject status = (JsonObject) check(Map.of("url", url(path))).structuredContent();
    assertThat(status.without("millis")).isEqualTo(JsonObject.of("code", code, "up", up));
    assertThat(status.number("millis").longValue()).isNotNegative();
  }

  @Test
  void givesUpOnAServerThatDoesNotAnswer() {
    assertThat(error(Map.of("url", url("/silent"), "timeoutSeconds", 1)))
        .isEqualTo("127.0.0.1 did not answer within 1 s.");
  }

  @Test
  void reportsARefusedConnection() throws IOException {
    // Bound but not listening, so no other program can take the port.
    try (Socket closed = new Socket()) {
      closed.bind(anyLoopbackPort());
      assertThat(error(Map.of("url", "http://127.0.0.1:" + closed.getLocalPort())))
          .isEqualTo("127.0.0.1 could not be reached.");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"status", "/status", "http://:80", "mailto:nobody"})
  void asksForAWholeWebAddress(String url) {
    assertThat(error(Map.of("url", url)))
        .isEqualTo("Give a whole address that starts with http:// or https://.");
  }

  @Test
  void namesAnArgumentThatIsWrong() {
    assertThat(error(Map.of("url", "not a url"))).contains("url", "\"not a url\"");
    assertThat(error(Map.of("url", url("/silent"), "timeoutSeconds", 0)))
        .isEqualTo("timeoutSeconds must be at least 1.");
  }

  private static String error(Map<String, ?> arguments) {
    ToolResult result = check(arguments);
    assertThat(result.isError()).as("%s is an error", result).isTrue();
    return result.text();
  }

  private static ToolResult check(Map<String, ?> arguments) {
    return client.callTool("checkStatus", arguments);
  }

  private static String url(String path) {
    return "http://127.0.0.1:" + web.getAddress().getPort() + path;
  }

  private static InetSocketAddress anyLoopbackPort() throws UnknownHostException {
    return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
  }
}
