package dev.chela.mcp.client;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.SchemaValidator;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The output schemas in one caller's list of tools. Each is compiled when a result needs it. */
final class OutputSchemas {
  private record Schema(JsonObject json, SchemaValidator validator) {}

  private final Map<String, Schema> byTool = new HashMap<>();
  private final Object asker;

  /** Keeps from {@code before} what is unchanged, since many clients list before each call. */
  OutputSchemas(Collection<JsonObject> tools, Object asker, @Nullable OutputSchemas before) {
    this.asker = asker;
    for (JsonObject tool : tools) {
      if (tool.get("outputSchema") instanceof JsonObject json) {
        String name = tool.string("name", "");
        Schema old = before == null ? null : before.byTool.get(name);
        byTool.put(
            name,
            old != null && old.json.equals(json)
                ? old
                : new Schema(json, SchemaValidator.ofPeer(json)));
      }
    }
  }

  /** Returns a result, unless it breaks the schema that its tool had when it was last listed. */
  static ToolResult check(
      Connector connector, String tool, ToolResult result, CallOptions options) {
    ServerConnection connection = connector.latest();
    OutputSchemas listed = connection.lists.outputSchemas();
    if (listed == null
        || !options.checksOutput
        || result.isError()
        || !connection.rules.hasOutputSchemas()) {
      return result;
    }
    String problems = listed.problems(tool, result);
    if (problems != null && !listed.asker.equals(connection.asker(options))) {
      // Another caller's schema may differ, and must not be quoted to this one.
      try {
        problems =
            new OutputSchemas(Listing.TOOLS.fetch(connector, options), listed.asker, listed)
                .problems(tool, result);
      } catch (McpException e) {
        // As for any caller who has not listed the tools, there is nothing to check against.
        return result;
      }
    }
    if (problems != null) {
      throw new ToolOutputException(tool, problems, result);
    }
    return result;
  }

  private @Nullable String problems(String tool, ToolResult result) {
    Schema schema = byTool.get(tool);
    if (schema == null) {
      return null;
    } else if (!result.json().containsKey("structuredContent")) {
      return "It has no structured content.";
    }
    try {
      schema.validator.check(result.structuredContent(), "Value");
      return null;
    } catch (BindingException e) {
      return String.valueOf(e.getMessage());
    }
  }
}
