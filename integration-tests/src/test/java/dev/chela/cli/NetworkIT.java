package dev.chela.cli;

import static dev.chela.cli.Commands.command;
import static dev.chela.cli.Commands.start;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.Checkout;
import dev.chela.testing.Listening;
import dev.chela.testing.Program;
import dev.chela.testing.Program.Output;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher as a client of a URL, and as a network server. */
@Timeout(120)
class NetworkIT {
  private static final Path CHELA = Checkout.ROOT.resolve("chela");
  private static final Path CALCULATOR =
      Checkout.ROOT.resolve("examples/src/main/java/dev/chela/examples/Calculator.java");

  @TempDir static Path folder;

  private final CountDownLatch polled = new CountDownLatch(1);
  private final CountDownLatch cancelled = new CountDownLatch(1);

  @AutoClose
  private final McpHttpServer http =
      McpHttpServer.builder()
          .serve("/mcp", McpEndpoint.builder(remote()).allowHost("tools.invalid").build())
          .start();

  private final String url = http.uri("/mcp").toString();

  private McpServer remote() {
    return McpServer.builder("remote", "1")
        .add(this)
        .intercept(
            (call, next) -> {
              if (call.method().equals("tasks/get")) {
                polled.countDown();
              }
              return next.proceed(call);
            })
        .build();
  }

  @Tool
  String headers(String first, String second, RequestContext request) {
    return request.headers().get(first) + " | " + request.headers().get(second);
  }

  @Tool(task = TaskSupport.REQUIRED)
  String report(boolean endless) {
    try {
      new CountDownLatch(endless ? 1 : 0).await();
    } catch (InterruptedException e) {
      cancelled.countDown();
    }
    return "ready";
  }

  @BeforeAll
  static void writeServer() throws IOException {
    Files.writeString(
        folder.resolve("Slow.java"),
        """
        class Slow {
          /** Ends only after the JVM has begun to exit. */
          @dev.chela.mcp.server.Tool
          String outlast() throws InterruptedException {
            var exiting = new java.util.concurrent.CountDownLatch(1);
            Runtime.getRuntime().addShutdownHook(new Thread(exiting::countDown));
            System.out.println("working");
            exiting.await();
            Thread.sleep(300);
            return "finished";
          }
        }
        """);
    chela("--version").succeed();
  }

  @Test
  void headersAreSentInBothForms() {
    assertThat(
            chela("call", url, "headers", "first=authorization", "second=x-team")
                .with("--header", "Authorization: Bearer a=b", "--header", "X-Team=c: d")
                .run())
        .isEqualTo(new Output(0, "Bearer a=b | c: d\n", ""));
  }

