package dev.chela.conformance;

import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.McpServer;

/** Serves the fixtures that the suite's server scenarios call. The suite dictates their names. */
public final class ConformanceServer {
  private ConformanceServer() {}

  /** Takes the options of {@link McpServer#run}. */
  public static void main(String[] args) {
    SkillServer skills = new SkillServer();
    McpServer server =
        McpServer.builder("chela-conformance", "1.0")
            .add(new Tools())
            .add(new ResourcesAndPrompts())
            .add(new Questions())
            .add(new Tasks())
            .tool(
                ToolDefinition.of("json_schema_2020_12_tool", "Takes a contact.")
                    .withInputSchema(Assets.json("contact.schema.json")),
                (arguments, context) -> "Received " + arguments)
            .add(skills)
            .intercept(skills)
            .build();
    Changes changes = new Changes(server);
    server.add(changes);
    changes.replaceTool();
    changes.replacePrompt();
    server.run(args);
  }
}
