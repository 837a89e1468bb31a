package dev.chela.cli.arguments;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a JSON Schema says about a value's type. It validates nothing, which is the server's job,
 * and takes what it cannot follow, such as a reference to another document, as allowing anything.
 */
public final class Schema {
  private static final List<String> COMBINATIONS = List.of("allOf", "anyOf", "oneOf");

  private final JsonObject root;

  /** The value fits one of these. None means that nothing is known. */
  private final List<JsonObject> choices;

  private Schema(JsonObject root, List<JsonObject> choices) {
    this.root = root;
    this.choices = choices;
  }

  /** Returns the schema of a tool's arguments. */
  public static Schema of(JsonObject inputSchema) {
    return new Schema(inputSchema, List.of(inputSchema));
  }

  /** Returns the names of the declared properties, in order. */
  public Set<String> propertyNames() {
    Set<String> names = new LinkedHashSet<>();
    parts().forEach(part -> names.addAll(part.object("properties").keySet()));
    return names;
  }

  /** Returns whether a property must always be given. */
  public boolean requires(String name) {
    return parts(List.of("allOf")).stream()
        .anyMatch(part -> part.strings("required").contains(name));
  }

  /** Returns the schema of a property. */
  public Schema property(String name) {
    return new Schema(root, schemas(declarations(name)));
  }

  /** Returns the first description that the schema has, or an empty string. */
  public String description() {
    return keyword("description") instanceof String description ? description : "";
  }

  /** Returns the allowed types or values as people read them, such as {@code integer or null}. */
  public String summary() {
    return alternatives(type -> type);
  }

  /** Like {@link #summary}, for a sentence: {@code an integer or null}. */
  String expected() {
    return alternatives(
        type -> (type.equals("null") ? "" : type.matches("[aeiou].*") ? "an " : "a ") + type);
  }

  /** Returns the first value that a keyword has, or null. */
  @Nullable Object keyword(String name) {
    return parts().stream()
        .map(part -> part.get(name))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /**
   * Returns the schema of what an array or a map holds, or null if it is neither or does not say.
   */
  @Nullable Schema contents() {
    Object held = keyword(names("array") ? "items" : "additionalProperties");
    return held instanceof JsonObject schema && !schema.isEmpty() && propertyNames().isEmpty()
        ? new Schema(root, List.of(schema))
        : null;
  }

  String alternatives(UnaryOperator<String> typeName) {
    Set<String> names = new LinkedHashSet<>();
    for (JsonObject form : forms()) {
      List<@Nullable Object> values = values(form);
      (values.isEmpty() ? types(form).stream().map(typeName) : values.stream().map(Json::describe))
          .forEach(names::add);
    }
    return names.isEmpty() ? "any" : String.join(" or ", names);
  }

  /** Returns whether a property is declared, by name or by a rule for all the others. */
  boolean declares(String name) {
    return !declarations(name).isEmpty();
  }

  /** Returns whether undeclared properties are forbidden. */
  boolean isClosed() {
    return parts().stream()
        .anyMatch(
            part ->
                Boolean.FALSE.equals(part.get("additionalProperties"))
                    || Boolean.FALSE.equals(part.get("unevaluatedProperties")));
  }

  /** Returns the schema of an array's element. */
  Schema element(int index) {
    List<@Nullable Object> found = new ArrayList<>();
    for (JsonObject part : parts()) {
      // Before draft 2020-12, a tuple's elements were listed under "items".
      List<@Nullable Object> tuple =
          part.list(part.containsKey("prefixItems") ? "prefixItems" : "items");
      found.add(index < tuple.size() ? tuple.get(index) : part.get("items"));
    }
    return new Schema(root, schemas(found));
  }

  /** Returns whether the schema names a JSON type, or has a listed value of it. */
  boolean names(String type) {
    return forms().stream().anyMatch(form -> types(form).contains(type));
  }

  /** Returns whether a value's type is allowed and, where values are listed, the value too. */
  boolean allows(@Nullable Object value) {
    return forms().stream()
        .anyMatch(
            form -> fits(value, form) && (values(form).isEmpty() || values(form).contains(value)));
  }

  /** Returns whether a value's type is allowed. */
  boolean allowsTypeOf(@Nullable Object value) {
    return forms().stream().anyMatch(form -> fits(value, form));
  }

  private List<@Nullable Object> declarations(String name) {
    List<@Nullable Object> named = new ArrayList<>();
    List<@Nullable Object> others = new ArrayList<>();
    for (JsonObject part : parts()) {
      named.add(part.object("properties").get(name));
      part.object("patternProperties")
          .forEach((pattern, schema) -> named.add(matches(pattern, name) ? schema : null));
      others.add(part.get("additionalProperties"));
    }
    named.removeIf(Objects::isNull);
    others.removeIf(schema -> schema == null || schema.equals(false));
    return named.isEmpty() ? others : named;
  }

  private List<JsonObject> parts() {
    return parts(COMBINATIONS);
  }

  /** Returns the choices, with every schema that they refer to or combine. */
  private List<JsonObject> parts(List<String> combinations) {
    List<JsonObject> parts = new ArrayList<>();
    Set<JsonObject> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Deque<JsonObject> next = new ArrayDeque<>(choices); !next.isEmpty(); ) {
      JsonObject part = next.remove();
      if (seen.add(part)) {
        parts.add(part);
        next.add(referenced(part));
        combinations.forEach(keyword -> next.addAll(schemas(part.list(keyword))));
      }
    }
    return parts;
  }

