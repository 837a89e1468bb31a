package dev.chela.mcp.schema.internal.validator;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.internal.binding.DecimalModel;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.patterns.EcmaPattern;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds why no value can pass a valid schema. It looks only at what every value must have, and
 * reports only what is certain, so some impossible schemas get by.
 */
final class Contradictions {
  private static final int MAX_STEPS = 10_000;
  private static final int MAX_DEPTH = 64;

  private final JsonObject root;

  /** Up to draft 7, the keywords beside a $ref do not count. */
  private final boolean refStandsAlone;

  /** The lists of schemas that are being searched, outermost first. */
  private final List<List<?>> open = new ArrayList<>();

  private int steps;

  private Contradictions(JsonObject root, String dialect) {
    this.root = root;
    refStandsAlone = dialect.contains("draft-0");
  }

  static void refuse(JsonObject root, String dialect) {
    List<JsonObject> parts = Schemas.all(root);
    Problems found =
        SchemaOutline.hasIds(parts.subList(1, parts.size()))
            ? null
            : new Contradictions(root, dialect).find(List.of(root));
    if (found != null) {
      throw new DeclarationException("No value can pass the schema. " + found.describe("At"));
    }
  }

  /** Returns why no value passes all of these schemas, or null. */
  private @Nullable Problems find(List<?> schemas) {
    if (++steps > MAX_STEPS || open.size() > MAX_DEPTH) {
      return null;
    }
    List<JsonObject> all = new ArrayList<>();
    for (Object schema : schemas) {
      Problems found = gather(schema, all, new ArrayList<>());
      if (found != null) {
        return found;
      }
    }
    if (open.contains(all)) {
      return Problems.of("it must contain itself without end. Make it optional.");
    }
    open.add(all);
    Problems found = inKinds(all);
    found = found != null ? found : inUnions(all);
    open.remove(open.size() - 1);
    return found;
  }