  @Test
  void aHeaderThatARefusalQuotesIsMasked() throws IOException {
    HttpServer refuser =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    refuser.createContext(
        "/",
        exchange -> {
          byte[] body =
              ("Unknown " + exchange.getRequestHeaders().getFirst("X-Pin"))
                  .getBytes(StandardCharsets.UTF_8);
          exchange.getResponseHeaders().set("Content-Type", "text/plain");
          exchange.sendResponseHeaders(403, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    refuser.start();
    try {
      Output output =
          chela(
                  "inspect",
                  "http://127.0.0.1:" + refuser.getAddress().getPort(),
                  "-v",
                  "-H",
                  "X-Pin: open-sesame")
              .run();
      assertThat(output.exitCode()).isEqualTo(2);
      assertThat(output.stderr()).contains("403", "Unknown ***").doesNotContain("sesame");
    } finally {
      refuser.stop(0);
    }
  }

  /** A proxy gets the whole URL in the request line, which the server takes too. */
  @Test
  void theEnvironmentsProxyIsUsed() {
    assertThat(
            chela(
                    "call",
                    "http://tools.invalid/mcp",
                    "headers",
                    "first=host",
                    "second=proxy-authorization")
                .env("HTTP_PROXY", "http://me:pw@" + http.uri("/").getAuthority())
                .run())
        .isEqualTo(new Output(0, "tools.invalid | Basic bWU6cHc=\n", ""));
  }

  @Test
  void aTaskIsWaitedFor() {
    assertThat(chela("call", url, "report", "endless=false").run())
        .isEqualTo(new Output(0, "ready\n", ""));
  }

  @Test
  void stoppingTheCommandCancelsItsTask() throws Exception {
    Process call = start(chela("call", url, "report", "endless=true"));
    try {
      polled.await();
      call.toHandle().destroy();
      assertThat(cancelled.await(30, TimeUnit.SECONDS)).isTrue();
      assertThat(call.getErrorStream()).isEmpty();
    } finally {
      call.destroyForcibly();
    }
  }

  @ParameterizedTest
  @CsvSource({"streamable-http, /mcp", "sse, /sse"})
  void aFileWithMainIsServedCalledAndInspected(String transport, String path) {
    try (Listening server = serve(CALCULATOR, transport)) {
      assertThat(server.url()).hasHost("127.0.0.1").hasPath(path);
      assertThat(server.output()).containsExactly("Serving MCP at " + server.url());
      assertThat(chela("call", server.url(), "add", "a=2", "b=3").run())
          .isEqualTo(new Output(0, "5\n", ""));
      assertThat(chela("inspect", server.url()).succeed()).startsWith("calculator 1.0");
    }
  }

  @Test
  void theManualsCurlCommandCallsATool() throws IOException {
    String manual = Files.readString(Checkout.ROOT.resolve("docs/http.md"));
    String command = manual.substring(manual.indexOf("curl http")).split("```", -1)[0];
    try (Listening server = serve(CALCULATOR, "streamable-http")) {
      String script = command.replace("http://127.0.0.1:8080/mcp", "--noproxy '*' " + server.url());
      assertThat(command(folder, "sh", "-c", script).succeed()).contains("\"text\":\"5\"");
    }
  }

  @ParameterizedTest
  @CsvSource({"streamable-http", "sse"})
  void aFileWithoutMainFinishesItsCallsAfterSigterm(String transport) throws Exception {
    // With --classpath the program has a class loader of its own.
    try (Listening server = serve("Slow.java", transport, "--classpath", ".");
        McpClient client = McpClient.connect(server.url())) {
      CompletableFuture<ToolResult> call =
          CompletableFuture.supplyAsync(() -> client.callTool("outlast", Map.of()));
      server.await("working");
      server.process().toHandle().destroy();

      assertThat(call.get().text()).isEqualTo("finished");
      assertThat(server.process().waitFor()).isEqualTo(143);
      assertThat(server.output()).containsExactly("Serving MCP at " + server.url(), "working");
    }
  }

  @Test
  void namedHostsAndOriginsAreLetIn() throws IOException {
    try (Listening server =
        serve(
            CALCULATOR,
            "streamable-http",
            "--allow-host",
            "a.test",
            "--allow-host",
            "b.test",
            "--allow-origin",
            "https://app.test")) {
      assertThat(preflight(server.url(), "a.test", "https://app.test")).contains("204");
      assertThat(preflight(server.url(), "b.test", "https://app.test")).contains("204");
      assertThat(preflight(server.url(), "c.test", "https://app.test")).contains("403");
      assertThat(preflight(server.url(), "a.test", "https://other.test")).contains("403");
    }
  }

  @Test
  void aPortInUseIsNamed() {
    Output output =
        chela("run", CALCULATOR, "--transport", "sse", "--port", http.uri("/").getPort()).run();
    assertThat(output.exitCode()).isEqualTo(2);
    assertThat(output.stderr())
        .startsWith("Cannot listen on " + http.uri("/").getAuthority())
        .hasLineCount(1);
  }

  @Test
  void stdioLoadsNothingOfJetty() throws IOException {
    Path logs = Files.createDirectory(folder.resolve("loaded"));
    // The launcher's own -Xlog:disable would override JDK_JAVA_OPTIONS.
    chela("call", CALCULATOR, "add", "a=2", "b=3")
        .env("_JAVA_OPTIONS", "-Xlog:class+load:file=loaded/%p.log")
        .succeed();
    assertThat(logs.toFile().listFiles())
        .hasSize(2)
        .allSatisfy(
            log ->
                assertThat(log)
                    .content()
                    .contains("dev.chela.mcp.stdio")
                    .doesNotContain("org.eclipse.jetty", "org.slf4j"));
  }

  @Test
  void theClassPathHasHttpButNotTheCommandsOwnLibraries() {
    assertThat(chela("classpath").succeed())
        .contains("mcp-transport-http", "jetty-server", "jetty-client", "slf4j-api")
        .doesNotContain("picocli");
  }

  private static String preflight(URI server, String host, String origin) throws IOException {
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      String request =
          "OPTIONS /mcp HTTP/1.1\r\nHost: " + host + "\r\nOrigin: " + origin + "\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      return new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8);
    }
  }

  private static Listening serve(Object file, String transport, String... options) {
    return Listening.start(
        chela("run", file, "--transport", transport, "--port", "0").with(options));
  }

  private static Program chela(Object... words) {
    return command(folder, Stream.concat(Stream.of(CHELA), Stream.of(words)).toArray());
  }
}
