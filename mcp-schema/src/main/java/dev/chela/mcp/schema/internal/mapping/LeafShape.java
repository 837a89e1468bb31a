package dev.chela.mcp.schema.internal.mapping;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A shape with no parts. */
public final class LeafShape extends Model {
  public static final Model OPEN =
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
  public static Model verbatim(Model plain, Predicate<Object> accepts) {
    return checking(
        plain,
        json ->
            !(plain.bind(json, Mode.ARGUMENTS, 0) instanceof Problems) && accepts.test(json)
                ? json
                : null);
  }

  /** Returns the shape of a map's keys, in one spelling so that two for the same key are seen. */
  public static Model key(Model plain) {
    return checking(
        plain,
        json -> {
          Object key = plain.bind(json, Mode.ARGUMENTS, 0);
          Object name = key instanceof Problems ? key : plain.encode(key, 0);
          return name instanceof Problems ? null : String.valueOf(name);
        });
  }

  private static Model checking(Model plain, Function<Object, @Nullable Object> check) {
    return new LeafShape(
        plain::schema, plain::keySchema, plain.expected(), plain.hasEmptyText(), check, Set.of());
  }

  /** Returns the shape of a value that the library hands back to one of our models. */
  public static Model handedTo(Model model) {
    return new LeafShape(
        model::schema, null, model.expected(), model.hasEmptyText(), json -> json, Set.of());
  }

  /** Returns the shape of values of the same kind as an example. */
  static Model like(Object example, String pattern, Predicate<Object> accepts) {
    String kind = typeOf(example);
    String expected =
        article(kind)
            + (pattern.isEmpty() ? "" : " in the format " + pattern + ",")
            + " such as "
            + (example instanceof String ? example : Json.write(example));
    return ofKind(kind, expected, "A" + expected.substring(1) + ".", accepts);
  }

  /** Returns the shape of text whose format has no example. */
  public static Model formatted(String pattern, Predicate<Object> accepts) {
    return ofKind(
        "string", "a string in the format " + pattern, "In the format " + pattern + ".", accepts);
  }

  public static Model ofKind(String kind) {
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
          return json != null && typeOf(json).equals(kind) && accepts.test(json) ? json : null;
        },
        Set.of());
  }

  /** Returns the shape of an enum's values, which also takes text that {@code alias} knows. */
  static Model choice(Set<Object> values, String description, Predicate<Object> alias) {
    Map<String, Object> byText = new LinkedHashMap<>();
    values.forEach(value -> byText.put(value.toString(), value));
    List<String> kinds =
        values.stream()
            .map(value -> value instanceof Integer ? "integer" : typeOf(value))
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

  @Override
  public JsonObject schema(SchemaWriter writer) {
    return schema.apply(writer);
  }

  @Override
  public @Nullable JsonObject keySchema(SchemaWriter writer) {
    return keySchema == null ? null : keySchema.apply(writer);
  }

  @Override
  public @Nullable Object bind(@Nullable Object json, Mode mode, int depth) {
    Object checked = json == null ? null : check.apply(json);
    return checked != null || this == OPEN ? checked : Problems.mismatch(this, json);
  }

  @Override
  public String expected() {
    return expected;
  }

  @Override
  public String complaint(@Nullable Object json) {
    return super.complaint(json)
        + (json instanceof String text ? Spelling.suggestion(text, suggestions) : "");
  }

  @Override
  public boolean hasEmptyText() {
    return hasEmptyText;
  }
}
