package dev.chela.mcp.schema.internal.validator;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import dev.chela.mcp.schema.internal.binding.DecimalModel;
import dev.chela.mcp.schema.internal.binding.Model;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Passes good values of {@linkplain SchemaSurvey#ordinary ordinary} schemas, so that most programs
 * never load the validator. It never refuses: what it does not pass goes to the validator.
 */
final class QuickCheck {
  private QuickCheck() {}

  static boolean passes(JsonObject root, @Nullable Object json) {
    return passes(root, root, json, 0);
  }

  private static boolean passes(
      JsonObject root, @Nullable Object part, @Nullable Object json, int depth) {
    if (depth > Model.MAX_DEPTH || Boolean.FALSE.equals(part) || isHuge(json)) {
      return false;
    }
    JsonObject schema = part instanceof JsonObject object ? object : JsonObject.EMPTY;
    for (Map.Entry<String, @Nullable Object> keyword : schema.entrySet()) {
      if (!meets(keyword.getKey(), keyword.getValue(), json)) {
        return false;
      }
    }
    if (schema.containsKey("$ref") || schema.containsKey("anyOf")) {
      Object next = next(root, schema, json);
      return next != null && passes(root, next, json, depth + 1);
    } else if (json instanceof JsonObject object) {
      JsonObject properties = schema.object("properties");
      Object others = schema.get("additionalProperties");
      for (Map.Entry<String, @Nullable Object> member : object.entrySet()) {
        Object declared = properties.get(member.getKey());
        if (!passes(root, declared != null ? declared : others, member.getValue(), depth + 1)) {
          return false;
        }
      }
    } else if (json instanceof List<?> elements) {
      Object items = schema.get("items");
      for (Object element : elements) {
        if (!passes(root, items, element, depth + 1)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Returns the one schema to go on with. Following more could take exponential time. */
  private static @Nullable Object next(JsonObject root, JsonObject schema, @Nullable Object json) {
    if (schema.containsKey("properties")
        || schema.containsKey("additionalProperties")
        || schema.containsKey("items")) {
      return null;
    } else if (schema.get("$ref") instanceof String target) {
      return schema.containsKey("anyOf") ? null : Schemas.follow(root, target);
    }
    for (Object branch : schema.list("anyOf")) {
      if (branch instanceof JsonObject object
          && (object.containsKey("type") ? hasType(object.get("type"), json) : json != null)) {
        return branch;
      }
    }
    return null;
  }

  private static boolean meets(String keyword, @Nullable Object rule, @Nullable Object json) {
    return switch (keyword) {
      case "type" -> hasType(rule, json);
      case "enum" -> rule instanceof List<?> values && values.contains(json);
      case "const" -> rule != null && rule.equals(json);
      case "required" ->
          !(json instanceof JsonObject object)
              || (rule instanceof List<?> names && object.keySet().containsAll(names));
      case "minimum" -> !(json instanceof Number) || isAtMost(rule, json);
      case "maximum" -> !(json instanceof Number) || isAtMost(json, rule);
      case "minLength" -> !(json instanceof String text) || isAtMost(rule, length(text));
      case "maxLength" -> !(json instanceof String text) || isAtMost(length(text), rule);
      case "minItems" -> !(json instanceof List<?> list) || isAtMost(rule, list.size());
      case "maxItems" -> !(json instanceof List<?> list) || isAtMost(list.size(), rule);
      case "properties", "additionalProperties", "items", "anyOf", "$defs", "definitions" -> true;
      case "exclusiveMinimum",
          "exclusiveMaximum",
          "multipleOf",
          "pattern",
          "uniqueItems",
          "minProperties",
          "maxProperties" ->
          false;
      default -> !Schemas.NAMED.contains(keyword) && !Schemas.UNNAMED.contains(keyword);
    };
  }

  private static boolean hasType(@Nullable Object type, @Nullable Object json) {
    String kind = Model.typeOf(json);
    boolean whole = json instanceof Integer || json instanceof Long;
    return type instanceof List<?> several
        ? several.contains(kind) || (whole && several.contains("integer"))
        : kind.equals(type) || (whole && "integer".equals(type));
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  private static boolean isAtMost(@Nullable Object low, @Nullable Object high) {
    BigDecimal from = DecimalModel.decimal(low);
    BigDecimal to = DecimalModel.decimal(high);
    return from != null && to != null && from.compareTo(to) <= 0;
  }

  private static boolean isHuge(@Nullable Object json) {
    if (!(json instanceof Number) || json instanceof Integer || json instanceof Long) {
      return false;
    }
    BigDecimal exact = DecimalModel.decimal(json);
    return exact == null || !DecimalModel.isBounded(exact);
  }
}
