package dev.chela.mcp.client;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonTypes;
import dev.chela.mcp.schema.internal.methods.Signature;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One method of a typed client, and the tool that it calls. */
final class ToolMethod {
  private final String where;
  private final String tool;
  private final int optionsPosition;
  private final @Nullable Signature signature;
  private final @Nullable ResultReader reader;
  private JsonObject defaults = JsonObject.EMPTY;

  /** Adds each mismatch to {@code problems}; the method may be invoked only if there is none. */
  ToolMethod(
      Method method,
      Class<?> owner,
      JsonTypes types,
      List<ToolDefinition> tools,
      List<String> problems) {
    where = method.getDeclaringClass().getSimpleName() + "." + method.getName();
    Consumer<String> report = problem -> problems.add(where + ": " + problem);
    List<Class<?>> classes = List.of(method.getParameterTypes());
    optionsPosition = classes.indexOf(CallOptions.class);
    if (optionsPosition != classes.lastIndexOf(CallOptions.class)) {
      report.accept("it has more than one CallOptions parameter.");
    }
    boolean[] supplied = new boolean[classes.size()];
    for (int i = 0; i < supplied.length; i++) {
      supplied[i] = classes.get(i) == CallOptions.class;
    }
    signature = declared(() -> Signature.of(types, method, owner, supplied), problems::add);
    reader = declared(() -> new ResultReader(method, owner, types), report);
    ToolDefinition found = find(method, tools, report);
    tool = found == null ? "" : found.name();
    if (found != null && signature != null) {
      JsonObject schema = signature.inputSchema();
      SchemaFit.ofArguments(schema, found.inputSchema()).forEach(report);
      JsonObject parameters = schema.object("properties");
      for (String name : parameters.keySet()) {
        defaults = defaults.withOptional(name, parameters.object(name).get("default"));
      }
    }
    if (found != null && reader != null) {
      reader.mismatches(found).forEach(report);
    }
  }

  @Nullable Object invoke(McpClient client, @Nullable Object[] arguments) {
    JsonObject json = requireNonNull(signature).encode(arguments);
    McpClient caller =
        optionsPosition >= 0 && arguments[optionsPosition] instanceof CallOptions options
            ? client.with(options)
            : client;
    ToolResult result = caller.callTool(tool, defaults.isEmpty() ? json : defaults.withAll(json));
    if (result.isError()) {
      throw new ToolCallException(tool, result);
    }
    try {
      return requireNonNull(reader).read(result);
    } catch (IllegalArgumentException e) {
      throw new McpException(
          "Tool %s ran, but its result does not fit %s. %s"
              .formatted(Json.describe(tool), where, e.getMessage()),
          e);
    }
  }

  private static <T> @Nullable T declared(Supplier<T> make, Consumer<String> report) {
    try {
      return make.get();
    } catch (DeclarationException e) {
      report.accept(String.valueOf(e.getMessage()));
      return null;
    }
  }

  private static @Nullable ToolDefinition find(
      Method method, List<ToolDefinition> tools, Consumer<String> report) {
    ToolName named = method.getAnnotation(ToolName.class);
    String wanted = named == null ? method.getName() : named.value();
    List<ToolDefinition> alike = new ArrayList<>();
    for (ToolDefinition tool : tools) {
      if (tool.name().equals(wanted)) {
        return tool;
      } else if (named == null && letters(tool.name()).equalsIgnoreCase(letters(wanted))) {
        alike.add(tool);
      }
    }
    if (alike.size() == 1) {
      return alike.get(0);
    }
    report.accept(
        alike.isEmpty()
            ? "the server has no tool named %s.%s"
                .formatted(Json.describe(wanted), Spelling.suggestion(wanted, names(tools)))
            : "it could mean any of %s. Choose one with @ToolName."
                .formatted(Json.write(names(alike))));
    return null;
  }

  private static List<String> names(List<ToolDefinition> tools) {
    return tools.stream().map(ToolDefinition::name).sorted().toList();
  }

  private static String letters(String name) {
    return name.replace("_", "").replace("-", "");
  }
}
