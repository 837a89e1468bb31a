package dev.chela.mcp.schema.internal.validator;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.internal.binding.Problems;
import java.util.List;

/** What can be told about a hand-written schema at start-up, without loading the validator. */
final class SchemaOutline {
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
        "The schema's dialect %s is not supported. Leave $schema out for 2020-12, or use one of %s."
            .formatted(Json.describe(schema.get("$schema")), Problems.choices(DIALECTS)));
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
    List<JsonObject> schemas = Schemas.all(root);
    if (hasIds(schemas)) {
      return;
    }
    for (JsonObject schema : schemas) {
      String target = schema.string("$ref", schema.string("$dynamicRef", "#"));
      if (!target.isEmpty() && !target.startsWith("#") && !isBundled(target)) {
        throw outside(target);
      } else if (target.startsWith("#/")
          && !target.contains("%")
          && Schemas.follow(root, target) == null) {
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
}
