package dev.chela.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpHandler;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Tool;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.Principal;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.eclipse.jetty.http.pathmap.PathSpec;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.server.handler.PathMappingsHandler;
import org.eclipse.jetty.util.Callback;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The handler in a user's Jetty, beside that user's other handlers. */
class OwnJettyIT {
  private final Server jetty = new Server();
  private final ServerConnector connector = new ServerConnector(jetty);
  private final CountDownLatch working = new CountDownLatch(1);
  private final CountDownLatch released = new CountDownLatch(1);
  private McpHandler mcp;

  @Tool
  String whoami(RequestContext request) {
    return request.caller().toString();
  }

  @Tool
  String work() throws InterruptedException {
    working.countDown();
    released.await();
    return "finished";
  }

  @BeforeEach
  void start() throws Exception {
    mcp = new McpHandler(McpEndpoint.of(McpServer.builder("own", "1").add(this).build()));
    PathMappingsHandler paths = new PathMappingsHandler();
    paths.addMapping(PathSpec.from("/mcp"), new SignIn(mcp));
    paths.addMapping(PathSpec.from("/"), new HomePage());
    connector.setHost("127.0.0.1");
    jetty.addConnector(connector);
    jetty.setHandler(new GracefulHandler(paths));
    // Stopping throws if it has to wait so long.
    jetty.setStopTimeout(30_000);
    jetty.start();
  }

  @AfterEach
  void stop() throws Exception {
    released.countDown();
    jetty.stop();
  }

  @Test
  void otherHandlersKeepTheirPathsAndJettysUserIsTheCaller() throws Exception {
    try (McpClient ada = McpClient.connect(HttpTransport.to(uri("/mcp")).header("X-User", "ada"));
        McpClient nobody = McpClient.connect(uri("/mcp"))) {
      assertThat(ada.callTool("whoami", Map.of()).text()).isEqualTo("ada");
      assertThat(nobody.callTool("whoami", Map.of()).text()).isEqualTo("anonymous");
      assertThat(uri("/about").toURL().openStream())
          .asString(StandardCharsets.UTF_8)
          .isEqualTo("home");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_11_25", "V2026_07_28"})
  void stoppingEndsSubscriptionsAndLetsCallsFinish(Revision revision) throws Exception {
    try (McpClient client = McpClient.builder(uri("/mcp")).revision(revision).connect()) {
      client.onToolsChanged(() -> {});
      CompletableFuture<ToolResult> call =
          CompletableFuture.supplyAsync(() -> client.callTool("work", Map.of()));
      working.await();

      FutureTask<Void> stopping =
          new FutureTask<>(
              () -> {
                jetty.stop();
                return null;
              });
      new Thread(stopping).start();
      while (!mcp.isShutdown()) {
        Thread.sleep(5);
      }
      released.countDown();

      assertThat(call.get().text()).isEqualTo("finished");
      stopping.get();
    }
  }

  private URI uri(String path) {
    return URI.create("http://127.0.0.1:" + connector.getLocalPort() + path);
  }

  /** Does what Jetty's security handler does once it has checked a password. */
  private static final class SignIn extends Handler.Wrapper {
    SignIn(Handler next) {
      super(next);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
      String user = request.getHeaders().get("X-User");
      if (user != null) {
        Request.setAuthenticationState(
            request,
            new Request.AuthenticationState() {
              @Override
              public Principal getUserPrincipal() {
                return () -> user;
              }
            });
      }
      return super.handle(request, response, callback);
    }
  }

  private static final class HomePage extends Handler.Abstract {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
      Content.Sink.write(response, true, "home", callback);
      return true;
    }
  }
}
