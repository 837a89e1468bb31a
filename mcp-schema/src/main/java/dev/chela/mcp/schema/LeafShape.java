package dev.chela.mcp.schema;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A shape with no parts. */
final class LeafShape extends Model {
  static final Model OPEN =
      new LeafShape(
          writer -> JsonObject.EMPTY, null, "any JSON value", true, json -> json, Set.of());

  private final Function<SchemaWriter, JsonObject> schema;
  private final @Nullable Function<SchemaWriter, @Nullable JsonObject> keySchema;
  private final String expected;
  private final boolean hasEmptyText;

  /** Gives a value in its proper spelling, or null if it does not fit. */
  private final Function<Object, @Nullable Object> check;

  private final Set<String> suggestions;

  private LeafShape(
      Function<SchemaWriter, JsonObject> schema,
      @Nullable Function<SchemaWriter, @Nullable JsonObject> keySchema,
      String expected,
      boolean hasEmptyText,
      Function<Object, @Nullable Object> check,
      Set<String> suggestions) {
    this.schema = schema;
    this.keySchema = keySchema;
    this.expected = expected;
    this.hasEmptyText = hasEmptyText;
    this.check = check;
    this.suggestions = suggestions;
  }

  /** Returns the shape of what both a plain model and the library take. */
  static Model verbatim(Model plain, Predicate<Object> accepts) {
    return new LeafShape(
        plain::schema,
        plain::keySchema,
        plain.expected(),
        plain.hasEmptyText(),
        json ->
            !(plain.bind(json, Mode.ARGUMENTS, 0) instanceof Problems) && accepts.test(json)
                ? json
                : null,
        Set.of());
  }

  /** Returns the shape of a map's keys, in one spelling so that two for the same key are seen. */
  static Model key(Model plain) {
    return new LeafShape(
        plain::schema,
        plain::keySchema,
        plain.expected(),
        plain.hasEmptyText(),
        json -> {
          Object key = plain.bind(json, Mode.ARGUMENTS, 0);
          Object name = key instanceof Problems ? key : plain.encode(key, 0);
          return name instanceof Problems ? null : String.valueOf(name);
        },
        Set.of());
  }

  /** Returns the shape of a value that the library hands back to one of our models. */
  static Model handedTo(Model model) {
    return new LeafShape(
        model::schema, null, model.expected(), model.hasEmptyText(), json -> json, Set.of());
  }

  /** Returns the shape of values of the same kind as an example. */
  static Model like(Object example, String pattern, Predicate<Object> accepts) {
    String kind = kind(example);
    String expected =
        article(kind)
            + (pattern.isEmpty() ? "" : " in the format " + pattern + ",")
            + " such as "
            + (example instanceof String ? example : Json.write(example));
    return ofKind(kind, expected, "A" + expected.substring(1) + ".", accepts);
  }

  /** Returns the shape of text whose format has no example. */
  static Model formatted(String pattern, Predicate<Object> accepts) {
    return ofKind(
        "string", "a string in the format " + pattern, "In the format " + pattern + ".", accepts);
  }

  static Model ofKind(String kind) {
    return ofKind(kind, article(kind), "", json -> true);
  }

  private static Model ofKind(
      String kind, String expected, String description, Predicate<Object> accepts) {
    JsonObject schema = SchemaWriter.describe(JsonObject.of("type", kind), description);
    return new LeafShape(
        writer -> schema,
        null,
        expected,
        false,
        sent -> {
          Object json = kind.equals("string") ? sent : unquote(sent, Mode.ARGUMENTS, 0);
          return json != null && kind(json).equals(kind) && accepts.test(json) ? json : null;
        },
        Set.of());
  }

  /** Returns the shape of an enum's values, which also takes text that {@code alias} knows. */
  static Model choice(Set<Object> values, String description, Predicate<Object> alias) {
    Map<String, Object> byText = new LinkedHashMap<>();
    values.forEach(value -> byText.put(value.toString(), value));
    List<String> kinds =
        values.stream()
            .map(value -> value instanceof Integer ? "integer" : kind(value))
            .distinct()
            .toList();
    JsonObject schema =
        SchemaWriter.describe(
            JsonObject.EMPTY
                .withOptional("type", kinds.size() == 1 ? kinds.get(0) : null)
                .with("enum", values),
            description);
    return new LeafShape(
        writer -> schema,
        writer -> kinds.equals(List.of("string")) ? schema : JsonObject.of("enum", byText.keySet()),
        "one of " + Problems.choices(values),
        byText.containsKey(""),
        json ->
            values.contains(json)
                ? json
                : !(json instanceof String)
                    ? null
                    : byText.containsKey(json) ? byText.get(json) : alias.test(json) ? json : null,
        byText.keySet());
  }

  /** Returns the type that a schema would give a JSON value. */
  static String kind(Object json) {
    if (json instanceof Number) {
      return "number";
    } else if (json instanceof String) {
      return "string";
    }
    return json instanceof Boolean ? "boolean" : json instanceof List ? "array" : "object";
  }

  static String article(String kind) {
    return (kind.matches("[aeiou].*") ? "an " : "a ") + kind;
  }

  @Override
  JsonObject schema(SchemaWriter writer) {
    return schema.apply(writer);
  }

  @Override
  @Nullable JsonObject keySchema(SchemaWriter writer) {
    return keySchema == null ? null : keySchema.apply(writer);
  }

  @Override
  @Nullable Object bind(@Nullable Object json, Mode mode, int depth) {
    Object checked = json == null ? null : check.apply(json);
    return checked != null || this == OPEN ? checked : Problems.mismatch(this, json);
  }

  @Override
  String expected() {
    return expected;
  }

  @Override
  String complaint(@Nullable Object json) {
    return super.complaint(json)
        + (json instanceof String text ? Spelling.suggestion(text, suggestions) : "");
  }

  @Override
  boolean hasEmptyText() {
    return hasEmptyText;
  }
}
