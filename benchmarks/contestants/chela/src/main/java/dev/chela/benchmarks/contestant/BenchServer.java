package dev.chela.benchmarks.contestant;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;
import java.util.List;

/** Chela's contestant: ordinary user code, with the default settings. */
public class BenchServer {
  public record Item(String sku, int quantity, double price) {}

  public record Customer(String name, String email) {}

  public record Order(String id, Customer customer, List<Item> items) {}

  public record Receipt(String id, double total) {}

  /** Adds two integers. */
  @Tool
  public int add(int a, int b) {
    return a + b;
  }

  /** Returns the text. */
  @Tool
  public String echo(String text) {
    return text;
  }

  /** Totals an order. */
  @Tool
  public Receipt order(Order order) {
    double total = 0;
    for (Item item : order.items()) {
      total += item.quantity() * item.price();
    }
    return new Receipt(order.id(), total);
  }

  /** Blocks for a time. */
  @Tool
  public String sleep(int ms) throws InterruptedException {
    Thread.sleep(ms);
    return "ok";
  }

  public static void main(String[] args) {
    McpServer.Builder server = McpServer.builder("chela", "1").add(new BenchServer());
    int extraTools = Integer.parseInt(System.getenv().getOrDefault("BENCH_EXTRA_TOOLS", "0"));
    for (int i = 0; i < extraTools; i++) {
      JsonObject properties =
          JsonObject.of(
              "query", property("string", "What to look for"),
              "limit", property("integer", "The most results to return"),
              "exact", property("boolean", "Whether to match exactly"));
      JsonObject schema =
          JsonObject.of(
              "type", "object", "properties", properties, "required", properties.keySet());
      server.tool(
          ToolDefinition.of("extra_" + i, "Extra tool " + i).withInputSchema(schema),
          (arguments, context) -> "ok");
    }
    server.build().run(args);
  }

  private static JsonObject property(String type, String description) {
    return JsonObject.of("type", type, "description", description);
  }
}
