package dev.chela.benchmarks.contestant;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.server.McpServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.transport.HttpServletStreamableServerTransportProvider;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ServerCapabilities;
import io.modelcontextprotocol.spec.McpSchema.Tool;

/**
 * The official SDK's server of 2025-11-25: its asynchronous API, or with {@code -Dsync=true} the
 * blocking one that its guide shows first.
 */
public final class SessionServer {
  private static final ServerCapabilities TOOLS = ServerCapabilities.builder().tools(false).build();

  private SessionServer() {}

  public static void main(String[] args) throws Exception {
    boolean sync = Boolean.getBoolean("sync");
    if (args[0].equals("http")) {
      var transport =
          HttpServletStreamableServerTransportProvider.builder()
              .jsonMapper(McpJsonDefaults.getMapper())
              .mcpEndpoint("/mcp")
              .build();
      if (sync) {
        start(McpServer.sync(transport));
      } else {
        start(McpServer.async(transport));
      }
      Servlets.serve(transport, args[1]);
    } else if (sync) {
      start(McpServer.sync(new StdioServerTransportProvider(McpJsonDefaults.getMapper())));
    } else {
      start(McpServer.async(new StdioServerTransportProvider(McpJsonDefaults.getMapper())));
    }
  }

  private static void start(McpServer.SyncSpecification<?> server) {
    var tools =
        SdkTool.all().stream()
            .map(
                tool ->
                    new SyncToolSpecification(
                        define(tool),
                        (exchange, call) -> result(tool.body().apply(call.arguments()))))
            .toList();
    server
        .serverInfo("java-sdk", "1")
        .capabilities(TOOLS)
        .validateToolInputs(true)
        .tools(tools)
        .build();
  }

  private static void start(McpServer.AsyncSpecification<?> server) {
    var tools =
        SdkTool.all().stream()
            .map(
                tool ->
                    new AsyncToolSpecification(
                        define(tool),
                        (exchange, call) ->
                            tool.runAsync(call.arguments()).map(SessionServer::result)))
            .toList();
    server
        .serverInfo("java-sdk", "1")
        .capabilities(TOOLS)
        .validateToolInputs(true)
        .tools(tools)
        .build();
  }

  private static Tool define(SdkTool tool) {
    return Tool.builder(tool.name(), tool.input())
        .description(tool.description())
        .outputSchema(tool.output())
        .build();
  }

  private static CallToolResult result(Object value) {
    return value instanceof String text
        ? CallToolResult.builder().addTextContent(text).build()
        : CallToolResult.builder().structuredContent(value).build();
  }
}
