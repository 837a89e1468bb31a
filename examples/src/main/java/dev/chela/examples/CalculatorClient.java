package dev.chela.examples;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.stdio.StdioTransport;
import java.util.Map;

/** A client that starts a server as a child process, lists its tools and calls one. */
public final class CalculatorClient {
  private CalculatorClient() {}

  /** Takes the command that starts the {@link Calculator} server. */
  public static void main(String[] args) {
    if (args.length == 0) {
      System.err.println(
          "Give the command that starts the server, such as: ./chela run Calculator.java");
      System.exit(2);
    }
    try (McpClient client = McpClient.connect(StdioTransport.command(args))) {
      for (ToolDefinition tool : client.listTools()) {
        System.out.println(tool.name() + ": " + tool.description());
      }
      System.out.println("2 + 3 = " + client.callTool("add", Map.of("a", 2, "b", 3)).text());
    }
  }
}
