package dev.chela.benchmarks.features;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.http.McpServlet;
import dev.chela.mcp.oauth.ResourceServer;
import dev.chela.mcp.otel.McpTelemetry;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.openclaw.runtime.McpRuntime;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;

/** Times one tool's call along each way that it can take. */
public final class RouteCost {
  private static final URI AUDIENCE = URI.create("https://bench.example.com/mcp");
  private static final List<String> SERVER = FeatureCost.command(Feature.TEXT);

  private RouteCost() {}

  /** Takes the {@code chela} command. {@code OPENCLAW_STATE_DIR} must name an empty folder. */
  public static void main(String[] args) throws Exception {
    System.out.println("| Route | 1,000 characters, µs | × 10 |\n|---|--:|--:|");
    // The client's own code is compiled before anything counts.
    http("", server(), UnaryOperator.identity());
    time("stdio", McpClient.builder(StdioTransport.command(SERVER)));
    http("HTTP", server(), UnaryOperator.identity());
    http("HTTP, in a session", server(), client -> client.revision(Revision.V2025_11_25));
    http(
        "HTTP, three interceptors",
        server()
            .intercept((call, next) -> next.proceed(call))
            .intercept((call, next) -> next.proceed(call))
            .intercept((call, next) -> next.proceed(call)),
        UnaryOperator.identity());
    try (OpenTelemetrySdk sdk = OpenTelemetrySdk.builder().build()) {
      http(
          "HTTP, spans at both ends, not exported",
          server().intercept(McpTelemetry.server(sdk)),
          client -> client.intercept(McpTelemetry.client(sdk)));
    }
    withToken();
    inTomcat();
    throughAdapter(args[0]);
  }

  private static void withToken() throws Exception {
    try (Issuer issuer = new Issuer();
        McpHttpServer http =
            serve(server().authenticate(ResourceServer.builder(issuer.url, AUDIENCE).build()))) {
      time(
          "HTTP, with an OAuth token",
          McpClient.builder(
              HttpTransport.to(http.uri("/mcp"))
                  .header("Authorization", "Bearer " + issuer.token(AUDIENCE))));
    }
  }

  private static void inTomcat() throws LifecycleException {
    Tomcat tomcat = new Tomcat();
    tomcat.setSilent(true);
    tomcat.setBaseDir(stateFolder().resolve("tomcat").toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    StandardContext context = (StandardContext) tomcat.addContext("", null);
    context.setClearReferencesThreadLocals(false);
    context.setClearReferencesRmiTargets(false);
    Tomcat.addServlet(context, "mcp", new McpServlet(McpEndpoint.of(server().build())))
        .setAsyncSupported(true);
    context.addServletMapping("/mcp", "mcp");
    tomcat.start();
    try {
      time(
          "HTTP, as a servlet in Tomcat",
          McpClient.builder(
              URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/mcp")));
    } finally {
      tomcat.stop();
    }
  }

  private static void throughAdapter(String chela) throws IOException, InterruptedException {
    JsonObject entry =
        JsonObject.of("command", SERVER.get(0), "args", SERVER.subList(1, SERVER.size()));
    Files.writeString(
        stateFolder().resolve("openclaw.json"),
        JsonObject.of("mcp", JsonObject.of("servers", JsonObject.of("saved", entry))).toString());
    try (McpRuntime runtime = McpRuntime.open()) {
      time(
          "`McpRuntime`, to stdio", arguments -> runtime.call("saved__echo", arguments.toString()));
    }
    time(
        "`chela proxy`, stdio to stdio",
        McpClient.builder(StdioTransport.command(List.of(chela, "proxy", "saved"))));
    new ProcessBuilder(
            Stream.concat(Stream.of(chela, "router", "add", "routed", "--"), SERVER.stream())
                .toList())
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start()
        .waitFor();
    try (McpClient router =
        McpClient.connect(StdioTransport.command(List.of(chela, "router", "serve")))) {
      time(
          "`mcp_call`, stdio to stdio",
          arguments ->
              router.callTool(
                  "mcp_call", Map.of("tool_name", "routed__echo", "arguments", arguments)));
    }
  }

  private static void http(
      String name, McpServer.Builder server, UnaryOperator<McpClient.Builder> client) {
    try (McpHttpServer http = serve(server)) {
      time(name, client.apply(McpClient.builder(http.uri("/mcp"))));
    }
  }

  private static void time(String name, McpClient.Builder builder) {
    try (McpClient client = builder.connect()) {
      time(name, arguments -> client.callTool("echo", arguments));
    }
  }

  private static void time(String name, Function<JsonObject, ToolResult> echo) {
    List<String> cells =
        Stream.of(1_000, 1_000, 1_000, 10_000)
            .map(
                size -> {
                  JsonObject arguments = JsonObject.of("text", "x".repeat(size));
                  return Timing.median(() -> echo.apply(arguments).text().length(), size);
                })
            .toList();
    if (!name.isEmpty()) {
      System.out.println("| " + name + " | " + String.join(" | ", cells.subList(2, 4)) + " |");
    }
  }

  private static McpServer.Builder server() {
    return FeatureServer.builder(Feature.TEXT.name());
  }

  private static McpHttpServer serve(McpServer.Builder server) {
    return McpHttpServer.builder().serve("/mcp", server.build()).start();
  }

  private static Path stateFolder() {
    return Path.of(System.getenv("OPENCLAW_STATE_DIR"));
  }
}