  /** Returns the alternatives, each of which states its types itself or allows anything. */
  private List<JsonObject> forms() {
    IdentityHashMap<JsonObject, List<JsonObject>> known = new IdentityHashMap<>();
    List<JsonObject> forms = new ArrayList<>();
    choices.forEach(choice -> forms.addAll(forms(choice, known)));
    return choices.isEmpty() ? List.of(JsonObject.EMPTY) : forms;
  }

  private List<JsonObject> forms(
      JsonObject schema, IdentityHashMap<JsonObject, List<JsonObject>> known) {
    List<JsonObject> anything = List.of(JsonObject.EMPTY);
    if (!types(schema).isEmpty()) {
      return List.of(schema);
    }
    // Entered before going deeper, so that a cycle of references ends.
    List<JsonObject> earlier = known.putIfAbsent(schema, anything);
    if (earlier != null) {
      return earlier;
    }
    List<JsonObject> forms =
        Stream.of("anyOf", "oneOf")
            .flatMap(keyword -> schemas(schema.list(keyword)).stream())
            .flatMap(branch -> forms(branch, known).stream())
            .distinct()
            .toList();
    List<JsonObject> constraints = new ArrayList<>(schemas(schema.list("allOf")));
    constraints.add(referenced(schema));
    for (JsonObject constraint : constraints) {
      if (forms.isEmpty() || forms.equals(anything)) {
        forms = forms(constraint, known);
      }
    }
    known.put(schema, forms);
    return forms;
  }

  private JsonObject referenced(JsonObject schema) {
    return Schemas.follow(root, schema.string("$ref", "")) instanceof JsonObject found
        ? found
        : JsonObject.EMPTY;
  }

  private static boolean fits(@Nullable Object value, JsonObject form) {
    List<String> types = types(form);
    String type = typeOf(value);
    return types.isEmpty()
        || types.contains(type)
        || (type.equals("integer") && types.contains("number"));
  }

  private static List<String> types(JsonObject form) {
    List<String> types = new ArrayList<>(form.strings("type"));
    if (form.get("type") instanceof String type) {
      types.add(type);
    } else if (types.isEmpty()) {
      values(form).forEach(value -> types.add(typeOf(value)));
    }
    // Servers made from OpenAPI descriptions say it this way.
    if (!types.isEmpty() && form.isTrue("nullable")) {
      types.add("null");
    }
    return types;
  }

  private static List<@Nullable Object> values(JsonObject form) {
    return form.containsKey("const")
        ? Collections.singletonList(form.get("const"))
        : form.list("enum");
  }

  private static String typeOf(@Nullable Object value) {
    if (value instanceof Number) {
      boolean fraction =
          value instanceof BigDecimal number
              && number.scale() > 0
              && number.stripTrailingZeros().scale() > 0;
      return fraction ? "number" : "integer";
    } else if (value instanceof String) {
      return "string";
    } else if (value instanceof Boolean) {
      return "boolean";
    }
    return value == null ? "null" : value instanceof List ? "array" : "object";
  }

  /** Keeps what is a schema that some value fits. */
  private static List<JsonObject> schemas(List<@Nullable Object> candidates) {
    List<JsonObject> schemas = new ArrayList<>();
    for (Object candidate : candidates) {
      if (candidate instanceof JsonObject schema) {
        schemas.add(schema);
      } else if (Boolean.TRUE.equals(candidate)) {
        schemas.add(JsonObject.EMPTY);
      }
    }
    return schemas;
  }

  private static boolean matches(String pattern, String name) {
    try {
      return Pattern.compile(pattern).matcher(name).find();
    } catch (PatternSyntaxException e) {
      return false;
    }
  }
}
