package dev.chela.cli.arguments;

import dev.chela.mcp.protocol.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Lists a schema's fields, nested ones too, with what it takes to give each a value. */
public final class Outline {
  /** A few references can describe more fields than anyone could read. */
  private static final int MAX_FIELDS = 500;

  private static final int MAX_NESTED_COLLECTIONS = 4;
  private static final List<String> RULES =
      List.of(
          "default",
          "minimum",
          "exclusiveMinimum",
          "maximum",
          "exclusiveMaximum",
          "multipleOf",
          "minLength",
          "maxLength",
          "pattern",
          "minItems",
          "maxItems");

  /**
   * One line of an outline.
   *
   * @param depth how many fields it is inside
   */
  public record Field(int depth, String name, String type, String description) {}

  private final List<Field> fields = new ArrayList<>();

  /** The declarations that are being listed, so that a type which holds itself is listed once. */
  private final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());

  private Outline() {}

  /** Returns the fields of an object, each followed by its own. */
  public static List<Field> fields(Schema object) {
    Outline outline = new Outline();
    outline.addFields(object, 0);
    return outline.fields;
  }

  /** Returns a line for a value, followed by its fields. */
  public static List<Field> of(String name, Schema value) {
    Outline outline = new Outline();
    outline.add(name, value, true, 0);
    return outline.fields;
  }

  private void addFields(Schema object, int depth) {
    Object declarations = object.keyword("properties");
    if (declarations != null && open.add(declarations)) {
      for (String name : object.propertyNames()) {
        if (depth > 0 && fields.size() >= MAX_FIELDS) {
          fields.add(new Field(depth, "...", "", "--json has the rest."));
          break;
        }
        add(name, object.property(name), object.requires(name), depth);
      }
      open.remove(declarations);
    }
  }

  private void add(String name, Schema value, boolean required, int depth) {
    List<Schema> layers =
        Stream.iterate(value, Objects::nonNull, Schema::contents)
            .limit(MAX_NESTED_COLLECTIONS)
            .toList();
    Schema innermost = layers.get(layers.size() - 1);
    StringBuilder type = new StringBuilder(type(layers));
    if (open.contains(innermost.keyword("properties"))) {
      type.append(" (recursive)");
    }
    if (!required && value.keyword("default") == null) {
      type.append(", optional");
    }
    for (String rule : RULES) {
      if (value.keyword(rule) != null) {
        type.append(", ").append(rule).append(' ').append(Json.write(value.keyword(rule)));
      }
    }
    String title = value.keyword("title") instanceof String text ? text : "";
    fields.add(
        new Field(
            depth,
            name,
            type.toString(),
            value.description().isEmpty() ? title : value.description()));
    addFields(innermost, depth + 1);
  }

  /** Takes a schema followed by those of its contents. */
  private static String type(List<Schema> layers) {
    Schema value = layers.get(0);
    String held = layers.size() > 1 ? type(layers.subList(1, layers.size())) : "";
    String contents = held.contains(" or ") ? "(" + held + ")" : held;
    Object format = value.keyword(value.keyword("format") == null ? "contentEncoding" : "format");
    return value.alternatives(
        type ->
            switch (type) {
              case "null" -> type;
              case "array" -> contents.isEmpty() ? type : "array of " + contents;
              case "object" ->
                  contents.isEmpty() || value.names("array") ? type : "map of " + contents;
              default -> format == null ? type : type + " (" + format + ")";
            });
  }
}
