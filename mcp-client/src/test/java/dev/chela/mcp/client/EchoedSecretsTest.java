package dev.chela.mcp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.testing.ScriptedHttp;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server may quote, in an error, a secret that the client gave it. */
class EchoedSecretsTest extends ClientRig {
  private static final String ERROR =
      "{'code':-1,'message':'Bad in-header','data':{'got':['in-call','in-query','in|pass',7]}}";
  private static final String MASKED =
      "{'code':-1,'message':'Bad ***','data':{'got':['***','***','***',7]}}";

  private final ScriptedHttp server = closing(new ScriptedHttp());
  private final HttpTransport transport =
      HttpTransport.to(server.uri("me:in%7Cpass@", "/mcp?key=in-query"))
          .header("X-Api-Key", "in-header");

  EchoedSecretsTest() throws IOException {}

  private static String failure(Object id) {
    return ("{'jsonrpc':'2.0','id':" + id + ",'error':" + ERROR + "}").replace('\'', '"');
  }

  private void assertMasked(HttpTransport through) {
    McpClient client = closing(McpClient.connect(through));
    CallOptions options = new CallOptions().header("X-Token", "Bearer in-call");

    assertThat(errorOf(() -> client.callTool("t", Map.of(), options))).isEqualTo(json(MASKED));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void overStreamableHttp(boolean asEvent) {
    server.on(
        "tools/call",
        asked -> {
          if (asEvent) {
            asked.events("data: " + failure(asked.body.get("id")) + "\n\n");
          } else {
            asked.reply(400, failure(null));
          }
        });

    assertMasked(transport);
  }

  @Test
  void aSecretInTheUrlsPathIsNeitherPrintedNorQuoted() {
    String path = "/api/s/Zq81xKp04LmW/mcp";
    server.script = asked -> asked.reply(502, "No upstream for Zq81xKp04LmW");

    assertThatThrownBy(() -> McpClient.connect(server.uri("", path)))
        .hasMessage(
            server.uri("", "/api/s/***/mcp")
                + " answered HTTP 502 Bad Gateway: No upstream for ***");
  }

  @Test
  void inATaskThatFailed() {
    server.stateless = true;
    server.on(
        "tools/call",
        asked -> asked.reply(200, asked.result("{'resultType':'task','taskId':'a'}")));
    server.on(
        "tasks/get",
        asked -> asked.reply(200, asked.result("{'status':'failed','error':" + ERROR + "}")));

    assertMasked(transport);
  }

  @Test
  void overOlderSse() {
    server.script =
        asked -> {
          if (asked.is("GET")) {
            asked.write(
                "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\nevent: endpoint\ndata: /post\n\n");
          } else if (asked.body.containsKey("id")) {
            String reply =
                asked.is("initialize")
                    ? asked.result("{'protocolVersion':'2024-11-05'}")
                    : failure(asked.body.get("id"));
            server.seen("GET").get(0).write("data: " + reply + "\n\n");
            asked.reply(202, "");
          }
        };

    assertMasked(transport.olderSse());
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void overStdio() {
    StdioTransport child =
        StdioTransport.command("sh", "-c", "read l; echo \"$REPLY_TEXT\"; cat >/dev/null")
            .env("REPLY_TEXT", failure(1))
            .env("API_KEY", "in-header")
            .env("DATABASE", "postgres://me:in-query@db/shop");

    assertThat(errorOf(() -> McpClient.builder(child).revision(Revision.V2025_11_25).connect()))
        .isEqualTo(json(ERROR.replaceAll("in-header|in-query", "***")));
  }
}
