package dev.chela.benchmarks.features;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.Tool;
import jakarta.json.bind.annotation.JsonbProperty;
import java.util.List;
import java.util.stream.IntStream;

/** One use of each feature. Most answer with the size of what they were given. */
public final class FeatureServer {
  /** A plain value. */
  public record Line(String sku, int quantity) {}

  /** The same as a bean. */
  public static final class Bean {
    public String sku = "";
    public int quantity;
  }

  /** The same as a bean of JSON-B. */
  public static final class JsonbBean {
    @JsonbProperty("sku")
    public String article = "";

    public int quantity;
  }

  static final class Beans {
    /** Counts beans. */
    @Tool
    int beans(List<Bean> lines) {
      return lines.size();
    }
  }

  static final class JsonbBeans {
    /** Counts beans. */
    @Tool
    int beans(List<JsonbBean> lines) {
      return lines.size();
    }
  }

  private static final String LINES =
      """
          {"type": "object", "required": ["lines"], "properties": {"lines": {"type": "array", "items": {
            "type": "object", "required": ["sku", "quantity"], "additionalProperties": false,
            "properties": {"sku": {"type": "string"}, "quantity": {"type": "integer", "minimum": 0}}}}}}""";

  /** Returns the text. */
  @Tool
  public String echo(String text) {
    return text;
  }

  /** Counts records. */
  @Tool
  public int records(List<Line> lines) {
    return lines.size();
  }

  /** Draws nothing. */
  @Tool
  public Content image(int bytes) {
    return Content.image(new byte[bytes], "image/png");
  }

  /** Reports each step. */
  @Tool
  public int steps(int count, Progress progress) {
    IntStream.rangeClosed(1, count).forEach(step -> progress.report(step, count));
    return count;
  }

  /** Asks a question. */
  @Tool
  public String ask(String text, @Ask("{text}") Line answer) {
    return answer.sku();
  }

  /** Returns the text, as a task. */
  @Tool(task = TaskSupport.OPTIONAL)
  public String task(String text) {
    return text;
  }

  /** A text of some length. */
  @Resource("text://{length}")
  public String page(int length) {
    return "x".repeat(length);
  }

  /** Repeats the text. */
  @Prompt
  public String repeat(String text) {
    return text;
  }

  /**
   * Returns a server with all but the other features that need a library, which would slow its
   * start.
   */
  static McpServer.Builder builder(String feature) {
    McpServer.Builder server = McpServer.builder("features", "1").add(new FeatureServer());
    switch (feature) {
      case "BEANS" -> server.add(new Beans());
      case "JSON_B" -> server.add(new JsonbBeans());
      case "HAND_WRITTEN_SCHEMA" ->
          server.tool(
              ToolDefinition.of("written", "Counts lines.")
                  .withInputSchema(JsonObject.parse(LINES)),
              (arguments, context) -> arguments.list("lines").size());
      case "RESOURCE", "AMONG_TEMPLATES" -> addResources(server);
      default -> {}
    }
    return server;
  }

  private static void addResources(McpServer.Builder server) {
    for (int i = 0; i < 1000; i++) {
      String text = "x".repeat(i * 100);
      server.resource(
          ResourceDefinition.of("fixed://" + text.length(), "r" + i, "A text."),
          (variables, context) -> text);
      server.resource(
          ResourceDefinition.of("shelf://" + i + "/{book}", "t" + i, "A title."),
          (variables, context) -> variables.string("book", ""));
    }
  }

  /** Serves stdio for the feature that is named. */
  public static void main(String[] args) {
    builder(args[0]).build().run(new String[0]);
  }
}
