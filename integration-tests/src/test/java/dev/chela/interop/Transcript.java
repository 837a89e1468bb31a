package dev.chela.interop;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ProgressUpdate;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import java.util.List;

/**
 * What an outside client got when it listed a server's tools and then called some, as that client
 * decoded it.
 *
 * @param results each tool's result, by its name
 */
record Transcript(List<ToolDefinition> tools, JsonObject results, List<ProgressUpdate> progress) {
  /** Reads {@code {tools, results, progress}}. */
  static Transcript parse(String text) {
    JsonObject json = JsonObject.parse(text);
    return new Transcript(
        json.objects("tools", ToolDefinition::new),
        json.object("results"),
        json.objects("progress", ProgressUpdate::new));
  }

  ToolDefinition tool(String name) {
    return tools.stream().filter(tool -> tool.name().equals(name)).findFirst().orElseThrow();
  }

  ToolResult result(String tool) {
    return new ToolResult(results.object(tool));
  }
}
