package dev.chela.mcp.server;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.schema.JsonTypes;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A {@link Tool} method, as the definition and handler that the plain API takes. */
final class ToolMethod implements ToolHandler {
  private final BoundMethod method;

  private ToolMethod(BoundMethod method) {
    this.method = method;
  }

  static ToolEntry entry(Object target, Method method, Settings settings) {
    Tool tool = requireNonNull(method.getAnnotation(Tool.class));
    BoundMethod bound = new BoundMethod(target, method, settings);
    ToolDefinition definition =
        ToolDefinition.of(
                tool.name().isEmpty() ? method.getName() : tool.name(),
                bound.description(tool.description()))
            .withInputSchema(bound.signature.inputSchema());
    try {
      definition = tool.title().isEmpty() ? definition : definition.withTitle(tool.title());
      definition = hint(definition, ToolDefinition.Hint.READ_ONLY, tool.readOnly());
      definition = hint(definition, ToolDefinition.Hint.DESTRUCTIVE, tool.destructive());
      definition = hint(definition, ToolDefinition.Hint.IDEMPOTENT, tool.idempotent());
      definition = hint(definition, ToolDefinition.Hint.OPEN_WORLD, tool.openWorld());
      JsonType<Object> resultType = structuredType(method, target.getClass(), settings.types);
      if (resultType != null) {
        definition = definition.withOutputSchema(resultType.outputSchema());
      }
      return new ToolEntry(definition, new ToolMethod(bound), resultType, settings);
    } catch (DeclarationException e) {
      throw BoundMethod.mistake(method, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public @Nullable Object call(JsonObject arguments, RequestContext context)
      throws ReflectiveOperationException {
    @Nullable Object[] values;
    try {
      values = method.bind(arguments, context);
    } catch (BindingException e) {
      throw new ToolException(String.valueOf(e.getMessage()));
    }
    return method.invoke(values);
  }

  private static ToolDefinition hint(
      ToolDefinition tool, ToolDefinition.Hint hint, boolean[] values) {
    if (values.length > 1) {
      throw new DeclarationException("A hint takes one value, as in readOnly = true.");
    }
    return values.length == 0 ? tool : tool.withHint(hint, values[0]);
  }

  /** Returns the result's type if it has an output schema, having checked it in any case. */
  private static @Nullable JsonType<Object> structuredType(
      Method method, Class<?> owner, JsonTypes types) {
    Class<?> raw = method.getReturnType();
    if (raw.isPrimitive()
        || raw == String.class
        || Contents.isContent(method.getGenericReturnType())) {
      return null;
    }
    AnnotatedType declared = method.getAnnotatedReturnType();
    if (CompletionStage.class.isAssignableFrom(raw)) {
      if (!(declared instanceof AnnotatedParameterizedType stage)) {
        return null;
      }
      declared = stage.getAnnotatedActualTypeArguments()[0];
    }
    if (declared.getType() == Void.class) {
      return null;
    }
    JsonType<Object> type = types.of(declared, owner);
    return type.isStructured() ? type : null;
  }
}
