package dev.chela.conformance;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.Elicitation;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.mcp.protocol.ToolDefinition;
import java.net.URI;
import java.util.List;
import java.util.Map;

/**
 * Plays the client in the suite's client scenarios. It is never told the revision: finding that out
 * is part of what is tested.
 */
public final class ConformanceClient {
  private ConformanceClient() {}

  /** Takes the server's URL. The suite puts the scenario and its data in the environment. */
  public static void main(String[] args) {
    Map<String, String> environment = System.getenv();
    String scenario = environment.getOrDefault("MCP_CONFORMANCE_SCENARIO", "");
    JsonObject context =
        JsonObject.parse(environment.getOrDefault("MCP_CONFORMANCE_CONTEXT", "{}"));
    try (McpClient client =
        McpClient.builder(
                scenario.startsWith("auth/")
                    ? SigningIn.to(URI.create(args[0]), scenario, context)
                    : HttpTransport.to(URI.create(args[0])))
            .clientInfo("chela-conformance", "1.0")
            .onElicitation(ConformanceClient::sayYes)
            .onSampling(request -> SamplingResult.of("none", "Hello!"))
            .roots(List::of)
            .connect()) {
      play(scenario, context, client);
    }
  }

  private static void play(String scenario, JsonObject context, McpClient client) {
    SkillClient skills = new SkillClient(client);
    switch (scenario) {
      case "tools_call" -> client.callTool("add_numbers", Map.of("a", 2, "b", 3));
      case "json-schema-ref-no-deref" -> client.listTools();
      case "http-custom-headers" -> {
        // The list says which arguments go in headers.
        client.listTools();
        for (JsonObject call : context.objects("toolCalls", json -> json)) {
          client.callTool(call.string("name", ""), call.object("arguments"));
        }
      }
      case "json-schema-2020-12-preservation" -> {
        for (ToolDefinition tool : client.listTools()) {
          if (tool.name().equals("json_schema_2020_12_tool")) {
            client.callTool("json_schema_echo", Map.of("schema", tool.inputSchema()));
          }
        }
      }
      case "sep-2640-client-no-prefetch" -> skills.list();
      case "sep-2640-client-verify-digest",
          "sep-2640-client-verify-size",
          "sep-2640-client-verify-frontmatter" ->
          skills.list().forEach(skills::load);
      default -> useEverything(client);
    }
  }

  private static void useEverything(McpClient client) {
    client.listTools().forEach(tool -> client.callTool(tool.name(), Map.of()));
    client.listResources().forEach(resource -> client.readResource(resource.uri()));
    client.listPrompts().forEach(prompt -> client.getPrompt(prompt.name(), Map.of()));
  }

  /** Ticks a form's "confirmed" box if it has one, and leaves the rest to the defaults. */
  private static ElicitationResult sayYes(Elicitation form) {
    boolean hasBox = form.schema().object("properties").containsKey("confirmed");
    return ElicitationResult.accept(hasBox ? Map.of("confirmed", true) : Map.of());
  }
}
