package dev.chela.mcp.schema.internal.validator;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.internal.patterns.EcmaPattern;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a hand-written schema, which spares an ordinary one the slow steps: loading the
 * validator and the meta-schema, and the search for {@link Contradictions}.
 */
final class SchemaSurvey {
  static final List<String> TYPES =
      List.of("object", "array", "string", "number", "integer", "boolean", "null");

  /** Whether it is surely valid. If not, only the meta-schema and the validator can tell. */
  final boolean ordinary;

  /** Whether it has a keyword that another can contradict. */
  boolean restrictive;

  /** The schema in standard keywords. */
  final JsonObject root;

  final String dialect;

  /** Throws a {@link DeclarationException} for a dialect or pattern that cannot be used. */
  SchemaSurvey(JsonObject written) {
    dialect = SchemaOutline.dialect(written);
    root = written.containsKeyAtAnyDepth("nullable") ? NullableKeyword.rewrite(written) : written;
    // Draft 4 gives several keywords another form.
    boolean valid = !dialect.contains("draft-04");
    for (JsonObject schema : Schemas.all(root)) {
      for (Map.Entry<String, @Nullable Object> keyword : schema.entrySet()) {
        valid &= isValid(keyword.getKey(), keyword.getValue());
      }
    }
    ordinary = valid;
  }

  private boolean isValid(String keyword, @Nullable Object value) {
    switch (keyword) {
      case "allOf", "anyOf", "oneOf", "not", "$ref", "enum", "const" -> restrictive = true;
      default -> restrictive |= keyword.startsWith("max") || keyword.equals("exclusiveMaximum");
    }
    return switch (keyword) {
      case "type" ->
          value instanceof List<?> types
              ? !types.isEmpty() && areNames(types) && TYPES.containsAll(types)
              : value != null && TYPES.contains(value);
      case "title", "description", "format", "$comment", "contentEncoding", "contentMediaType" ->
          value instanceof String;
      case "properties", "$defs", "definitions" ->
          value instanceof JsonObject named && areSchemas(named.values());
      case "patternProperties" ->
          value instanceof JsonObject named
              && arePatterns(named.keySet())
              && areSchemas(named.values());
      case "required" -> value instanceof List<?> names && areNames(names);
      case "allOf", "anyOf", "oneOf", "prefixItems" ->
          value instanceof List<?> parts && !parts.isEmpty() && areSchemas(parts);
      case "enum" -> value instanceof List<?> values && !values.isEmpty() && areDistinct(values);
      case "minLength",
          "maxLength",
          "minItems",
          "maxItems",
          "minProperties",
          "maxProperties",
          "minContains",
          "maxContains" ->
          value instanceof Integer count && count >= 0;
      case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum" -> value instanceof Number;
      case "multipleOf" -> value instanceof Number factor && factor.doubleValue() > 0;
      case "uniqueItems", "readOnly", "writeOnly", "deprecated" -> value instanceof Boolean;
      case "examples" -> value instanceof List;
      case "pattern" -> value instanceof String pattern && arePatterns(List.of(pattern));
      case "$schema" -> value != null && value.equals(root.get("$schema"));
      case "$ref" -> value instanceof String target && leadsToSurveyedSchema(target);
      case "id", "dependencies", "dependentRequired", "dependentSchemas", "contentSchema" -> false;
      default -> Schemas.UNNAMED.contains(keyword) ? isSchema(value) : !keyword.startsWith("$");
    };
  }

  private boolean leadsToSurveyedSchema(String target) {
    return target.equals("#")
        || ((target.startsWith("#/$defs/")
                || target.startsWith("#/definitions/")
                || target.startsWith("#/properties/"))
            && !target.contains("%")
            && isSchema(Schemas.follow(root, target)));
  }

  private boolean isSchema(@Nullable Object value) {
    restrictive |= Boolean.FALSE.equals(value);
    return value instanceof JsonObject || value instanceof Boolean;
  }

  private boolean areSchemas(Iterable<?> values) {
    boolean all = true;
    for (Object value : values) {
      all &= isSchema(value);
    }
    return all;
  }

  private static boolean arePatterns(Iterable<String> patterns) {
    for (String pattern : patterns) {
      var unused = EcmaPattern.compile(pattern);
    }
    return true;
  }

  private static boolean areNames(List<?> names) {
    for (Object name : names) {
      if (!(name instanceof String)) {
        return false;
      }
    }
    return areDistinct(names);
  }

  private static boolean areDistinct(List<?> values) {
    return values.size() < 2 || new HashSet<>(values).size() == values.size();
  }
}
