package dev.chela.benchmarks.contestant;

import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.modern.McpSchema.CacheScope;
import io.modelcontextprotocol.modern.McpSchema.CallToolOutcome;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.Implementation;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.McpSchema.Tool;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.feature.McpAsyncTool;
import io.modelcontextprotocol.modern.server.feature.McpAsyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import io.modelcontextprotocol.modern.server.transport.StdioMcpTransport;
import java.util.LinkedHashMap;
import java.util.Map;
import reactor.core.publisher.Mono;

/** The official SDK's separate server of 2026-07-28, with its asynchronous API. */
public final class StatelessServer implements McpAsyncToolRepository {
  private final Map<String, McpAsyncTool> tools = new LinkedHashMap<>();
  private final ToolsPage page;

  private StatelessServer() {
    for (SdkTool tool : SdkTool.all()) {
      Tool definition =
          Tool.builder(tool.name(), tool.input())
              .description(tool.description())
              .outputSchema(tool.output())
              .build();
      tools.put(
          tool.name(),
          McpAsyncTool.of(
              definition,
              (context, call) -> tool.runAsync(call.arguments()).map(StatelessServer::result)));
    }
    page = ToolsPage.of(tools.values().stream().map(McpAsyncTool::definition).toList());
  }

  public static void main(String[] args) throws Exception {
    var json = McpJsonDefaults.getMapper();
    McpServer server =
        McpServer.builder()
            .serverInfo(Implementation.builder("java-sdk", "1").build())
            .jsonMapper(json)
            .feature(
                ToolsFeature.ofAsync(
                    new StatelessServer(),
                    json,
                    McpJsonDefaults.getSchemaValidator(),
                    0,
                    CacheScope.PRIVATE))
            .build();
    if (args[0].equals("http")) {
      Servlets.serve(
          HttpServletMcpTransport.builder(server).jsonMapper(json).endpoint("/mcp").build(),
          args[1]);
    } else {
      new StdioMcpTransport(server, json).start().block();
    }
  }

  @Override
  public Mono<ToolsPage> list(McpRequestContext context, String cursor) {
    return Mono.just(page);
  }

  @Override
  public Mono<McpAsyncTool> find(McpRequestContext context, String name) {
    return Mono.justOrEmpty(tools.get(name));
  }

  private static McpAsyncResponse<CallToolOutcome> result(Object value) {
    return McpAsyncResponse.result(
        value instanceof String text
            ? CallToolResult.builder().addContent(TextContent.builder(text).build()).build()
            : CallToolResult.builder().structuredContent(value).build());
  }
}
