package dev.chela.mcp.schema.internal.validator;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites OpenAPI's {@code "nullable": true}, which many servers send, in JSON Schema's words. The
 * validator's own support for it misses references and unions, and lets a null into the elements.
 */
final class NullableKeyword {

  /** The keywords that can refuse a null through another schema. */
  private static final List<String> INDIRECT =
      List.of("$ref", "$dynamicRef", "allOf", "oneOf", "not", "if", "then", "else");

  private static final JsonObject NULL = JsonObject.of("type", "null");

  private NullableKeyword() {}

  static JsonObject rewrite(JsonObject root) {
    return Schemas.rewrite(
        root, schema -> schema.isTrue("nullable") ? allowingNull(schema) : schema);
  }

  /** Leaves keywords where they are if it can, since a reference may point into them. */
  private static JsonObject allowingNull(JsonObject schema) {
    if (schema.containsKey("const")) {
      schema = schema.with("enum", Collections.singletonList(schema.get("const"))).without("const");
    }
    schema = adding(adding(schema, "type", "null"), "enum", null);
    JsonObject moved = JsonObject.EMPTY;
    for (String keyword : INDIRECT) {
      moved = moved.withOptional(keyword, schema.get(keyword));
      schema = schema.without(keyword);
    }
    return moved.isEmpty()
        ? adding(schema, "anyOf", NULL)
        : schema.with("anyOf", List.of(moved.withOptional("anyOf", schema.get("anyOf")), NULL));
  }

  private static JsonObject adding(JsonObject schema, String keyword, @Nullable Object choice) {
    Object present = schema.get(keyword);
    if (present == null) {
      return schema;
    }
    List<@Nullable Object> choices =
        new ArrayList<>(present instanceof List<?> several ? several : List.of(present));
    if (!choices.contains(choice)) {
      choices.add(choice);
    }
    return schema.with(keyword, choices);
  }
}
