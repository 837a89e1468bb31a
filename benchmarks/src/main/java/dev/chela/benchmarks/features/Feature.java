package dev.chela.benchmarks.features;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** A feature, and the usual size of what it is given. */
enum Feature {
  TEXT(1_000, "characters"),
  RECORDS(20, "objects"),
  BEANS(20, "objects"),
  JSON_B(20, "objects"),
  HAND_WRITTEN_SCHEMA(20, "objects"),
  IMAGE(100_000, "bytes"),
  RESOURCE(5_000, "characters"),
  TEMPLATE(5_000, "characters"),
  AMONG_TEMPLATES(90, "earlier templates"),
  PROMPT(1_000, "characters"),
  PROGRESS(10, "reports"),
  ELICITATION(100, "characters"),
  TASK(1_000, "characters");

  final int size;
  final String unit;

  Feature(int size, String unit) {
    this.size = size;
    this.unit = unit;
  }

  /** Returns one use, which gives back {@code size} if its answer was right. */
  IntSupplier use(McpClient client, int size) {
    Map<String, String> text = Map.of("text", "x".repeat(size));
    List<JsonObject> lines =
        IntStream.range(0, unit.equals("objects") ? size : 0)
            .mapToObj(i -> JsonObject.of("sku", "A-" + i, "quantity", i))
            .toList();
    return switch (this) {
      case TEXT -> () -> client.callTool("echo", text).text().length();
      case RECORDS -> count(client, "records", lines);
      case BEANS, JSON_B -> count(client, "beans", lines);
      case HAND_WRITTEN_SCHEMA -> count(client, "written", lines);
      case IMAGE ->
          () ->
              ((Content.Image) client.callTool("image", Map.of("bytes", size)).content().get(0))
                  .data()
                  .length;
      case RESOURCE -> () -> read(client, "fixed://" + size).length();
      case TEMPLATE -> () -> read(client, "text://" + size).length();
      case AMONG_TEMPLATES -> () -> Integer.parseInt(read(client, "shelf://" + size + "/" + size));
      case PROMPT ->
          () ->
              ((Content.Text) client.getPrompt("repeat", text).messages().get(0).content().get(0))
                  .text()
                  .length();
      case PROGRESS ->
          () -> {
            AtomicInteger heard = new AtomicInteger();
            CallOptions counting = new CallOptions().onProgress(update -> heard.incrementAndGet());
            return Math.min(
                Integer.parseInt(client.callTool("steps", Map.of("count", size), counting).text()),
                heard.get());
          };
      case ELICITATION -> () -> client.callTool("ask", text).text().length();
      case TASK -> () -> client.callTool("task", text).text().length();
    };
  }

  private static IntSupplier count(McpClient client, String tool, List<JsonObject> lines) {
    return () -> Integer.parseInt(client.callTool(tool, Map.of("lines", lines)).text());
  }

  private static String read(McpClient client, String uri) {
    return requireNonNull(client.readResource(uri).get(0).text());
  }
}
