package dev.chela.mcp.schema.internal.validator;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.internal.model.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What can be told about a hand-written schema at start-up, without loading the validator. */
final class SchemaOutline {
  /** The keywords whose value is an object of schemas. */
  static final List<String> NAMED =
      List.of(
          "properties",
          "patternProperties",
          "dependentSchemas",
          "dependencies",
          "$defs",
          "definitions");

  /** The keywords whose value is a schema, or a list of them. */
  static final List<String> UNNAMED =
      List.of(
          "allOf",
          "anyOf",
          "oneOf",
          "not",
          "if",
          "then",
          "else",
          "items",
          "prefixItems",
          "additionalItems",
          "unevaluatedItems",
          "contains",
          "additionalProperties",
          "unevaluatedProperties",
          "propertyNames");

  private static final List<String> DIALECTS =
      List.of(
          "https://json-schema.org/draft/2020-12/schema",
          "https://json-schema.org/draft/2019-09/schema",
          "http://json-schema.org/draft-07/schema#",
          "http://json-schema.org/draft-06/schema#",
          "http://json-schema.org/draft-04/schema#");

  private SchemaOutline() {}

  /** Returns the id of a schema's dialect. People write one with either scheme, and "#" or none. */
  static String dialect(JsonObject schema) {
    if (!schema.containsKey("$schema")) {
      return DIALECTS.get(0);
    }
    for (String dialect : DIALECTS) {
      if (bare(dialect).equals(bare(schema.string("$schema", "")))) {
        return dialect;
      }
    }
    throw new DeclarationException(
        "The schema's dialect "
            + Json.describe(schema.get("$schema"))
            + " is not supported. Leave $schema out for 2020-12, or use one of "
            + Problems.choices(DIALECTS)
            + ".");
  }

  private static String bare(String id) {
    return id.replace("https://", "http://").replace("/schema#", "/schema");
  }

  /** Returns whether an address is that of a meta-schema in the validator's jar. */
  static boolean isBundled(String address) {
    return address.matches(
        "https?://json-schema\\.org/(draft-0[467]/schema|draft/20(19-09|20-12)/(schema|meta/[a-z-]+))(#.*)?");
  }

  /** Returns whether this is the schema of a tool that declares no arguments. */
  static boolean takesAnyObject(JsonObject schema) {
    return "object".equals(schema.get("type"))
        && schema.size() == (JsonObject.EMPTY.equals(schema.get("properties")) ? 2 : 1);
  }

  /** Returns a schema and all those within it. */
  static List<JsonObject> subschemas(JsonObject root) {
    List<JsonObject> schemas = new ArrayList<>(List.of(root));
    for (int i = 0; i < schemas.size(); i++) {
      JsonObject schema = schemas.get(i);
      for (Map.Entry<String, @Nullable Object> keyword : schema.entrySet()) {
        if (NAMED.contains(keyword.getKey())) {
          addSchemas(schema.object(keyword.getKey()).values(), schemas);
        } else if (UNNAMED.contains(keyword.getKey())) {
          addSchemas(keyword.getValue(), schemas);
        }
      }
    }
    return schemas;
  }

  /** Returns whether an id changes what references mean, which is left to the validator. */
  static boolean hasIds(List<JsonObject> schemas) {
    for (JsonObject schema : schemas) {
      if (schema.containsKey("$id") || schema.containsKey("id")) {
        return true;
      }
    }
    return false;
  }

  static void checkReferences(JsonObject root) {
    List<JsonObject> schemas = subschemas(root);
    if (hasIds(schemas)) {
      return;
    }
    for (JsonObject schema : schemas) {
      String target = schema.string("$ref", schema.string("$dynamicRef", "#"));
      if (!target.isEmpty() && !target.startsWith("#") && !isBundled(target)) {
        throw outside(target);
      } else if (target.startsWith("#/") && !target.contains("%") && follow(root, target) == null) {
        throw new DeclarationException(
            "The schema's $ref "
                + Json.describe(target)
                + " points to nothing. Correct it, or add the definition.");
      }
    }
  }

  static DeclarationException outside(String target) {
    // An address may carry a password or a token.
    String shown = target.replaceFirst("//[^/]*@", "//").replaceFirst("\\?.*", "");
    return new DeclarationException(
        "The schema refers to "
            + Json.describe(shown)
            + ", which is outside it and is never fetched. Copy the definition into $defs.");
  }

  private static void addSchemas(@Nullable Object value, List<JsonObject> schemas) {
    if (value instanceof JsonObject schema) {
      schemas.add(schema);
    } else if (value instanceof Iterable<?> several) {
      for (Object each : several) {
        addSchemas(each, schemas);
      }
    }
  }

  /** Returns what a reference such as {@code #/$defs/a} points to, or null. */
  static @Nullable Object follow(JsonObject root, String reference) {
    Object at = root;
    String[] steps = reference.split("/", -1);
    for (int i = 1; i < steps.length; i++) {
      if (at instanceof List<?> list && steps[i].matches("[0-9]{1,9}")) {
        int index = Integer.parseInt(steps[i]);
        at = index < list.size() ? list.get(index) : null;
      } else {
        at =
            at instanceof JsonObject object
                ? object.get(steps[i].replace("~1", "/").replace("~0", "~"))
                : null;
      }
    }
    return at;
  }
}
