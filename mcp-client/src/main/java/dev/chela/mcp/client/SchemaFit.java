package dev.chela.mcp.client;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Compares the schema of a Java declaration with a tool's. It reports only what is plainly wrong:
 * whatever it cannot judge is left to the call.
 */
final class SchemaFit {
  private static final int MAX_DEPTH = 32;

  private final JsonObject ourRoot;
  private final JsonObject theirRoot;
  private final boolean sending;
  private final List<String> problems = new ArrayList<>();

  /** The pairs being compared, since schemas can be recursive. */
  private final Set<List<JsonObject>> open = new HashSet<>();

  private SchemaFit(JsonObject ourRoot, JsonObject theirRoot, boolean sending) {
    this.ourRoot = ourRoot;
    this.theirRoot = theirRoot;
    this.sending = sending;
  }

  static List<String> ofArguments(JsonObject ours, JsonObject theirs) {
    SchemaFit fit = new SchemaFit(ours, theirs, true);
    fit.compare(ours, theirs, "argument $");
    return fit.problems;
  }

  static List<String> ofResult(JsonObject ours, JsonObject theirs, JsonObject theirRoot) {
    SchemaFit fit = new SchemaFit(ours, theirRoot, false);
    fit.compare(ours, theirs, "result $");
    return fit.problems;
  }

  private void compare(JsonObject ourSchema, JsonObject theirSchema, String path) {
    JsonObject ours = resolve(ourSchema, ourRoot);
    JsonObject theirs = resolve(theirSchema, theirRoot);
    Set<String> ourTypes = types(ours, ourRoot);
    Set<String> theirTypes = types(theirs, theirRoot);
    List<JsonObject> pair = List.of(ours, theirs);
    if (areApart(widen(ourTypes), widen(theirTypes))) {
      differ(path, String.join(" or ", ourTypes), String.join(" or ", theirTypes));
    } else if (areApart(ours.list("enum"), theirs.list("enum"))) {
      differ(path, Json.describe(ours.list("enum")), Json.describe(theirs.list("enum")));
    } else if (open.add(pair)) {
      if (ours.containsKey("items")) {
        compare(ours.object("items"), theirs.object("items"), path + "[*]");
      } else if (ours.containsKey("properties")) {
        compareMembers(ours, theirs, path);
      } else if (ours.get("additionalProperties") instanceof JsonObject values) {
        compare(values, theirs.object("additionalProperties"), path + ".*");
      }
      open.remove(pair);
    }
  }

  private void compareMembers(JsonObject ours, JsonObject theirs, String path) {
    JsonObject ourMembers = ours.object("properties");
    JsonObject theirMembers = theirs.object("properties");
    List<String> ourRequired = ours.strings("required");
    for (String name : ourMembers.keySet()) {
      if (theirMembers.containsKey(name)) {
        compare(ourMembers.object(name), theirMembers.object(name), path + "." + name);
      } else if (listsEveryMember(theirs)
          && !theirs.strings("required").contains(name)
          && (sending || ourRequired.contains(name))) {
        problems.add(
            "%s.%s is not known to the tool.%s"
                .formatted(path, name, Spelling.suggestion(name, theirMembers.keySet())));
      }
    }
    for (String name : sending ? theirs.strings("required") : List.<String>of()) {
      if (!ourMembers.containsKey(name)) {
        problems.add(path + "." + name + " is required by the tool, but is not declared.");
      } else if (!ourRequired.contains(name) && !ourMembers.object(name).containsKey("default")) {
        problems.add(path + "." + name + " is required by the tool, but is declared optional.");
      }
    }
  }

  private void differ(String path, String ours, String theirs) {
    problems.add(
        "%s is declared as %s, but the tool %s %s."
            .formatted(path, ours, sending ? "takes" : "gives", theirs));
  }

  /** Most servers do not forbid other members, but drop them, which is as bad. */
  private static boolean listsEveryMember(JsonObject schema) {
    Object others = schema.get("additionalProperties");
    return (others == null ? schema.containsKey("properties") : others.equals(false))
        && Stream.of(
                "patternProperties", "allOf", "anyOf", "oneOf", "$ref", "if", "dependentSchemas")
            .noneMatch(schema::containsKey);
  }

  /** Follows local references, and looks through a union with null. */
  private static JsonObject resolve(JsonObject start, JsonObject root) {
    JsonObject schema = start;
    for (int i = 0; i < MAX_DEPTH && !schema.containsKey("properties"); i++) {
      String reference = schema.string("$ref", "");
      List<JsonObject> choices = choices(schema);
      if (Schemas.isLocal(reference)) {
        schema =
            Schemas.follow(root, reference) instanceof JsonObject found ? found : JsonObject.EMPTY;
      } else if (choices.size() == 1) {
        schema = choices.get(0);
      } else {
        break;
      }
    }
    return schema;
  }

  private static List<JsonObject> choices(JsonObject schema) {
    return schema
        .objects(schema.containsKey("anyOf") ? "anyOf" : "oneOf", choice -> choice)
        .stream()
        .filter(choice -> !"null".equals(choice.get("type")))
        .toList();
  }

  /** Returns the types that a schema allows beside null, or none if it does not say. */
  private static Set<String> types(JsonObject schema, JsonObject root) {
    Set<String> types = Schemas.types(schema);
    for (JsonObject choice : types.isEmpty() ? choices(schema) : List.<JsonObject>of()) {
      Set<String> more = Schemas.types(resolve(choice, root));
      if (more.isEmpty()) {
        return more;
      }
      types.addAll(more);
    }
    return types;
  }

  /** JavaScript servers say "number" for counts, too. */
  private static List<String> widen(Set<String> types) {
    return types.stream().map(type -> type.equals("integer") ? "number" : type).toList();
  }

  private static boolean areApart(List<?> ours, List<?> theirs) {
    return !ours.isEmpty() && !theirs.isEmpty() && Collections.disjoint(ours, theirs);
  }
}
