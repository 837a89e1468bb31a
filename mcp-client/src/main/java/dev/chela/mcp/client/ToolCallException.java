package dev.chela.mcp.client;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.ToolResult;

/** A tool that was called through a {@linkplain McpClient#proxy typed client} gave an error. */
public final class ToolCallException extends McpException {
  private final String tool;
  private final ToolResult result;

  ToolCallException(String tool, ToolResult result) {
    super(
        "Tool %s failed%s"
            .formatted(
                Json.describe(tool),
                result.text().isBlank() ? ", and gave no text" : ": " + result.text()));
    this.tool = tool;
    this.result = result;
  }

  /** Returns the tool's name. */
  public String tool() {
    return tool;
  }

  /** Returns the whole result. */
  public ToolResult result() {
    return result;
  }
}
