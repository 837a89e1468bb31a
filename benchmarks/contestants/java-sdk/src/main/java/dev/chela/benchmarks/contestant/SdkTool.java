package dev.chela.benchmarks.contestant;

import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.json.McpJsonDefaults;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * A tool of the official SDK's two servers, which share no types.
 *
 * @param body returns a text, or with an output schema the structured result
 */
record SdkTool(
    String name,
    String description,
    Map<String, Object> input,
    @Nullable Map<String, Object> output,
    Function<Map<String, Object>, Object> body) {
  private static final Map<String, Object> STRING = Map.of("type", "string");
  private static final Map<String, Object> INTEGER = Map.of("type", "integer");
  private static final Map<String, Object> NUMBER = Map.of("type", "number");
  private static final Scheduler POOL = Schedulers.fromExecutor(Executors.newCachedThreadPool());

  record Item(String sku, int quantity, double price) {}

  record Customer(String name, String email) {}

  record Order(String id, Customer customer, List<Item> items) {}

  static List<SdkTool> all() {
    var item = object(Map.of("sku", STRING, "quantity", INTEGER, "price", NUMBER));
    var order =
        object(
            Map.of(
                "id",
                STRING,
                "customer",
                object(Map.of("name", STRING, "email", STRING)),
                "items",
                Map.of("type", "array", "items", item)));
    List<SdkTool> tools = new ArrayList<>();
    tools.add(
        new SdkTool(
            "add",
            "Adds two integers",
            object(Map.of("a", INTEGER, "b", INTEGER)),
            null,
            in -> Integer.toString(integer(in, "a") + integer(in, "b"))));
    tools.add(
        new SdkTool(
            "echo",
            "Returns the text",
            object(Map.of("text", STRING)),
            null,
            in -> requireNonNull(in.get("text"))));
    tools.add(
        new SdkTool(
            "order",
            "Totals an order",
            object(Map.of("order", order)),
            object(Map.of("id", STRING, "total", NUMBER)),
            SdkTool::total));
    tools.add(
        new SdkTool(
            "sleep", "Blocks for a time", object(Map.of("ms", INTEGER)), null, SdkTool::sleep));
    int extra = Integer.parseInt(System.getenv().getOrDefault("BENCH_EXTRA_TOOLS", "0"));
    for (int i = 0; i < extra; i++) {
      var search =
          object(
              Map.of(
                  "query", Map.of("type", "string", "description", "What to look for"),
                  "limit", Map.of("type", "integer", "description", "The most results to return"),
                  "exact", Map.of("type", "boolean", "description", "Whether to match exactly")));
      tools.add(new SdkTool("extra_" + i, "Extra tool " + i, search, null, in -> "ok"));
    }
    return tools;
  }

  /** Runs in the SDK's fastest way: on a pool only if it blocks. */
  Mono<Object> runAsync(Map<String, Object> arguments) {
    Mono<Object> result = Mono.fromSupplier(() -> body.apply(arguments));
    return name.equals("sleep") ? result.subscribeOn(POOL) : result;
  }

  private static Object total(Map<String, Object> in) {
    Order order = McpJsonDefaults.getMapper().convertValue(in.get("order"), Order.class);
    double total = 0;
    for (Item item : order.items()) {
      total += item.quantity() * item.price();
    }
    return Map.of("id", order.id(), "total", total);
  }

  private static Object sleep(Map<String, Object> in) {
    try {
      Thread.sleep(integer(in, "ms"));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return "ok";
  }

  private static int integer(Map<String, Object> in, String name) {
    return (int) requireNonNull(in.get(name));
  }

  private static Map<String, Object> object(Map<String, Object> properties) {
    return Map.of(
        "type", "object", "properties", properties, "required", List.copyOf(properties.keySet()));
  }
}
