package dev.chela.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.oauth.ResourceServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.server.McpServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Measures what checking a known token costs in HTTP throughput. An open server and a protected one
 * take turns. The open one is called with and without the token, as reading it has a cost too.
 */
public final class TokenCost {
  private static final int CONNECTIONS = 32;
  private static final int WARM_UP_ROUNDS = 15;
  private static final int ROUNDS = 31;
  private static final long ROUND_NANOS = 250_000_000;
  private static final URI AUDIENCE = URI.create("https://bench.example.com/mcp");
  private static final String BODY =
      """
      {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"add","arguments":{"a":2,"b":3},\
      "_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",\
      "io.modelcontextprotocol/clientCapabilities":{}}}}""";

  private record Round(double callsPerSecond, double serverMicros) {}

  private TokenCost() {}

  /** Prints the median calls a second of each, and the server's CPU time a call. */
  public static void main(String[] args) throws IOException, JOSEException {
    RSAKey key = new RSAKeyGenerator(2048).keyID("1").generate();
    HttpServer provider =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    String issuer = "http://127.0.0.1:" + provider.getAddress().getPort();
    // One document is both the metadata and the key set.
    byte[] document =
        JsonObject.parse(new JWKSet(key.toPublicJWK()).toString())
            .with("issuer", issuer)
            .with("jwks_uri", issuer + "/keys")
            .toString()
            .getBytes(UTF_8);
    provider.createContext(
        "/",
        exchange -> {
          exchange.getResponseHeaders().set("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, document.length);
          exchange.getResponseBody().write(document);
          exchange.close();
        });
    provider.start();
    String header = "Authorization: Bearer " + token(key, issuer) + "\r\n";
    try (McpHttpServer open = serve(McpServer.builder("open", "1"));
        McpHttpServer guarded =
            serve(
                McpServer.builder("guarded", "1")
                    .authenticate(ResourceServer.builder(URI.create(issuer), AUDIENCE).build()))) {
      List<List<Round>> rounds = new ArrayList<>();
      for (int i = 0; i < WARM_UP_ROUNDS + ROUNDS; i++) {
        rounds.add(List.of(measure(open, ""), measure(open, header), measure(guarded, header)));
      }
      rounds.subList(0, WARM_UP_ROUNDS).clear();
      print("no token", rounds, 0);
      print("token ignored", rounds, 1);
      print("token checked", rounds, 2);
    } finally {
      provider.stop(0);
    }
  }

  private static McpHttpServer serve(McpServer.Builder server) {
    return McpHttpServer.builder().serve("/mcp", server.add(new BenchServer()).build()).start();
  }

  private static String token(RSAKey key, String issuer) throws JOSEException {
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(),
            new JWTClaimsSet.Builder()
                .issuer(issuer)
                .audience(AUDIENCE.toString())
                .subject("user")
                .claim("scope", "read write")
                .claim("exp", Instant.now().getEpochSecond() + 3600)
                .build());
    jwt.sign(new RSASSASigner(key));
    return jwt.serialize();
  }

  /** Keeps one request in flight on each connection, and checks every reply. */
  private static Round measure(McpHttpServer server, String header) throws IOException {
    byte[] request =
        ("POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
                + "MCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: add\r\n"
                + header
                + "Content-Length: "
                + BODY.length()
                + "\r\n\r\n"
                + BODY)
            .getBytes(UTF_8);
    List<Socket> sockets = new ArrayList<>();
    for (int i = 0; i < CONNECTIONS; i++) {
      Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.uri("/mcp").getPort());
      socket.getOutputStream().write(request);
      sockets.add(socket);
    }
    byte[] buffer = new byte[4096];
    long calls = 0;
    long cpu = serverNanos();
    long start = System.nanoTime();
    for (boolean last = false; !last; calls += CONNECTIONS) {
      last = System.nanoTime() - start > ROUND_NANOS;
      for (Socket socket : sockets) {
        // A reply this small is written, and so read, in one piece.
        String reply = new String(buffer, 0, socket.getInputStream().read(buffer), UTF_8);
        if (!reply.contains("\"text\":\"5\"")) {
          throw new IllegalStateException("A wrong reply: " + reply);
        } else if (last) {
          socket.close();
        } else {
          socket.getOutputStream().write(request);
        }
      }
    }
    return new Round(
        calls * 1e9 / (System.nanoTime() - start), (serverNanos() - cpu) / 1e3 / calls);
  }

  private static long serverNanos() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.getAllThreadIds()).map(threads::getThreadCpuTime).sum()
        - threads.getCurrentThreadCpuTime();
  }

  private static void print(String name, List<List<Round>> rounds, int contestant) {
    List<Round> own = rounds.stream().map(round -> round.get(contestant)).toList();
    System.out.printf(
        "%-14s %,8.0f/s %5.1f us%n",
        name, median(own, Round::callsPerSecond), median(own, Round::serverMicros));
  }

  private static double median(List<Round> rounds, ToDoubleFunction<Round> figure) {
    return rounds.stream().mapToDouble(figure).sorted().toArray()[rounds.size() / 2];
  }
}
