package dev.chela.mcp.router;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ModelText;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.schema.SchemaValidator;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The two tools that a model sees. */
final class RouterTools {
  /** In the {@code _meta} of a router's tools, by which another router knows them. */
  static final String MARK = "dev.chela/router";

  private static final int MAX_SERVER_NAMES_CHARS = 900;

  private record Check(JsonObject schema, SchemaValidator validator) {}

  private final ToolRouter router;
  private final RoutedCalls calls;
  private final Map<String, Check> checks = new ConcurrentHashMap<>();

  RouterTools(ToolRouter router, RoutedCalls calls) {
    this.router = router;
    this.calls = calls;
  }

  /**
   * Finds tools that are not in your list. Search before you decide that something cannot be done,
   * once for each step of a task, and then use mcp_call.
   *
   * @param query what you want to do, in a few words; or a tool's name
   * @param limit how many tools to give, up to 20
   * @param includeSchema whether to give their whole input schemas
   */
  @Tool(name = "mcp_search", readOnly = true, openWorld = false)
  ToolResult search(
      String query,
      @Nullable Integer limit,
      @Param(name = "include_schema") @Nullable Boolean includeSchema) {
    if (query.isBlank()) {
      throw new ToolException(
          "The query is blank. Say what you want to do, or give a tool's name.");
    }
    return router.cards(query, limit, includeSchema);
  }

  /**
   * Calls a tool that mcp_search has found.
   *
   * @param toolName as the search gave it, such as files__read
   * @param paramsJson the tool's arguments as the text of a JSON object, in place of arguments
   * @param arguments the tool's arguments
   */
  @Tool(name = "mcp_call", readOnly = false, destructive = true, openWorld = true)
  Object call(
      @Param(name = "tool_name") String toolName,
      @Param(name = "params_json") @Nullable String paramsJson,
      @Nullable JsonObject arguments,
      RequestContext context) {
    if (!context.requestState().isEmpty()) {
      return calls.resume(context);
    }
    JsonObject given = given(paramsJson, requireNonNullElse(arguments, JsonObject.EMPTY));
    CatalogueTool tool = find(toolName.strip());
    return calls.start(router.catalogue(), tool, checked(tool, given), context);
  }

  /** Names the servers in the list, and takes an object where its text was asked for. */
  JsonObject adjust(Invocation call, Interceptor.Chain next) {
    JsonObject arguments = call.params().object("arguments");
    if ("mcp_call".equals(call.target())
        && arguments.get("params_json") instanceof JsonObject object) {
      return next.proceed(
          call.withParams(
              call.params().with("arguments", arguments.with("params_json", object.toString()))));
    }
    JsonObject result = next.proceed(call);
    return call.method().equals("tools/list")
        ? result.with("tools", result.objects("tools", this::described))
        : result;
  }

  private JsonObject described(JsonObject tool) {
    if (!"mcp_search".equals(tool.get("name"))) {
      return tool;
    }
    String servers =
        router.serverNames().isEmpty()
            ? "none yet"
            : Cards.cut(String.join(", ", router.serverNames()), MAX_SERVER_NAMES_CHARS);
    return tool.with(
            "description", tool.get("description") + " It covers these servers: " + servers + ".")
        .with("_meta", JsonObject.of(MARK, true));
  }

  private static JsonObject given(@Nullable String text, JsonObject arguments) {
    JsonObject parsed;
    try {
      parsed = ModelText.arguments(text);
    } catch (JsonException e) {
      throw new ToolException(
          "Nothing was called. params_json must be one JSON object. " + e.getMessage());
    }
    if (!parsed.isEmpty() && !arguments.isEmpty() && !parsed.equals(arguments)) {
      throw new ToolException("Nothing was called. Give params_json or arguments, not both.");
    }
    return parsed.isEmpty() ? arguments : parsed;
  }

  /** Returns the tool as its server lists it now, which the index may not know yet. */
  private CatalogueTool find(String name) {
    Ranker known = router.ranker(name);
    List<CatalogueTool> named = known.named(name);
    if (named.size() > 1) {
      String choices = named.stream().map(CatalogueTool::name).collect(Collectors.joining(", "));
      throw new ToolException(
          "Nothing was called, because %s servers have a tool named %s. Choose one: %s"
              .formatted(named.size(), Json.describe(name), choices));
    }
    String qualified = named.isEmpty() ? name : named.get(0).name();
    try {
      return router.catalogue().find(qualified).orElseThrow(() -> unknown(name, qualified, known));
    } catch (McpException e) {
      String server = router.catalogue().serverOf(qualified).orElse("");
      String cause = router.forModel(server, String.valueOf(e.getMessage()));
      throw new ToolException(
          "%s was not called, because server %s is unavailable. %s"
              .formatted(Json.describe(name), Json.describe(server), cause));
    }
  }

  private static ToolException unknown(String name, String qualified, Ranker known) {
    List<String> others =
        known.tools.stream().map(CatalogueTool::name).filter(not(qualified::equals)).toList();
    return new ToolException(
        "There is no tool named %s.%s mcp_search finds tools."
            .formatted(Json.describe(name), Spelling.suggestion(name, others)));
  }

  private JsonObject checked(CatalogueTool tool, JsonObject arguments) {
    JsonObject schema = tool.original().inputSchema();
    try {
      Check check = checks.get(tool.name());
      if (check == null || !check.schema.equals(schema)) {
        check = new Check(schema, SchemaValidator.ofPeer(schema));
        checks.put(tool.name(), check);
      }
      return check.validator.arguments(arguments);
    } catch (BindingException e) {
      throw new ToolException(
          tool.name() + " was not called. " + e.getMessage() + "\nSchema: " + schema);
    }
  }
}
