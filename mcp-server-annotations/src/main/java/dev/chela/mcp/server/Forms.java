package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.DeclarationException;
import java.util.List;
import java.util.Set;

/** Cuts a type's schema down to the flat subset that elicitation allows. */
final class Forms {
  private static final Set<String> FORMATS = Set.of("email", "uri", "date", "date-time");
  private static final Set<String> KEYWORDS =
      Set.of(
          "type",
          "title",
          "description",
          "default",
          "enum",
          "minLength",
          "maxLength",
          "minimum",
          "maximum",
          "minItems",
          "maxItems");

  private Forms() {}

  static JsonObject single(String name, JsonObject field) {
    return JsonObject.of(
        "type", "object", "properties", JsonObject.of(name, field), "required", List.of(name));
  }

  static JsonObject of(JsonObject schema) {
    if (!schema.containsKey("properties")) {
      throw new DeclarationException(
          "A form needs named fields. Ask for a record, a scalar or an enum.");
    }
    JsonObject.Builder fields = JsonObject.builder();
    for (String name : schema.object("properties").keySet()) {
      fields.put(name, field(name, schema.object("properties").object(name)));
    }
    return JsonObject.of("type", "object", "properties", fields.build())
        .withOptional("required", schema.get("required"));
  }

  /** Drops fields that the form does not have, which a user did not type and cannot remove. */
  static JsonObject known(JsonObject content, JsonObject form) {
    JsonObject.Builder fields = JsonObject.builder();
    form.object("properties").keySet().forEach(name -> fields.putOptional(name, content.get(name)));
    return fields.build();
  }

  private static JsonObject field(String name, JsonObject schema) {
    String type = schema.string("type", "");
    boolean isChoices = type.equals("array") && schema.object("items").containsKey("enum");
    if (!isChoices && !Set.of("string", "number", "integer", "boolean").contains(type)) {
      throw new DeclarationException(
          "The field '"
              + name
              + "' does not fit in a form, which holds only scalars, enums and collections of enums.");
    }
    JsonObject.Builder field = JsonObject.builder();
    schema.forEach(
        (keyword, value) -> {
          if (KEYWORDS.contains(keyword) || (keyword.equals("format") && FORMATS.contains(value))) {
            field.put(keyword, value);
          }
        });
    if (isChoices) {
      field.put(
          "items", JsonObject.of("type", "string", "enum", schema.object("items").get("enum")));
    }
    return field.build();
  }
}
