package dev.chela.mcp.client.catalogue;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.ContentText;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Text for a model and from one: a tool's result, a server's failure, a call's arguments. */
public final class ModelText {
  private static final ContentText BLOCKS = new ContentText(true, value -> value);

  private ModelText() {}

  /**
   * Returns the result as text. Text blocks stay as they are, structured content is added unless a
   * block repeats it, and what text cannot carry, such as an image, is named in brackets. A failed
   * result starts with {@code Error:}.
   */
  public static String of(ToolResult result) {
    List<Content> blocks = result.content();
    StringJoiner parts = new StringJoiner("\n");
    blocks.forEach(block -> parts.add(BLOCKS.of(block)));
    Object structured = result.structuredContent();
    if (structured != null
        && blocks.stream().noneMatch(block -> Dialect.repeats(block, structured))) {
      parts.add(Json.write(structured));
    }
    String text = parts.toString();
    if (result.isError()) {
      return "Error: " + (text.isBlank() ? "the tool failed, and did not say why." : text);
    }
    // Some providers refuse an empty message.
    return text.isBlank() ? "[The tool succeeded, with no output]" : text;
  }

  /**
   * Returns why a server failed, without its address, its command line or what it printed. Those
   * are for the operator, and what a model reads leaves the machine.
   */
  public static String cause(@Nullable String failure) {
    String message = String.valueOf(failure);
    Log.debug(() -> message);
    return Causes.of(message);
  }

  /**
   * Reads the arguments that a model wrote. Null or blank text means none.
   *
   * @throws JsonException if they are not one object
   */
  public static JsonObject arguments(@Nullable String arguments) {
    Object value = arguments == null || arguments.isBlank() ? null : Json.parse(arguments);
    // Models sometimes quote the whole object.
    if (value instanceof String quoted && quoted.stripLeading().startsWith("{")) {
      value = Json.parse(quoted);
    }
    if (value == null || value instanceof JsonObject) {
      return value == null ? JsonObject.EMPTY : (JsonObject) value;
    }
    throw new JsonException("Got " + (value instanceof List ? "an array." : "a single value."));
  }

  /** Says what became of a call that was sent and got no result. */
  static ToolResult failure(CatalogueTool tool, McpException failure) {
    String server = Json.describe(tool.server());
    String name = Json.describe(tool.name());
    if (failure instanceof RpcException error) {
      String data = error.data() == null ? "" : "\n" + Json.write(error.data());
      return ToolResult.error(
          "Server %s answered %s with error %d: %s%s"
              .formatted(server, name, error.code(), error.getMessage(), data));
    }
    return ToolResult.error(
        (Refusals.didNotRun(failure)
                ? "Server %s refused the call to %s. The tool did not run. %s"
                : "Server %s gave no result for %s. The tool may have run, so check before repeating it. %s")
            .formatted(server, name, cause(failure.getMessage())));
  }

  static ToolResult unknown(String name, List<CatalogueTool> known) {
    List<String> unqualified =
        known.stream()
            .filter(tool -> tool.original().name().equals(name))
            .map(tool -> Json.describe(tool.name()))
            .limit(10)
            .toList();
    String hint =
        unqualified.isEmpty()
            ? Spelling.suggestion(name, known.stream().map(CatalogueTool::name).toList())
            : " Did you mean " + String.join(" or ", unqualified) + "?";
    if (hint.isEmpty() && !name.contains("__")) {
      hint = " Names have the form server__tool.";
    }
    return ToolResult.error("There is no tool named " + Json.describe(name) + "." + hint);
  }
}
