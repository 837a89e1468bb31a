package dev.chela.cli.lint;

import dev.chela.mcp.protocol.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Walks the schemas inside a schema, and not the values in keywords such as {@code default}. */
public final class Subschemas {
  private static final List<String> HOLD_NAMED_SCHEMAS =
      List.of("properties", "patternProperties", "dependentSchemas", "$defs", "definitions");
  private static final List<String> HOLD_SCHEMAS =
      List.of(
          "items",
          "prefixItems",
          "additionalItems",
          "unevaluatedItems",
          "additionalProperties",
          "unevaluatedProperties",
          "propertyNames",
          "oneOf",
          "anyOf",
          "allOf",
          "not",
          "if",
          "then",
          "else",
          "contains");

  private Subschemas() {}

  /** Visits a schema and each one inside it, with its path. */
  public static void forEach(
      @Nullable Object node, String path, BiConsumer<JsonObject, String> visitor) {
    if (node instanceof List<?> schemas) {
      for (int i = 0; i < schemas.size(); i++) {
        forEach(schemas.get(i), path + "[" + i + "]", visitor);
      }
    } else if (node instanceof JsonObject schema) {
      visitor.accept(schema, path);
      for (String keyword : HOLD_NAMED_SCHEMAS) {
        schema
            .object(keyword)
            .forEach((name, child) -> forEach(child, path + "." + keyword + "." + name, visitor));
      }
      for (String keyword : HOLD_SCHEMAS) {
        if (schema.containsKey(keyword)) {
          forEach(schema.get(keyword), path + "." + keyword, visitor);
        }
      }
    }
  }

  /** Returns the regular expressions of a schema itself. */
  public static List<String> patterns(JsonObject schema) {
    List<String> patterns = new ArrayList<>(schema.object("patternProperties").keySet());
    if (schema.get("pattern") instanceof String pattern) {
      patterns.add(pattern);
    }
    return patterns;
  }
}
