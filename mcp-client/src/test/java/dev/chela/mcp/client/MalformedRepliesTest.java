package dev.chela.mcp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.testing.ScriptedHttp;
import dev.chela.testing.ScriptedServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A reply that cannot be read fails its request, though the server keeps the connection open. */
@DisabledOnOs(OS.WINDOWS)
class MalformedRepliesTest extends ClientRig {
  private static final String INITIALIZED =
      "{'jsonrpc':'2.0','id':1,'result':{'protocolVersion':'2025-11-25'}}";
  private static final String GOOD =
      "{'jsonrpc':'2.0','id':2,'result':{'content':[{'type':'text','text':'ok'}]}}";

  static Stream<Arguments> replies() {
    return Stream.of(
            List.of("{'jsonrpc':'2.0','id':2}", "A message needs"),
            List.of("{'jsonrpc':'2.0','id':2,'result':null}", "A message needs"),
            List.of("{'jsonrpc':'2.0','id':2,'res", "Cannot read the message"),
            List.of("{'result':{'a':NaN},'jsonrpc':'2.0','id':2}", "NaN"),
            List.of("{'jsonrpc':'2.0','result':{'content':[", "Cannot read the message"),
            List.of("{'jsonrpc':'2.0','result':{'content':[]}}", "A message needs"),
            List.of("{'jsonrpc':'2.0','id':'2','result':{}}", "Its id is \"2\", not the number"),
            List.of(
                "{'jsonrpc':'2.0','id':null,'error':{'code':-32700,'message':'Garbled'}}",
                "Garbled"))
        .flatMap(
            reply ->
                Stream.of("stdio", "stream", "older SSE")
                    .map(wire -> Arguments.of(wire, reply.get(0), reply.get(1))));
  }

  @ParameterizedTest
  @MethodSource("replies")
  void itFailsItsRequest(String wire, String reply, String cause) throws Exception {
    McpClient client = answering(wire, reply);

    assertThatThrownBy(() -> client.callTool("t", Map.of())).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'level':'error','id':2}",
        "{'level':'error','error':'Out of tea'}",
        "{'sent':{'jsonrpc':'2.0','id':2}}",
        "Sending {'jsonrpc':'2.0','id':2,'result':{}}",
        "{'jsonrpc':'2.0','id':2,'method':'ping','params':NaN}",
        "{'jsonrpc':'2.0','id':null,'result':{}}",
        "{'jsonrpc':'2.0','id':null,'error':{'code':-32600,'message':'Unknown notification'}}"
      })
  void aLogLineOrAnAnswerToANotificationFailsNothing(String line) throws Exception {
    assertThat(answering("stdio", line + "\n" + GOOD).callTool("t", Map.of()).text())
        .isEqualTo("ok");
  }

  @Test
  void oneWithNoIdFailsTheRequestThatIsLeftOver() throws Exception {
    ScriptedServer server = new ScriptedServer().on("tools/call", request -> null);
    McpClient client = closing(limited(server).connect());
    CompletableFuture<?> lost = inBackground(() -> client.callTool("lost", Map.of()));
    server.next(Message.Request.class, request -> request.method().equals("tools/call"));
    CompletableFuture<?> fine = inBackground(() -> client.callTool("fine", Map.of()));
    Object id = server.next(Message.Request.class, request -> true).id();

    server.send(new Message.Failure(null, new RpcException(RpcException.PARSE_ERROR, "Garbled")));
    server.send(new Message.Result(id, json("{'content':[]}")));

    assertThatThrownBy(lost::join).hasMessageEndingWith("Garbled");
    assertThat(fine.join()).isNotNull();
  }

  @Test
  void anErrorAboutTheClientsOwnAnswerFailsNoCall() throws Exception {
    ScriptedServer server = new ScriptedServer().on("tools/call", request -> null);
    McpClient client = closing(limited(server).connect());
    server.on("tools/list", "{'tools':[]}");
    client.listTools();
    CompletableFuture<?> call = inBackground(() -> client.callTool("t", Map.of()));
    Object id = server.next(Message.Request.class, r -> r.method().equals("tools/call")).id();
    server.send(new Message.Request("p", "ping", json("{}")));
    server.next(Message.Result.class, result -> true);

    server.send(new Message.Failure(null, new RpcException(RpcException.INVALID_REQUEST, "What?")));
    server.send(new Message.Result(id, json("{'content':[]}")));

    assertThat(call.join()).isNotNull();
  }

  @Test
  void oneToTheProbeMeansAHandshake() {
    StdioTransport child =
        child(
            "read l; echo \"$1\"; read l; echo \"$2\"; cat >/dev/null",
            "{'jsonrpc':'2.0','id':1,'result':null}",
            INITIALIZED.replace("'id':1", "'id':2"));

    assertThat(closing(McpClient.connect(child)).server().revisionReason())
        .isEqualTo("server/discover got a malformed answer");
  }

  private McpClient answering(String wire, String reply) throws Exception {
    if (wire.equals("stdio")) {
      String script = "read l; echo \"$1\"; read l; read l; echo \"$2\"; cat >/dev/null";
      return closing(limited(child(script, INITIALIZED, reply)).connect());
    }
    ScriptedHttp server = closing(new ScriptedHttp());
    HttpTransport transport = HttpTransport.to(server.uri("", "/mcp"));
    String opening = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n";
    if (wire.equals("stream")) {
      server.on("tools/call", asked -> asked.write(opening + event(reply)));
      return closing(limited(transport).connect());
    }
    server.on("GET", asked -> asked.write(opening + "event: endpoint\ndata: /post\n\n"));
    server.on("initialize", asked -> server.seen("GET").get(0).write(event(INITIALIZED)));
    server.on("tools/call", asked -> server.seen("GET").get(0).write(event(reply)));
    return closing(limited(transport.olderSse()).connect());
  }

  private static McpClient.Builder limited(ClientTransport transport) {
    return McpClient.builder(transport)
        .revision(Revision.V2025_11_25)
        .requestTimeout(Duration.ofSeconds(5));
  }

  private static StdioTransport child(String script, String first, String second) {
    return StdioTransport.command(
            "sh", "-c", script, "sh", first.replace('\'', '"'), second.replace('\'', '"'))
        .named("the child");
  }

  private static String event(String json) {
    return "data: " + json.replace('\'', '"') + "\n\n";
  }
}
