package dev.chela.mcp.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Revision;
import dev.chela.testing.BaseRig;
import dev.chela.testing.ScriptedHttp;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What load balancers, firewalls and compressing proxies do to the HTTP client. */
class GatewaysTest extends BaseRig {
  private final ScriptedHttp server = closing(new ScriptedHttp());
  private final HttpTransport transport = HttpTransport.to(server.uri("", "/mcp"));

  GatewaysTest() throws IOException {}

  private McpClient connect(HttpTransport through) {
    return closing(McpClient.connect(through));
  }

  private static String call(McpClient client) {
    return client.callTool("t", Map.of()).text();
  }

  private static String call(McpClient client, String header, String value) {
    return call(client.with(new CallOptions().header(header, value)));
  }

  private List<String> cookies(String method) {
    return server.seen(method).stream()
        .map(asked -> asked.headers.getOrDefault("Cookie", ""))
        .toList();
  }

  private void onInitialize(String cookie) {
    server.on(
        "initialize",
        asked ->
            asked.reply(
                200,
                asked.result("{'protocolVersion':'2025-11-25'}"),
                "Mcp-Session-Id: s",
                "Set-Cookie: " + cookie));
    server.on("tools/call", asked -> asked.reply(200, asked.text("ok")));
  }

  private static OutputStream gzipped(ScriptedHttp.Asked asked, String type) throws IOException {
    asked.write("HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Type: " + type + "\r\n\r\n");
    return new GZIPOutputStream(asked.socket.getOutputStream(), true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "{\"jsonrpc\":\"2.0\",\"id\":1,\"error\":{\"code\":-1}}"})
  void aFirewallMayForbidTheProbeAlone(String body) {
    server.on("server/discover", asked -> asked.reply(403, body));
    assertThat(connect(transport).server().revision()).isEqualTo(Revision.V2025_11_25);

    server.on("initialize", asked -> asked.reply(403, "Go away"));
    assertThatThrownBy(() -> connect(transport))
        .hasMessageEndingWith("HTTP 403 Forbidden: Go away");
  }

  @Test
  void aRedirectMayHoldWhatABrowserTakes() {
    server.on(
        "tools/call",
        asked -> {
          if (asked.target.equals("/mcp")) {
            asked.reply(307, "", "Location: /mcp?to=a|b");
          }
        });

    assertThat(call(connect(transport))).isEqualTo("ok");
  }

  @ParameterizedTest
  @CsvSource({"application/json,''", "text/event-stream,data:"})
  void aGzippedReplyIsReadAndBoundedOnceInflated(String type, String prefix) {
    server.on(
        "tools/call",
        asked -> {
          try (OutputStream out = gzipped(asked, type)) {
            out.write((prefix + asked.text("x".repeat(500_000)) + "\n\n").getBytes(UTF_8));
          }
        });
    McpClient.Builder bounded =
        McpClient.builder(transport).limits(Limits.DEFAULT.withMaxMessageBytes(10_000));

    assertThat(call(connect(transport)).length()).isEqualTo(500_000);
    assertThatThrownBy(() -> call(closing(bounded.build())))
        .hasMessageContaining("maxMessageBytes");
    // Middleware that compresses often holds a stream's events back.
    assertThat(server.seen)
        .allMatch(asked -> "identity".equals(asked.headers.get("Accept-Encoding")));
  }

  @Test
  void aGzippedStreamIsReadAsItComes() {
    CountDownLatch heard = new CountDownLatch(1);
    server.on(
        "tools/call",
        asked -> {
          OutputStream out = gzipped(asked, "text/event-stream");
          String progress =
              "data: {'jsonrpc':'2.0','method':'notifications/progress','params':{'progressToken':%s}}\n\n";
          out.write(
              progress.replace("%s", "" + asked.body.get("id")).replace('\'', '"').getBytes(UTF_8));
          out.flush();
          heard.await();
          out.write(("data: " + asked.text("ok") + "\n\n").getBytes(UTF_8));
          out.flush();
        });

    assertThat(call(connect(transport).with(new CallOptions().onProgress(p -> heard.countDown()))))
        .isEqualTo("ok");
  }

  @Test
  void anEncodingThatCannotBeReadIsNamed() {
    server.on("tools/call", asked -> asked.reply(200, "?", "Content-Encoding: br"));

    assertThatThrownBy(() -> call(connect(transport)))
        .hasMessageEndingWith("answered in the Content-Encoding \"br\", but only gzip can be read");
  }

  @Test
  void aSessionKeepsItsCookies() {
    onInitialize("node=\"b 2\"; Path=/; HttpOnly");
    McpClient client = connect(transport.header("Cookie", "own=1"));

    call(client);
    call(client, "X-Request-Id", "7");
    client.close();
    connect(transport);

    assertThat(cookies("tools/call")).containsOnly("own=1; node=\"b 2\"");
    assertThat(cookies("DELETE")).containsExactly("own=1; node=\"b 2\"");
    assertThat(cookies("initialize")).containsExactly("own=1", "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"traceparent", "X-Request-ID", "X-B3-SpanId"})
  void aHeaderThatOnlyTracesARequestMakesNoNewCaller(String name) {
    onInitialize("node=b");

    call(connect(transport.headers(() -> Map.of(name, UUID.randomUUID().toString()))));

    assertThat(cookies("tools/call")).containsExactly("node=b");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCallersCookieIsSentForNobodyElse(boolean stateless) {
    server.stateless = stateless;
    server.on(
        "tools/call",
        asked -> asked.reply(200, asked.text("ok"), "Set-Cookie: as=" + asked.headers.get("Who")));
    McpClient client = connect(transport);

    call(client);
    List.of("ann", "bob", "ann", "bob").forEach(user -> call(client, "Who", user));
    call(client);

    assertThat(cookies("tools/call")).containsExactly("", "", "", "as=ann", "as=bob", "as=null");
  }

  @ParameterizedTest
  @CsvSource({"login=ann,''", "AWSALB=n1,AWSALB=n1"})
  void onlyALoadBalancersCookieOutlastsTheTokenThatOpenedTheSession(String set, String sent) {
    onInitialize(set);
    AtomicReference<String> token = new AtomicReference<>("first");
    McpClient client = connect(transport.headers(() -> Map.of("Authorization", token.get())));

    call(client);
    token.set("second");
    call(client);

    assertThat(cookies("tools/call")).containsExactly(set, sent);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a=1; Max-Age=0", "a=1; Path=/other", "a=1; Domain=example.com", "=;;"})
  void aCookieThatDoesNotApplyIsNotSent(String cookie) {
    onInitialize(cookie);

    call(connect(transport));

    assertThat(cookies("tools/call")).containsExactly("");
  }

  @Test
  void endlessCookiesDoNotOutgrowARequest() {
    server.on(
        "tools/call",
        asked ->
            asked.reply(
                200,
                asked.text("ok"),
                "Set-Cookie: c" + asked.body.get("id") + "=" + "x".repeat(1000)));
    McpClient client = connect(transport);

    for (int i = 0; i < 20; i++) {
      call(client);
    }

    assertThat(cookies("tools/call").get(19).length()).isBetween(1000, 8000);
  }
}
