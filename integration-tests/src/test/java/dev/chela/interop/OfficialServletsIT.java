package dev.chela.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.HttpServletSseServerTransportProvider;
import io.modelcontextprotocol.server.transport.HttpServletStreamableServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ProgressNotification;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import jakarta.servlet.Servlet;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Our client, given only a URL, calls each of the official Java SDK's servlets on Tomcat. */
class OfficialServletsIT {
  private static final String TEXT = "Zoë 🦀\n";
  private static final Map<String, Object> SCHEMA =
      Map.of("type", "object", "properties", Map.of("text", Map.of("type", "string")));

  private final Tomcat tomcat = new Tomcat();

  @AfterEach
  void stop() throws LifecycleException {
    tomcat.stop();
    tomcat.destroy();
  }

  @Test
  void streamableHttpWithASession() throws LifecycleException {
    var servlet = HttpServletStreamableServerTransportProvider.builder().build();
    addEcho(McpServer.sync(servlet));
    assertThat(echo(serve(servlet, "/mcp"), Revision.V2025_11_25)).containsExactly(1.0);
  }

  @Test
  @SuppressWarnings("deprecation") // The SDK has deprecated SSE, which its users still serve.
  void sse() throws LifecycleException {
    var servlet =
        HttpServletSseServerTransportProvider.builder().messageEndpoint("/message").build();
    addEcho(McpServer.sync(servlet));
    assertThat(echo(serve(servlet, "/sse"), Revision.V2024_11_05)).containsExactly(1.0);
  }

  @Test
  void stateless() throws LifecycleException {
    McpSyncTool echo =
        McpSyncTool.of(
            McpSchema.Tool.builder("echo", SCHEMA).build(),
            (context, call) ->
                McpSyncResponse.result(
                    McpSchema.CallToolResult.builder()
                        .addContent(
                            McpSchema.TextContent.builder((String) call.arguments().get("text"))
                                .build())
                        .build()));
    McpSyncToolRepository tools =
        new McpSyncToolRepository() {
          @Override
          public ToolsPage list(McpRequestContext context, String cursor) {
            return ToolsPage.of(List.of(echo.definition()));
          }

          @Override
          public McpSyncTool find(McpRequestContext context, String name) {
            return echo;
          }
        };
    var server =
        io.modelcontextprotocol.modern.server.McpServer.builder()
            .serverInfo(McpSchema.Implementation.builder("official", "1").build())
            .feature(ToolsFeature.ofSync(tools))
            .build();
    assertThat(
            echo(
                serve(HttpServletMcpTransport.builder(server).build(), "/mcp"),
                Revision.V2026_07_28))
        .isEmpty();
  }

  private static void addEcho(McpServer.SyncSpecification<?> server) {
    server
        .serverInfo("official", "1")
        .toolCall(
            Tool.builder("echo", SCHEMA).build(),
            (exchange, call) -> {
              exchange.progressNotification(
                  new ProgressNotification(call.progressToken(), 1.0, 1.0, "echoing", null));
              return CallToolResult.builder()
                  .addTextContent((String) call.arguments().get("text"))
                  .build();
            })
        .build();
  }

  /** Lists and calls the tool, and returns the progress that it reported. */
  private static List<Double> echo(URI url, Revision expected) {
    List<Double> steps = new ArrayList<>();
    try (McpClient client = McpClient.connect(url)) {
      assertThat(client.server().revision()).isEqualTo(expected);
      assertThat(client.listTools()).extracting(ToolDefinition::name).containsExactly("echo");
      CallOptions options = new CallOptions().onProgress(update -> steps.add(update.done()));
      assertThat(client.callTool("echo", Map.of("text", TEXT), options).text()).isEqualTo(TEXT);
    }
    return steps;
  }

  private URI serve(Servlet servlet, String path) throws LifecycleException {
    tomcat.setBaseDir(Path.of("target", "tomcat").toAbsolutePath().toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "mcp", servlet).setAsyncSupported(true);
    context.addServletMapping("/*", "mcp");
    tomcat.start();
    return URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + path);
  }
}
