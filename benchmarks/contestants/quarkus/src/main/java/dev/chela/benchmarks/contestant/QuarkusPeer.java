package dev.chela.benchmarks.contestant;

import io.quarkiverse.mcp.server.Tool;
import io.quarkus.arc.properties.IfBuildProperty;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.inject.Singleton;
import java.util.List;

/** Quarkus MCP server in JVM mode. It serves HTTP only. */
@Singleton
public class QuarkusPeer {
  public record Item(String sku, int quantity, double price) {}

  public record Customer(String name, String email) {}

  public record Order(String id, Customer customer, List<Item> items) {}

  public record Receipt(String id, double total) {}

  /** The timed tool as it comes, on a worker thread. */
  @Singleton
  @IfBuildProperty(name = "tools.block", stringValue = "true")
  static class OnWorker {
    @Tool(description = "Adds two integers")
    String add(int a, int b) {
      return Integer.toString(a + b);
    }
  }

  /** The timed tool in its fastest form, which must not block. */
  @Singleton
  @IfBuildProperty(name = "tools.block", stringValue = "false")
  static class OnEventLoop {
    @NonBlocking
    @Tool(description = "Adds two integers")
    String add(int a, int b) {
      return Integer.toString(a + b);
    }
  }

  @Tool(description = "Returns the text")
  String echo(String text) {
    return text;
  }

  @Tool(description = "Totals an order", structuredContent = true)
  Receipt order(Order order) {
    double total = 0;
    for (Item item : order.items()) {
      total += item.quantity() * item.price();
    }
    return new Receipt(order.id(), total);
  }

  @Tool(description = "Blocks for a time")
  String sleep(int ms) throws InterruptedException {
    Thread.sleep(ms);
    return "ok";
  }
}
