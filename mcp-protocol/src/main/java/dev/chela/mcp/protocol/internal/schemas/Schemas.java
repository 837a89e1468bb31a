package dev.chela.mcp.protocol.internal.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.JsonObject;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds the schemas inside a JSON Schema, and what its references point to. */
public final class Schemas {
  /** The keywords whose value is an object of schemas. */
  public static final List<String> NAMED =
      List.of(
          "properties",
          "patternProperties",
          "dependentSchemas",
          "dependencies",
          "$defs",
          "definitions");

  /** The keywords whose value is a schema, or a list of them. */
  public static final List<String> UNNAMED =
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

  /** The keywords whose value is data, however much it looks like a schema. */
  public static final List<String> DATA = List.of("const", "enum", "default", "examples");

  private final List<JsonObject> found = new ArrayList<>();
  private final List<String> paths = new ArrayList<>();

  private Schemas(JsonObject root, String path) {
    walk(root, path);
  }

  /** Returns a schema, and then all those within it. */
  public static List<JsonObject> all(JsonObject root) {
    return new Schemas(root, "").found;
  }

  /** Visits {@link #all} the schemas, each with its path from {@code path} on. */
  public static void forEach(JsonObject root, String path, BiConsumer<JsonObject, String> visitor) {
    Schemas all = new Schemas(root, path);
    for (int i = 0; i < all.found.size(); i++) {
      visitor.accept(all.found.get(i), all.paths.get(i));
    }
  }

  private void walk(@Nullable Object node, String path) {
    if (node instanceof List<?> several) {
      for (int i = 0; i < several.size(); i++) {
        walk(several.get(i), path + "[" + i + "]");
      }
    } else if (node instanceof JsonObject schema) {
      found.add(schema);
      paths.add(path);
      for (String keyword : NAMED) {
        JsonObject named = schema.object(keyword);
        for (String name : named.keySet()) {
          walk(named.get(name), path + "." + keyword + "." + name);
        }
      }
      for (String keyword : UNNAMED) {
        if (schema.containsKey(keyword)) {
          walk(schema.get(keyword), path + "." + keyword);
        }
      }
    }
  }

  /**
   * Returns a copy in which every schema is changed, the innermost first. That includes objects
   * under unknown keywords, since a reference can point at them.
   */
  public static JsonObject rewrite(JsonObject schema, UnaryOperator<JsonObject> change) {
    JsonObject.Builder copy = JsonObject.builder();
    for (String keyword : schema.keySet()) {
      Object value = schema.get(keyword);
      if (NAMED.contains(keyword) && value instanceof JsonObject named) {
        JsonObject.Builder parts = JsonObject.builder();
        named.forEach((name, part) -> parts.put(name, rewriteAny(part, change)));
        copy.put(keyword, parts.build());
      } else {
        copy.put(keyword, DATA.contains(keyword) ? value : rewriteAny(value, change));
      }
    }
    return change.apply(copy.build());
  }

  private static @Nullable Object rewriteAny(
      @Nullable Object node, UnaryOperator<JsonObject> change) {
    if (node instanceof List<?> several) {
      return several.stream().map(each -> rewriteAny(each, change)).toList();
    }
    return node instanceof JsonObject schema ? rewrite(schema, change) : node;
  }

  /** Returns whether a reference is a JSON Pointer into its own document. */
  public static boolean isLocal(String reference) {
    return reference.equals("#") || reference.startsWith("#/");
  }

  /** Returns what a reference such as {@code #/$defs/a} points to; null if nothing in this root. */
  public static @Nullable Object follow(JsonObject root, String reference) {
    Object at = isLocal(reference) ? root : null;
    try {
      String pointer =
          reference.contains("%")
              ? URLDecoder.decode(reference.replace("+", "%2B"), UTF_8)
              : reference;
      String[] steps = pointer.split("/", -1);
      for (int i = 1; i < steps.length; i++) {
        if (at instanceof List<?> list) {
          at = list.get(Integer.parseInt(steps[i]));
        } else {
          at =
              at instanceof JsonObject object
                  ? object.get(steps[i].replace("~1", "/").replace("~0", "~"))
                  : null;
        }
      }
      return at;
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return null;
    }
  }

  /** Returns the types that a schema itself names beside null, in alphabetical order. */
  public static Set<String> types(JsonObject schema) {
    Set<String> types =
        new TreeSet<>(
            schema.get("type") instanceof String one ? List.of(one) : schema.strings("type"));
    types.remove("null");
    return types;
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
