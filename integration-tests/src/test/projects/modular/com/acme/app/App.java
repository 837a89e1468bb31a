package com.acme.app;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.stdio.StdioTransport;
import java.net.URI;
import java.util.List;
import java.util.Map;

public class App {
  record Line(String sku, int quantity) {}

  public static class Receipt {
    public int total;
  }

  /** Price a line. */
  @Tool
  Receipt price(Line line) {
    Receipt receipt = new Receipt();
    receipt.total = line.quantity() * 3;
    return receipt;
  }

  public static void main(String[] args) {
    if (args[0].startsWith("--")) {
      String schema = "{\"type\": \"object\", \"required\": [\"text\"]}";
      McpServer.builder("app", "1")
          .add(new App())
          .tool(
              ToolDefinition.of("echo", "Echo.").withInputSchema(JsonObject.parse(schema)),
              (arguments, context) -> arguments.get("text"))
          .build()
          .run(args);
    }
    try (McpClient client =
        args.length == 1
            ? McpClient.connect(URI.create(args[0]))
            : McpClient.connect(StdioTransport.command(List.of(args)))) {
      System.out.println(McpClient.class.getModule().getDescriptor().isAutomatic());
      System.out.println(client.listTools().get(0).description());
      System.out.println(client.callTool("price", Map.of("line", new Line("tea", 2))).text());
      System.out.println(client.callTool("echo", Map.of()).text());
    }
  }
}
