package dev.chela.conformance;

import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;

/** Tools that change the server's lists while it runs. */
record Changes(McpServer server) {
  /** Adds a tool, or removes it if it is there. */
  @Tool(name = "test_trigger_tool_change")
  void toggleTool() {
    if (!server.removeTool("extra")) {
      server.addTool(ToolDefinition.of("extra", "Comes and goes."), (arguments, context) -> "Here");
    }
  }

  /** Adds a prompt, or removes it if it is there. */
  @Tool(name = "test_trigger_prompt_change")
  void togglePrompt() {
    if (!server.removePrompt("extra")) {
      server.addPrompt(
          PromptDefinition.of("extra", "Comes and goes."), (arguments, context) -> "Here");
    }
  }
}
