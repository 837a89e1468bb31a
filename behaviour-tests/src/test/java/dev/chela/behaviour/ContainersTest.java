package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.RawHttp;
import dev.chela.testing.rig.Hosts;
import dev.chela.testing.rig.Rig;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How a protected endpoint reads requests, in each container. */
class ContainersTest extends Rig {
  private static final String ADA = "Authorization: Bearer ada";
  private static final String INITIALIZE =
      "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'2025-11-25'}}";

  enum Host {
    JETTY,
    JETTY_SERVLET,
    TOMCAT
  }

  private final CountDownLatch authenticated = new CountDownLatch(1);
  private final CountDownLatch running = new CountDownLatch(1);

  @Tool
  String echo(Caller caller, String text) {
    return caller + " " + text;
  }

  @Tool
  String slow() throws InterruptedException {
    running.countDown();
    // Long enough for the server to look several times whether the client is still there.
    Thread.sleep(400);
    return "slow";
  }

  private Caller authenticate(String authorization) {
    if (!"Bearer ada".equals(authorization)) {
      throw AccessException.unauthenticated("Who are you?");
    }
    authenticated.countDown();
    return Caller.named("ada");
  }

  private URI serve(Host host) {
    McpEndpoint endpoint =
        closing(McpEndpoint.of(server(this).authenticate(this::authenticate).build()));
    return switch (host) {
      case JETTY -> Hosts.jetty(endpoint);
      case JETTY_SERVLET -> Hosts.jettyServlet(endpoint);
      case TOMCAT -> Hosts.tomcat(endpoint);
    };
  }

  private RawHttp begin(URI uri, String... headers) {
    List<String> all = new ArrayList<>(List.of(headers));
    all.add(RawHttp.JSON);
    return closing(new RawHttp(uri)).send(RawHttp.head("POST", uri, all.toArray(String[]::new)));
  }

  @ParameterizedTest
  @EnumSource
  void everyValidCallIsAnswered(Host host) {
    HttpTransport ada = HttpTransport.to(serve(host)).header("Authorization", "Bearer ada");
    for (Revision revision : List.of(Revision.V2025_11_25, Revision.V2026_07_28)) {
      McpClient client = closing(client(ada).revision(revision).connect());
      for (int i = 0; i < 30; i++) {
        String text = "x".repeat(i * 3000);
        assertThat(client.callTool("echo", Map.of("text", text)).text()).isEqualTo("ada " + text);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBodyThatComesAfterItsCallerIsKnownIsRead(Host host) throws Exception {
    RawHttp post = begin(serve(host), ADA, "Content-Length: " + INITIALIZE.length());
    await(authenticated);

    assertThat(post.send(INITIALIZE.replace('\'', '"')).json()).containsKey("result");
  }

  @ParameterizedTest
  @EnumSource
  void onlyABodyThatWillBeReadIsAskedFor(Host host) {
    URI uri = serve(host);
    String expect = "Expect: 100-continue";

    RawHttp oversized = begin(uri, ADA, expect, "Content-Length: 40000000");
    assertThat(oversized.status()).isEqualTo(413);
    assertThat(oversized.error().string("message")).contains("maxMessageBytes");
    assertThat(begin(uri, expect, "Content-Length: 10").status()).isEqualTo(401);

    RawHttp fitting = begin(uri, ADA, expect, "Content-Length: " + INITIALIZE.length());
    assertThat(fitting.status()).isEqualTo(100);
    assertThat(fitting.next().send(INITIALIZE.replace('\'', '"')).json()).containsKey("result");
  }

  @ParameterizedTest
  @EnumSource
  void malformedChunksAreTheClientsFault(Host host) {
    URI uri = serve(host);
    String chunked = "Transfer-Encoding: chunked";
    for (String body : List.of("zz\r\n{}\r\n0\r\n\r\n", "2\r\n{}xx\r\n", "1\r\n{\r\n-1\r\n")) {
      RawHttp atOnce =
          closing(new RawHttp(uri))
              .send(RawHttp.head("POST", uri, ADA, RawHttp.JSON, chunked) + body);
      RawHttp later = begin(uri, ADA, chunked, "Expect: 100-continue");
      assertThat(later.status()).isEqualTo(100);

      for (RawHttp post : List.of(atOnce, later.next().send(body))) {
        assertThat(post.status()).as(body).isEqualTo(400);
        // Tomcat answers with its own error page.
        if (host != Host.TOMCAT) {
          assertThat(post.error().string("message"))
              .startsWith("The request's body cannot be read");
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void requestsPipelinedBehindARunningCallAreAnswered(Host host) throws Exception {
    URI uri = serve(host);
    RawHttp socket = closing(new RawHttp("POST", uri, INITIALIZE, ADA, RawHttp.JSON));
    String[] headers = {ADA, RawHttp.JSON, "Mcp-Session-Id: " + socket.header("Mcp-Session-Id")};
    socket.json();
    String slow = "{'jsonrpc':'2.0','id':%d,'method':'tools/call','params':{'name':'slow'}}";

    socket.send(
        RawHttp.request("POST", uri, slow.formatted(2), headers)
            + RawHttp.request("POST", uri, slow.formatted(3), headers));
    await(running);
    socket.send(RawHttp.request("POST", uri, "{'jsonrpc':'2.0','id':4,'method':'ping'}", headers));

    for (int id = 2; id <= 4; id++) {
      assertThat(socket.next().json().toString()).contains("\"id\":" + id, "result");
    }
  }
}
