package dev.chela.mcp.server.internal.declaring;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.server.Handler;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.internal.calls.Settings;
import dev.chela.mcp.server.internal.offerings.Contents;
import dev.chela.mcp.server.internal.offerings.Entry;
import dev.chela.mcp.server.internal.offerings.PromptEntry;
import dev.chela.mcp.server.internal.offerings.ToolEntry;
import dev.chela.mcp.server.internal.offerings.UriTemplate;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Makes the entry for an annotated method, from the same definitions that the plain API takes. */
final class MethodEntries {
  private final Object target;
  private final Method method;
  private final Settings settings;
  private final BoundMethod bound;

  private MethodEntries(Object target, Method method, String[] scopes, Settings settings) {
    this.target = target;
    this.method = method;
    this.settings = settings;
    bound = new BoundMethod(target, method, scopes, settings);
  }

  static List<Entry> of(Object target, Method method, Settings settings) {

    List<Entry> entries = new ArrayList<>();
    try {
      for (Annotation annotation : method.getDeclaredAnnotations()) {
        if (annotation instanceof Tool tool) {
          entries.add(new MethodEntries(target, method, tool.scopes(), settings).tool(tool));
        } else if (annotation instanceof Prompt prompt) {
          entries.add(new MethodEntries(target, method, prompt.scopes(), settings).prompt(prompt));
        } else if (annotation instanceof Resource resource) {
          entries.add(
              new MethodEntries(target, method, resource.scopes(), settings).resource(resource));
        }
      }
    } catch (DeclarationException e) {
      String problem = String.valueOf(e.getMessage());
      throw problem.startsWith(BoundMethod.describe(method))
          ? e
          : BoundMethod.mistake(method, problem);
    }
    return entries;
  }

  private Entry tool(Tool tool) {
    ToolDefinition definition =
        ToolDefinition.of(name(tool.name()), bound.description(tool.description()))
            .withInputSchema(bound.signature.inputSchema());
    definition = tool.title().isEmpty() ? definition : definition.withTitle(tool.title());
    definition = hint(definition, ToolDefinition.Hint.READ_ONLY, tool.readOnly());
    definition = hint(definition, ToolDefinition.Hint.DESTRUCTIVE, tool.destructive());
    definition = hint(definition, ToolDefinition.Hint.IDEMPOTENT, tool.idempotent());
    definition = hint(definition, ToolDefinition.Hint.OPEN_WORLD, tool.openWorld());
    JsonType<Object> resultType = structuredType();
    if (resultType != null) {
      definition = definition.withOutputSchema(resultType.outputSchema());
    }
    return new ToolEntry(definition, bound, resultType, bound.mayStartTask(), settings);
  }

  private Entry prompt(Prompt prompt) {
    if (!PromptEntry.canReturn(method.getGenericReturnType())) {
      throw new DeclarationException(
          "a prompt returns a String, Content, PromptMessage, a collection of them, or a PromptResult.");
    }
    PromptDefinition definition =
        PromptDefinition.of(name(prompt.name()), bound.description(prompt.description()));
    JsonObject schema = bound.signature.inputSchema();
    for (String argument : schema.object("properties").keySet()) {
      String description = schema.object("properties").object(argument).string("description", "");
      definition =
          definition.withArgument(
              argument, description, schema.list("required").contains(argument));
    }
    return Entry.of(
        prompt.title().isEmpty() ? definition : definition.withTitle(prompt.title()),
        bound,
        settings);
  }

  private Entry resource(Resource resource) {
    if (method.getReturnType() == void.class) {
      throw new DeclarationException("a resource must return its contents.");
    }
    // Called for its check that the result has a JSON form.
    var unused = structuredType();
    requireMatchingParameters(new UriTemplate(resource.value()));
    ResourceDefinition definition =
        ResourceDefinition.of(
            resource.value(), name(resource.name()), bound.description(resource.description()));
    definition = resource.title().isEmpty() ? definition : definition.withTitle(resource.title());
    return Entry.of(
        resource.mimeType().isEmpty() ? definition : definition.withMimeType(resource.mimeType()),
        resource.allowPaths() ? Handler.allowingPaths(bound) : bound,
        settings);
  }

  private void requireMatchingParameters(UriTemplate template) {
    JsonObject schema = bound.signature.inputSchema();
    Set<String> parameters = schema.object("properties").keySet();
    if (!parameters.equals(template.variables())) {
      throw new DeclarationException(
          "its parameters are %s, but its URI's variables are %s. Make them the same."
              .formatted(parameters, template.variables()));
    }
    for (String required : schema.strings("required")) {
      if (template.isOptional(required)) {
        throw new DeclarationException(
            "a URI may leave out the query variable '"
                + required
                + "'. Make the parameter Optional, or give it a default.");
      }
    }
  }

  private String name(String annotated) {
    return annotated.isEmpty() ? method.getName() : annotated;
  }

  private static ToolDefinition hint(
      ToolDefinition tool, ToolDefinition.Hint hint, boolean[] values) {
    if (values.length > 1) {
      throw new DeclarationException("A hint takes one value, as in readOnly = true.");
    }
    return values.length == 0 ? tool : tool.withHint(hint, values[0]);
  }

  /** Returns the result's type if it has an output schema, having checked it in any case. */
  private @Nullable JsonType<Object> structuredType() {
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
    JsonType<Object> type = settings.types.of(declared, target.getClass());
    return type.isStructured() ? type : null;
  }
}
