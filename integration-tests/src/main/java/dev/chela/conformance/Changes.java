package dev.chela.conformance;

import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;
import java.time.Instant;

/** Tools that change the server's lists, but no name in them, since other nodes would lack it. */
record Changes(McpServer server) {
  /** Replaces a tool. */
  @Tool(name = "test_trigger_tool_change")
  void replaceTool() {
    server.addTool(
        ToolDefinition.of("extra", "Made at " + Instant.now() + "."),
        (arguments, context) -> "Here");
  }

  /** Replaces a prompt. */
  @Tool(name = "test_trigger_prompt_change")
  void replacePrompt() {
    server.addPrompt(
        PromptDefinition.of("extra", "Made at " + Instant.now() + "."),
        (arguments, context) -> "Here");
  }
}
