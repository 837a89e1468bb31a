package dev.chela.benchmarks.contestant;

import dev.chela.benchmarks.load.ClientLoad;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.stdio.StdioTransport;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** Chela's client. Its arguments are a revision, and a URL or a command. */
public final class BenchClient {
  private BenchClient() {}

  public static void main(String[] args) throws Exception {
    McpClient.Builder builder =
        args[1].startsWith("http://")
            ? McpClient.builder(URI.create(args[1]))
            : McpClient.builder(StdioTransport.command(List.of(args).subList(1, args.length)));
    if (args[0].equals(Revision.V2025_11_25.id())) {
      builder.revision(Revision.V2025_11_25);
    }
    try (McpClient client = builder.connect()) {
      ClientLoad.obey(a -> client.callTool("add", Map.of("a", a, "b", 7)).text());
    }
  }
}
