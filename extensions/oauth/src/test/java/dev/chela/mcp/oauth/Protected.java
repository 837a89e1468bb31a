package dev.chela.mcp.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.CapturedLog;
import dev.chela.testing.rig.Rig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * A server behind a {@link Provider}. A test fails if a token turns up in the log or in an error.
 */
abstract class Protected extends Rig {
  final List<Object> shown = new CopyOnWriteArrayList<>();
  Provider provider;
  URI uri;
  private CapturedLog log;

  static class Notes {
    @Tool
    String who(Caller caller) {
      return caller + " " + new TreeSet<>(caller.scopes());
    }

    @Tool(scopes = "write")
    String save() {
      return "saved";
    }

    @Tool(task = TaskSupport.OPTIONAL, scopes = "write")
    String saveLater() {
      return "saved";
    }

    @Tool(task = TaskSupport.OPTIONAL)
    String later() {
      return "done";
    }

    @Resource(
        value = "notes://secret",
        scopes = {"read", "write"})
    String secret() {
      return "secret";
    }

    @Resource("notes://{name}")
    String note(String name) {
      return name;
    }

    @Prompt(scopes = "write")
    String draft() {
      return "draft";
    }
  }

  @BeforeEach
  void startProvider() throws IOException {
    log = closing(new CapturedLog());
    provider = closing(new Provider());
  }

  @AfterEach
  void noTokenWasShown() {
    String all = log.text() + shown;
    provider.secrets.forEach(secret -> assertThat(all).doesNotContain(secret));
  }

  /** Serves at a path that may be empty. */
  void serve(
      String path,
      UnaryOperator<ResourceServer.Builder> protection,
      UnaryOperator<McpEndpoint.Builder> transport)
      throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      uri = URI.create("http://127.0.0.1:" + free.getLocalPort() + path);
    }
    McpServer server =
        server(new Notes())
            .authenticate(protection.apply(ResourceServer.builder(provider.issuer(), uri)).build())
            .build();
    closing(
        McpHttpServer.builder()
            .port(uri.getPort())
            .serve(
                path.isEmpty() ? "/" : path, transport.apply(McpEndpoint.builder(server)).build())
            .start());
  }

  void serve() throws IOException {
    serve("/mcp", protection -> protection.requireScopes("read"), transport -> transport);
  }

  /** Returns the message of what a call throws. */
  String failure(Class<? extends Throwable> type, Runnable call) {
    Throwable thrown = catchThrowable(call::run);
    assertThat(thrown).isInstanceOf(type);
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      shown.add(cause);
    }
    return thrown.getMessage();
  }
}
