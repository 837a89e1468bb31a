package dev.chela.benchmarks.contestant;

import io.modelcontextprotocol.server.McpServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.ai.mcp.annotation.McpTool;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/**
 * Spring AI's MCP server starter (WebMVC, annotated sync tools), run from plain jars rather than a
 * nested one.
 */
@SpringBootApplication(proxyBeanMethods = false)
public class SpringPeer {
  public record Item(String sku, int quantity, double price) {}

  public record Customer(String name, String email) {}

  public record Order(String id, Customer customer, List<Item> items) {}

  public record Receipt(String id, double total) {}

  public static void main(String[] args) {
    // Room for the 500 blocking calls; the default is ten threads a core.
    System.setProperty("reactor.schedulers.defaultBoundedElasticSize", "512");
    SpringApplication.run(
        SpringPeer.class,
        args[0].equals("http")
            ? new String[] {
              "--spring.ai.mcp.server.protocol=STREAMABLE", "--server.port=" + args[1]
            }
            : new String[] {
              "--spring.ai.mcp.server.stdio=true", "--spring.main.web-application-type=none"
            });
  }

  @Component
  public static class Tools {
    @McpTool(description = "Adds two integers")
    public String add(int a, int b) {
      return Integer.toString(a + b);
    }

    @McpTool(description = "Returns the text")
    public String echo(String text) {
      return text;
    }

    @McpTool(description = "Totals an order", generateOutputSchema = true)
    public Receipt order(Order order) {
      double total = 0;
      for (Item item : order.items()) {
        total += item.quantity() * item.price();
      }
      return new Receipt(order.id(), total);
    }

    @McpTool(description = "Blocks for a time")
    public String sleep(int ms) throws InterruptedException {
      Thread.sleep(ms);
      return "ok";
    }
  }

  @Bean
  List<SyncToolSpecification> extraTools() {
    Map<String, Object> schema =
        Map.of(
            "type",
            "object",
            "required",
            List.of("query", "limit", "exact"),
            "properties",
            Map.of(
                "query", Map.of("type", "string", "description", "What to look for"),
                "limit", Map.of("type", "integer", "description", "The most results to return"),
                "exact", Map.of("type", "boolean", "description", "Whether to match exactly")));
    int extra = Integer.parseInt(System.getenv().getOrDefault("BENCH_EXTRA_TOOLS", "0"));
    return IntStream.range(0, extra)
        .mapToObj(
            i ->
                new SyncToolSpecification(
                    Tool.builder("extra_" + i, schema).description("Extra tool " + i).build(),
                    (exchange, call) -> CallToolResult.builder().addTextContent("ok").build()))
        .toList();
  }
}
