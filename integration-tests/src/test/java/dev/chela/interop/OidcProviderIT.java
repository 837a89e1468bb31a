package dev.chela.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.chela.examples.OpenClawHost;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.oauth.OAuthClient;
import dev.chela.mcp.oauth.ResourceServer;
import dev.chela.mcp.oauth.SignInRequiredException;
import dev.chela.mcp.oauth.TokenStore;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.Checkout;
import dev.chela.testing.Cluster;
import dev.chela.testing.Listening;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.net.CookieManager;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our client, and the real OpenClaw, sign in to our server at the npm package oidc-provider. */
class OidcProviderIT {
  @TempDir Path home;

  private final AtomicInteger pagesShown = new AtomicInteger();
  @AutoClose private Listening provider;
  @AutoClose private McpHttpServer server;
  private URI uri;

  static class Notes {
    @Tool(description = "Says who is calling.")
    String who(Caller caller) {
      return caller.name() + " " + new TreeSet<>(caller.scopes());
    }

    @Tool(description = "Saves.", scopes = "write")
    String save() {
      return "saved";
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jwt", "opaque"})
  void signsInRefreshesStepsUpAndSignsOut(String format) throws Exception {
    serve(format, 3, false);
    OAuthClient.Builder stored =
        OAuthClient.builder(uri).store(TokenStore.inFolder(home.resolve("tokens")));
    OAuthClient silent = stored.build();
    OAuthClient oauth = stored.onSignIn(this::browse).build();

    try (McpClient client = McpClient.connect(oauth.transport())) {
      assertThat(client.callTool("who", Map.of()).text()).isEqualTo("alice [read]");
      provider.await("granted authorization_code");

      // The provider's clock is not ours to move.
      Thread.sleep(3100);
      assertThat(client.callTool("who", Map.of()).text()).isEqualTo("alice [read]");
      provider.await("granted refresh_token");
      assertThat(pagesShown).hasValue(1);

      assertThat(client.callTool("save", Map.of()).text()).isEqualTo("saved");
      assertThat(client.callTool("who", Map.of()).text()).isEqualTo("alice [read, write]");
      assertThat(pagesShown).hasValue(2);
      // The wider grant has a new registration, so the first one's tokens are withdrawn.
      provider.await("revoked");
    }

    assertThat(oauth.signOut()).isTrue();
    provider.await("revoked");
    assertThatThrownBy(() -> McpClient.connect(silent.transport()))
        .isInstanceOf(SignInRequiredException.class);
  }

  @Test
  void openClawSignsInAndSeesTheToolsOfItsScopes() throws Exception {
    // OpenClaw reaches a private address only at the MCP server's own origin.
    serve("jwt", 600, true);
    Program openclaw = OpenClawIT.openClaw(home).with("mcp");
    openclaw
        .with(
            "add",
            "notes",
            "--url",
            uri.toString(),
            "--transport",
            "streamable-http",
            "--auth",
            "oauth")
        .with(
            "--oauth-scope",
            "read",
            "--oauth-redirect-url",
            "http://127.0.0.1:" + Cluster.freePort() + "/back")
        .succeed();

    try (Listening login =
        Listening.start(openclaw.with("login", "notes"), "(http://\\S+/auth\\?\\S+)")) {
      browse(login.url());
      login.await("credentials saved");
      assertThat(login.process().waitFor()).isZero();
    }

    JsonObject probe = JsonObject.parse(openclaw.with("probe", "notes", "--json").succeed());
    assertThat(probe.strings("tools")).containsExactly("notes__who");
  }

  @Test
  void aSignInOnTheCommandLineReachesOpenClawThroughTheProxy() throws Exception {
    serve("jwt", 600, false);
    Program openclaw = OpenClawIT.openClaw(home).with("mcp");
    Program chela =
        new Program(List.of(Checkout.ROOT.resolve("chela").toString()), home, System.getenv())
            .env("OPENCLAW_STATE_DIR", home.resolve(".openclaw").toString());
    chela.with("mcp", "add", "notes", "--url", uri.toString(), "--auth", "oauth").succeed();
    assertThat(chela.with("call", "notes", "who").run().stderr())
        .contains("Run chela mcp login notes");

    try (Listening login =
        Listening.start(chela.with("mcp", "login", "notes"), "(http://\\S+/auth\\?\\S+)")) {
      browse(login.url());
      login.await("not OpenClaw's agents");
    }
    assertThat(chela.with("call", "notes", "who").succeed()).isEqualTo("alice [read]\n");
    assertThat(chela.with("mcp", "doctor").succeed()).contains("chela mcp wrap notes");
    chela.with("mcp", "wrap", "notes").succeed();

    assertThat(JsonObject.parse(openclaw.with("probe", "--json").succeed()).strings("tools"))
        .containsExactly("notes__who");
    Program host = Program.isolated(home, Checkout.java(OpenClawHost.class));
    assertThat(host.with("notes__who").succeed()).isEqualTo("alice [read]\n");
    chela.with("mcp", "unset", "notes").succeed();
    provider.await("revoked");
  }

  @Test
  void aRegisteredClientSignsInByAPastedAddressAndEndsTheEarlierSignIn() throws Exception {
    serve("jwt", 600, false);
    Program chela =
        new Program(List.of(Checkout.ROOT.resolve("chela").toString()), home, System.getenv())
            .env("OPENCLAW_STATE_DIR", home.resolve(".openclaw").toString());
    chela.with("mcp", "add", "notes", "--url", uri.toString(), "--auth", "oauth").succeed();
    try (Listening login =
        Listening.start(chela.with("mcp", "login", "notes"), "(http://\\S+/auth\\?\\S+)")) {
      browse(login.url());
      login.await("credentials saved");
    }
    // Whatever holds the port stands for a browser on another machine.
    CompletableFuture<URI> endedAt = new CompletableFuture<>();
    HttpServer elsewhere =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    elsewhere.createContext(
        "/",
        exchange -> {
          endedAt.complete(exchange.getRequestURI());
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    elsewhere.start();
    try {
      String origin = "http://127.0.0.1:" + elsewhere.getAddress().getPort();
      Files.writeString(home.resolve("secret"), "\uFEFFdesk-secret\r\n");
      chela.with("mcp", "configure", "notes", "--oauth-redirect-url", origin + "/back").succeed();
      String shown =
          chela
              .with(
                  "mcp", "login", "notes", "--client-id", "desk", "--client-secret-file", "secret")
              .succeed();
      provider.await("revoked");
      browse(
          URI.create(
              shown.lines().filter(line -> line.startsWith("http")).findFirst().orElseThrow()));
      assertThat(chela.with("mcp", "login", "notes", "--code", origin + endedAt.join()).succeed())
          .contains("credentials saved");
    } finally {
      elsewhere.stop(0);
    }
    assertThat(chela.with("call", "notes", "who").succeed()).isEqualTo("alice [read]\n");
    assertThat(home.resolve(".openclaw/openclaw.json")).content().doesNotContain("desk-secret");
  }

  private void serve(String format, int tokenSeconds, boolean oneOrigin) throws IOException {
    int port = Cluster.freePort();
    provider =
        Listening.start(
            Programs.script("provider.cjs", home).with(format, "" + tokenSeconds, "" + port));
    uri = URI.create((oneOrigin ? provider.url() : "http://127.0.0.1:" + port) + "/mcp");
    ResourceServer.Builder protection =
        ResourceServer.builder(provider.url(), uri).requireScopes("read");
    if (format.equals("opaque")) {
      protection.introspect("notes", "secret");
    }
    McpServer notes =
        McpServer.builder("notes", "1").add(new Notes()).authenticate(protection.build()).build();
    server = McpHttpServer.builder().port(port).serve("/mcp", notes).start();
  }

  private void browse(URI page) {
    pagesShown.incrementAndGet();
    HttpResponse<String> last =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build()
            .sendAsync(HttpRequest.newBuilder(page).build(), HttpResponse.BodyHandlers.ofString())
            .join();
    assertThat(last.statusCode()).as(last.body()).isEqualTo(200);
  }
}
