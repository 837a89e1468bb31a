package dev.chela.benchmarks.contestant;

import dev.chela.benchmarks.load.ClientLoad;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.util.List;
import java.util.Map;

/** The official SDK's client of 2025-11-25. Its arguments are a URL or a command. */
public final class SessionClient {
  private SessionClient() {}

  public static void main(String[] args) throws Exception {
    McpClientTransport transport =
        args[0].startsWith("http://")
            ? HttpClientStreamableHttpTransport.builder(args[0]).build()
            : new StdioClientTransport(
                ServerParameters.builder(args[0])
                    .args(List.of(args).subList(1, args.length))
                    .build(),
                McpJsonDefaults.getMapper());
    try (var client = McpClient.sync(transport).build()) {
      client.initialize();
      ClientLoad.obey(
          a ->
              ((TextContent)
                      client
                          .callTool(
                              CallToolRequest.builder("add")
                                  .arguments(Map.of("a", a, "b", 7))
                                  .build())
                          .content()
                          .get(0))
                  .text());
    }
  }
}
