package dev.chela.mcp.client;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.ToolResult;

/** A tool ran and reported success, but its result breaks the output schema that it lists. */
public final class ToolOutputException extends McpException {
  private final ToolResult result;

  ToolOutputException(String tool, String problems, ToolResult result) {
    super(
        "Tool %s ran, but its result does not fit its output schema. %s"
            .formatted(Json.describe(tool), problems));
    this.result = result;
  }

  /** Returns the whole result, as it came. */
  public ToolResult result() {
    return result;
  }
}
