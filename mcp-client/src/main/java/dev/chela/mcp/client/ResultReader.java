package dev.chela.mcp.client;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.schema.JsonTypes;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Makes a method's return value of a tool's result, whichever revision shaped that. */
final class ResultReader {
  private static final JsonObject TEXT = JsonObject.of("type", "string");

  /** Where revisions that allow only objects as structured content put other values. */
  private static final String WRAPPER = "result";

  private final Class<?> raw;
  private final @Nullable Class<?> blockType;
  private final @Nullable JsonType<Object> type;
  private final JsonObject schema;
  private final boolean nullable;

  ResultReader(Method method, Class<?> owner, JsonTypes types) {
    raw = method.getReturnType();
    if (Future.class.isAssignableFrom(raw) || CompletionStage.class.isAssignableFrom(raw)) {
      throw new DeclarationException(
          "a proxy's calls block, so return the value itself, and call from a thread of your own.");
    }
    blockType = blockType(method.getGenericReturnType());
    boolean data =
        blockType == null && !List.of(void.class, Void.class, ToolResult.class).contains(raw);
    type = data ? types.of(method.getAnnotatedReturnType(), owner) : null;
    schema = type == null ? JsonObject.EMPTY : type.inputSchema();
    nullable =
        type != null && type.outputSchema().list("anyOf").contains(JsonObject.of("type", "null"));
  }

  /** Returns why the tool's output schema rules out the return type. Any result has a text. */
  List<String> mismatches(ToolDefinition tool) {
    JsonObject output = tool.outputSchema();
    if (output == null || type == null || schema.equals(TEXT)) {
      return List.of();
    }
    List<String> problems = SchemaFit.ofResult(schema, output, output);
    JsonObject members = output.object("properties");
    return !problems.isEmpty() && members.keySet().equals(Set.of(WRAPPER))
        ? SchemaFit.ofResult(schema, members.object(WRAPPER), output)
        : problems;
  }

  /** Throws {@link IllegalArgumentException} if the result does not fit. */
  @Nullable Object read(ToolResult result) {
    if (blockType != null) {
      return blocks(result, blockType);
    } else if (type == null) {
      return raw == ToolResult.class ? result : null;
    }
    List<String> texts = new ArrayList<>(1);
    List<Content> content = result.content();
    for (Content block : content) {
      if (block instanceof Content.Text text) {
        texts.add(text.text());
      }
    }
    boolean structured =
        result.structuredContent() != null
            || (texts.isEmpty() && result.json().containsKey("structuredContent"));
    if (!structured && texts.isEmpty() && !content.isEmpty()) {
      throw new IllegalArgumentException(
          "It holds only " + kinds(content) + ". Return ToolResult or Content.");
    } else if (schema.equals(TEXT)) {
      return type.read(texts.isEmpty() ? asText(result.structuredContent()) : result.text());
    }
    return type.read(unwrap(structured ? result.structuredContent() : fromText(texts), texts));
  }

  private @Nullable String asText(@Nullable Object structured) {
    Object value = unwrap(structured, List.of());
    if (value == null) {
      return nullable ? null : "";
    }
    return value instanceof String text ? text : Json.write(value);
  }

  private @Nullable Object fromText(List<String> texts) {
    if (texts.isEmpty()) {
      return null;
    } else if (texts.size() > 1 && requireNonNull(type).isStructured()) {
      // Prose may come with the data, but of two values neither can be chosen.
      List<Object> values = new ArrayList<>();
      for (String text : texts) {
        Object value = parse(text);
        if ((value instanceof Map || value instanceof List) && !values.contains(value)) {
          values.add(value);
        }
      }
      if (values.size() == 1) {
        return values.get(0);
      }
    }
    String text = String.join("\n", texts);
    Object value = parse(text);
    // The text of a Year, say, only looks like a number.
    return "string".equals(schema.get("type"))
            && (value instanceof Number || value instanceof Boolean || (value == null && !nullable))
        ? text
        : value;
  }

  /** A type that can hold the wrapper itself gets it, unless the text shows the value within. */
  private @Nullable Object unwrap(@Nullable Object value, List<String> texts) {
    if (!(value instanceof JsonObject object
        && object.size() == 1
        && object.containsKey(WRAPPER))) {
      return value;
    }
    Object inner = object.get(WRAPPER);
    boolean couldBeMeant =
        "object".equals(schema.getOrDefault("type", "object"))
            && (!schema.containsKey("properties")
                || schema.object("properties").containsKey(WRAPPER));
    if (!couldBeMeant) {
      return inner;
    }
    return texts.stream().anyMatch(text -> Objects.equals(parse(text), inner)) ? inner : value;
  }

  private Object blocks(ToolResult result, Class<?> wanted) {
    List<Content> found = result.content().stream().filter(wanted::isInstance).toList();
    if (raw == List.class) {
      return found;
    } else if (raw == Optional.class && found.size() <= 1) {
      return found.stream().findFirst();
    } else if (found.size() == 1) {
      return found.get(0);
    }
    throw new IllegalArgumentException(
        "Expected one %s block but got %s."
            .formatted(wanted.getSimpleName(), kinds(result.content())));
  }

  private static List<String> kinds(List<Content> content) {
    return content.stream().map(Content::type).toList();
  }

  private static @Nullable Object parse(String text) {
    try {
      return text.isBlank() ? text : Json.parse(text);
    } catch (JsonException e) {
      // Binding says what was expected instead.
      return text;
    }
  }

  private static @Nullable Class<?> blockType(Type type) {
    Type block =
        type instanceof ParameterizedType generic
                && (generic.getRawType() == List.class || generic.getRawType() == Optional.class)
            ? generic.getActualTypeArguments()[0]
            : type;
    Type bound = block instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : block;
    return bound instanceof Class<?> raw && Content.class.isAssignableFrom(raw) ? raw : null;
  }
}