  /** Adds a schema and those that apply with it. {@code way} has the references that led here. */
  private @Nullable Problems gather(@Nullable Object part, List<JsonObject> all, List<String> way) {
    if (!(part instanceof JsonObject schema) || ++steps > MAX_STEPS || way.size() > MAX_DEPTH) {
      return Boolean.FALSE.equals(part) ? Problems.of("its schema is false. Remove it.") : null;
    }
    String target = schema.string("$ref", "");
    if (way.contains(target)) {
      return Problems.of("its $ref leads back to itself. Point it at a definition.");
    } else if (Schemas.isLocal(target) && !target.contains("%")) {
      List<String> further = new ArrayList<>(way);
      further.add(target);
      Problems found = gather(Schemas.follow(root, target), all, further);
      if (found != null) {
        return found;
      }
    }
    if (refStandsAlone && !target.isEmpty()) {
      return null;
    } else if (JsonObject.EMPTY.equals(schema.get("not")) || schema.isTrue("not")) {
      return Problems.of("its \"not\" forbids every value. Remove it.");
    }
    all.add(schema);
    for (Object each : schema.list("allOf")) {
      Problems found = gather(each, all, way);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** Tries each branch of the first union together with all the rest. */
  private @Nullable Problems inUnions(List<JsonObject> all) {
    for (JsonObject schema : all) {
      String keyword = schema.containsKey("anyOf") ? "anyOf" : "oneOf";
      Problems first = null;
      for (Object branch : schema.list(keyword)) {
        List<@Nullable Object> chosen = new ArrayList<>();
        for (JsonObject other : all) {
          // The schemas under $ref and allOf are in the list already.
          JsonObject rest = other.equals(schema) ? other.without(keyword) : other;
          chosen.add(rest.without("$ref").without("allOf"));
        }
        chosen.add(branch);
        Problems found = find(chosen);
        if (found == null) {
          return null;
        }
        first = first != null ? first : found;
      }
      if (first != null) {
        return first;
      }
    }
    return null;
  }

  private @Nullable Problems inKinds(List<JsonObject> all) {
    List<String> kinds = new ArrayList<>(SchemaSurvey.TYPES);
    for (JsonObject schema : all) {
      if (schema.containsKey("type")) {
        keep(kinds, schema.get("type") instanceof String one ? List.of(one) : schema.list("type"));
      }
      // Draft 4 has no const, so there it is only a note.
      boolean constant =
          schema.containsKey("const") && !root.string("$schema", "").contains("draft-04");
      if (constant || schema.containsKey("enum")) {
        List<String> listed = new ArrayList<>();
        for (Object value :
            constant ? Collections.singletonList(schema.get("const")) : schema.list("enum")) {
          listed.add(Model.typeOf(value));
        }
        keep(kinds, listed);
      }
    }
    Problems first = null;
    for (String kind : kinds) {
      Problems found =
          switch (kind) {
            case "object" -> inObject(all);
            case "array" -> inArray(all);
            case "string" -> inRange(all, "minLength", "maxLength");
            case "number", "integer" -> inNumber(all);
            default -> null;
          };
      if (found == null) {
        return null;
      }
      first = first != null ? first : found;
    }
    return first != null
        ? first
        : Problems.of("its type, enum and const have no value in common. Make them agree.");
  }

  private static void keep(List<String> kinds, List<?> allowed) {
    List<@Nullable Object> wider = new ArrayList<>(allowed);
    if (wider.contains("number")) {
      wider.add("integer");
    }
    kinds.retainAll(wider);
  }

  private static @Nullable Problems inNumber(List<JsonObject> all) {
    Problems found = null;
    for (String low : List.of("minimum", "exclusiveMinimum")) {
      for (String high : List.of("maximum", "exclusiveMaximum")) {
        found = found != null ? found : inRange(all, low, high);
      }
    }
    return found;
  }

  private static @Nullable Problems inRange(List<JsonObject> all, String low, String high) {
    BigDecimal from = tightest(all, low, 1);
    BigDecimal to = tightest(all, high, -1);
    boolean exclusive = low.startsWith("exclusive") || high.startsWith("exclusive");
    return from == null || to == null || from.compareTo(to) < (exclusive ? 0 : 1)
        ? null
        : Problems.of(low + " is " + from + ", but " + high + " is " + to + ". Correct one.");
  }

  private static @Nullable BigDecimal tightest(List<JsonObject> all, String keyword, int side) {
    BigDecimal tightest = null;
    for (JsonObject schema : all) {
      BigDecimal limit =
          schema.get(keyword) instanceof Number number ? DecimalModel.decimal(number) : null;
      if (limit != null && (tightest == null || limit.compareTo(tightest) * side > 0)) {
        tightest = limit;
      }
    }
    return tightest;
  }

  private @Nullable Problems inArray(List<JsonObject> all) {
    Problems found = inRange(all, "minItems", "maxItems");
    BigDecimal least = tightest(all, "minItems", 1);
    if (found != null || least == null || least.signum() == 0) {
      return found;
    }
    List<@Nullable Object> first = new ArrayList<>();
    for (JsonObject schema : all) {
      first.add(schema.containsKey("prefixItems") ? null : schema.get("items"));
    }
    found = find(first);
    return found == null ? null : found.at(0);
  }

  private @Nullable Problems inObject(List<JsonObject> all) {
    BigDecimal most = tightest(all, "maxProperties", -1);
    for (JsonObject schema : all) {
      List<?> required = schema.list("required");
      if (most != null && most.compareTo(BigDecimal.valueOf(required.size())) < 0) {
        return Problems.of("it requires more members than maxProperties allows. Correct one.");
      }
      for (Object each : required) {
        String name = String.valueOf(each);
        Problems found = inMember(all, name);
        if (found != null) {
          return found.at(name);
        }
      }
    }
    return inRange(all, "minProperties", "maxProperties");
  }

  private @Nullable Problems inMember(List<JsonObject> all, String name) {
    List<@Nullable Object> own = new ArrayList<>();
    for (JsonObject schema : all) {
      List<@Nullable Object> declared = declared(schema, name);
      own.addAll(declared);
      // Any other schema that applies here might evaluate the member.
      String rest =
          schema.containsKey("additionalProperties") || refStandsAlone || appliesOthers(schema)
              ? "additionalProperties"
              : "unevaluatedProperties";
      if (declared.isEmpty() && Boolean.FALSE.equals(schema.get(rest))) {
        return Problems.of("it is required, but " + rest + " forbids it. Add it to properties.");
      } else if (declared.isEmpty()) {
        own.add(schema.get(rest));
      }
    }
    return find(own);
  }

  private boolean appliesOthers(JsonObject schema) {
    // A union's search takes keywords out of the schemas, so only the root is as it was written.
    if (!schema.equals(root)) {
      return true;
    }
    for (String keyword : schema.keySet()) {
      if (keyword.endsWith("Of")
          || keyword.endsWith("Ref")
          || List.of("$ref", "if", "dependentSchemas", "dependencies").contains(keyword)) {
        return true;
      }
    }
    return false;
  }

  private static List<@Nullable Object> declared(JsonObject schema, String name) {
    List<@Nullable Object> declared = new ArrayList<>();
    if (schema.object("properties").containsKey(name)) {
      declared.add(schema.object("properties").get(name));
    }
    for (Map.Entry<String, @Nullable Object> each : schema.object("patternProperties").entrySet()) {
      if (EcmaPattern.compile(each.getKey()).matcher(name).find()) {
        declared.add(each.getValue());
      }
    }
    return declared;
  }
}
