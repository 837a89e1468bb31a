package dev.chela.soak;

import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.McpServer;

/** A stdio server that crashes on request. */
public final class Child {
  private Child() {}

  public static void main(String[] args) {
    McpServer.builder("child", "1")
        .tool(ToolDefinition.of("greet", "Greets."), (arguments, context) -> "hello")
        .tool(
            ToolDefinition.of("crash", "Dies in the middle of a call."),
            (arguments, context) -> {
              Runtime.getRuntime().halt(3);
              return null;
            })
        .build()
        .run();
  }
}
