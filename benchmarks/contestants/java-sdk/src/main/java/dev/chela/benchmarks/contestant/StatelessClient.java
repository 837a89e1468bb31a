package dev.chela.benchmarks.contestant;

import dev.chela.benchmarks.load.ClientLoad;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.client.McpClient;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpClientTransport;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** The official SDK's client of 2026-07-28. Its arguments are a URL or a command. */
public final class StatelessClient {
  private StatelessClient() {}

  public static void main(String[] args) throws Exception {
    McpClientTransport transport =
        args[0].startsWith("http://")
            ? HttpClientMcpTransport.builder(URI.create(args[0])).build()
            : StdioMcpClientTransport.builder(
                    ServerParameters.builder(args[0])
                        .args(List.of(args).subList(1, args.length))
                        .build())
                .start();
    var client = McpClient.sync(transport).build();
    ClientLoad.obey(
        a ->
            ((TextContent)
                    client.tool("add").arguments(Map.of("a", a, "b", 7)).call().content().get(0))
                .text());
  }
}
