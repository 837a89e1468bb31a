package dev.chela.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.ScriptedHttp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The client over TLS, directly and through a proxy's tunnel. */
class HttpsClientTest {
  private static SSLContext withKey;
  private static SSLContext trustOnly;

  @Tool(description = "Says what the proxy's password is, if the server can see it.")
  String seen(RequestContext context) {
    return String.valueOf(context.headers().get("Proxy-Authorization"));
  }

  @BeforeAll
  static void makeKeys(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("keys.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-storepass",
                "changeit",
                "-keystore",
                file.toString())
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), "changeit".toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, "changeit".toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    withKey = SSLContext.getInstance("TLS");
    withKey.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    trustOnly = SSLContext.getInstance("TLS");
    trustOnly.init(null, trust.getTrustManagers(), null);
  }

  private McpHttpServer start() {
    return McpHttpServer.builder()
        .port(0)
        .tls(withKey)
        .requireClientCertificates()
        .serve("/mcp", McpServer.builder("s", "1").add(this).listTtl(Duration.ofMinutes(1)).build())
        .start();
  }

  private static String call(HttpTransport transport) {
    try (McpClient client = McpClient.connect(transport)) {
      return client.callTool("seen", Map.of()).text();
    }
  }

  @Test
  void bothEndsAreChecked() {
    try (McpHttpServer server = start()) {
      HttpTransport transport = HttpTransport.to(server.uri("/mcp"));
      try (McpClient client = McpClient.connect(transport.tls(withKey))) {
        assertThat(client.listTools()).hasSize(1);
      }
      assertThatThrownBy(() -> call(transport))
          .hasMessageContaining("its certificate is not trusted");
      assertThatThrownBy(() -> call(transport.tls(trustOnly)))
          .hasMessageStartingWith("No response from https://");
      URI otherName = URI.create("https://localhost:" + server.uri("/mcp").getPort() + "/mcp");
      assertThatThrownBy(() -> call(HttpTransport.to(otherName).tls(withKey)))
          .hasMessageContainingAll("its certificate was refused", "matching localhost");
    }
  }

  @Test
  void onlyTheProxySeesItsPassword() throws IOException {
    try (McpHttpServer server = start();
        ScriptedHttp proxy = new ScriptedHttp()) {
      proxy.on(
          "CONNECT",
          asked -> {
            if (!"Basic bWU6cHc=".equals(asked.headers.get("Proxy-Authorization"))) {
              asked.reply(407, "", "Proxy-Authenticate: Basic realm=\"proxy\"");
              return;
            }
            try (Socket onward =
                new Socket(InetAddress.getLoopbackAddress(), server.uri("/mcp").getPort())) {
              asked.write("HTTP/1.1 200 OK\r\n\r\n");
              var unused =
                  proxy.threads.submit(
                      () -> onward.getInputStream().transferTo(asked.socket.getOutputStream()));
              asked.socket.getInputStream().transferTo(onward.getOutputStream());
            }
          });
      HttpTransport transport = HttpTransport.to(server.uri("/mcp")).tls(withKey);
      assertThat(call(transport.proxy(proxy.uri("me:pw@", "")))).doesNotContain("Basic");
      assertThatThrownBy(() -> call(transport.proxy(proxy.uri("me:wrong@", ""))))
          .hasMessageEndingWith(
              "through the proxy "
                  + proxy.uri("", "")
                  + ": HTTP 407 Proxy Authentication Required");
    }
  }

  @Test
  void aHostThatTheCertificateLacksIsServed() throws IOException {
    try (McpHttpServer server = start();
        Socket socket =
            withKey
                .getSocketFactory()
                .createSocket(server.uri("/").getHost(), server.uri("/").getPort())) {
      socket
          .getOutputStream()
          .write(
              "GET /health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
                  .getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("HTTP/1.1 200");
    }
  }
}
