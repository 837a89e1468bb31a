package dev.chela.openclaw.registry;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ModelText;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.requests.PeerError;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tools through which a model reaches a server's resources and prompts. */
public final class UtilityTools {
  private static final JsonObject TEXT = JsonObject.of("type", "string");
  private static final List<ToolDefinition> ALL =
      List.of(
          tool("resources_list", "Lists this server's resources.", JsonObject.EMPTY),
          tool(
              "resources_read",
              "Reads one of this server's resources.",
              JsonObject.of("uri", TEXT),
              "uri"),
          tool("prompts_list", "Lists this server's prompts.", JsonObject.EMPTY),
          tool(
              "prompts_get",
              "Fills in one of this server's prompts.",
              JsonObject.of(
                  "name",
                  TEXT,
                  "arguments",
                  JsonObject.of("type", "object", "additionalProperties", TEXT)),
              "name"));

  private final Catalogue catalogue;

  /** Kept, so that a server which has been shut down as idle need not start to be listed. */
  private final Map<String, JsonObject> capabilities = new ConcurrentHashMap<>();

  /** Takes the catalogue that has the servers. */
  public UtilityTools(Catalogue catalogue) {
    this.catalogue = catalogue;
  }

  /** Returns the tools of servers that the catalogue has listed, if they pass their filters. */
  public List<CatalogueTool> of(List<SavedServer> servers) {
    Set<String> ready =
        catalogue.status().stream()
            .filter(status -> status.state() == ServerStatus.State.READY)
            .map(ServerStatus::name)
            .collect(Collectors.toSet());
    return servers.stream()
        .flatMap(server -> of(server, ready.contains(server.name())).stream())
        .toList();
  }

  private List<CatalogueTool> of(SavedServer server, boolean isConnected) {
    String name = server.name();
    if (isConnected) {
      try {
        capabilities.put(
            name, catalogue.withClient(name, client -> client.server().capabilities()));
      } catch (McpException | IllegalArgumentException goneMeanwhile) {
        capabilities.remove(name);
      }
    }
    JsonObject offered = capabilities.getOrDefault(name, JsonObject.EMPTY);
    return ALL.stream()
        .filter(
            tool ->
                offered.containsKey(tool.name().replaceFirst("_.*", ""))
                    && server.admits(tool.name()))
        .map(tool -> new CatalogueTool(catalogue.reserveName(name, tool.name()), name, tool))
        .toList();
  }

  /** Calls the tool, if the name is that of one of these. */
  public Optional<ToolResult> call(
      SavedServer server, String name, @Nullable String arguments, CallOptions options) {
    try {
      // The server's own tools have the first choice of names.
      if (ALL.stream().noneMatch(tool -> name.contains(tool.name()))
          || catalogue.find(name).isPresent()) {
        return Optional.empty();
      }
      JsonObject given = ModelText.arguments(arguments);
      return of(List.of(server)).stream()
          .filter(tool -> tool.name().equals(name))
          .findFirst()
          .map(
              tool ->
                  catalogue.withClient(
                      server.name(), options, client -> run(tool.original(), given, client)));
    } catch (McpException | JsonException e) {
      return Optional.of(ToolResult.error(name + " failed. " + explain(server, e)));
    }
  }

  /**
   * A server's answer, as to a wrong URI, and a mistake in the arguments are the model's to read.
   */
  private static String explain(SavedServer server, RuntimeException failure) {
    String message = server.conceal(String.valueOf(failure.getMessage()));
    return failure instanceof PeerError || failure instanceof JsonException
        ? message.lines().findFirst().orElse("")
        : ModelText.cause(message);
  }

  private static ToolResult run(ToolDefinition tool, JsonObject given, McpClient client) {
    for (String required : tool.inputSchema().strings("required")) {
      if (given.string(required) == null) {
        return ToolResult.error(required + " is required, and must be a string.");
      }
    }
    return ToolResult.structured(
        switch (tool.name()) {
          case "resources_list" -> JsonObject.of("resources", client.listResources());
          case "prompts_list" -> JsonObject.of("prompts", client.listPrompts());
          case "resources_read" ->
              JsonObject.of("contents", client.readResource(given.string("uri", "")));
          default -> {
            Map<String, String> values = new LinkedHashMap<>();
            for (var argument : given.object("arguments").entrySet()) {
              if (argument.getValue() != null) {
                values.put(argument.getKey(), argument.getValue().toString());
              }
            }
            yield client.getPrompt(given.string("name", ""), values).json();
          }
        });
  }

  private static ToolDefinition tool(
      String name, String description, JsonObject properties, String... required) {
    return ToolDefinition.of(name, description)
        .withInputSchema(
            JsonObject.of(
                "type", "object", "properties", properties, "required", List.of(required)))
        .withHint(ToolDefinition.Hint.READ_ONLY, true);
  }
}
