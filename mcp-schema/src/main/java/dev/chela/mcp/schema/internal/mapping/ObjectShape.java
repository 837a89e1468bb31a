package dev.chela.mcp.schema.internal.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.ObjectModel;
import dev.chela.mcp.schema.internal.binding.OptionalModel;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.values.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The shape of an object with known members. A null member is left out, with few exceptions. */
public final class ObjectShape extends ObjectModel {
  record Entry(
      Model shape,
      boolean required,
      String description,
      @Nullable String defaultText,
      boolean keepsNull) {}

  public final Map<String, Entry> members = new LinkedHashMap<>();

  /** Other names that members are read by. */
  public final Map<String, String> aliases = new HashMap<>();

  /** The shape of members with other names, if the type takes them. */
  public @Nullable Model others;

  /** Whether the type asks for members with other names to be dropped. */
  public boolean lenient;

  private final String name;
  private final String description;

  public ObjectShape(Class<?> raw, @Nullable String description) {
    this.name = raw.getSimpleName();
    this.description = requireNonNullElse(description, "");
  }

  @Override
  public Set<String> names() {
    return members.keySet();
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    JsonObject reference = writer.enter(this, name);
    return reference != null ? reference : writer.leave(inlineSchema(writer));
  }

  @Override
  public JsonObject inlineSchema(SchemaWriter writer) {
    JsonObject.Builder properties = JsonObject.builder();
    List<String> required = new ArrayList<>();
    members.forEach(
        (key, member) -> {
          Object fallback =
              member.defaultText == null
                  ? null
                  : member.shape.bind(member.defaultText, Mode.ARGUMENTS, 0);
          Model shape =
              member.keepsNull
                  ? OptionalModel.of(Object.class, member.shape)
                  : member.shape.present();
          JsonObject schema = SchemaWriter.describe(shape.schema(writer), member.description);
          properties.put(key, schema.withOptional("default", fallback));
          if (member.required) {
            required.add(key);
          }
        });
    JsonObject rest = others == null ? JsonObject.EMPTY : others.schema(writer);
    boolean closed = others == null && !lenient && writer.mode == Mode.ARGUMENTS;
    return SchemaWriter.describe(
        JsonObject.of("type", "object", "properties", properties.build())
            .withOptional("required", required.isEmpty() ? null : required)
            .withOptional("additionalProperties", closed ? false : rest.isEmpty() ? null : rest),
        description);
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    if (mode == Mode.WRITTEN && depth > MAX_DEPTH) {
      return tooDeep();
    }
    return unquote(json, mode, depth) instanceof JsonObject object
        ? bindMembers(object, mode, depth)
        : Problems.mismatch(this, json);
  }

  private Object bindMembers(JsonObject object, Mode mode, int depth) {
    for (Map.Entry<String, String> alias : aliases.entrySet()) {
      if (object.containsKey(alias.getKey())
          && !members.containsKey(alias.getKey())
          && !object.containsKey(alias.getValue())) {
        object = object.with(alias.getValue(), object.get(alias.getKey())).without(alias.getKey());
      }
    }
    JsonObject.Builder checked = JsonObject.builder();
    Problems problems = null;
    for (Map.Entry<String, Entry> member : members.entrySet()) {
      Object value = bind(member.getValue(), object, member.getKey(), mode, depth + 1);
      if (value instanceof Problems found) {
        problems = found.at(member.getKey()).after(problems);
      } else if (value != null || keepsNull(member, object, mode)) {
        checked.put(member.getKey(), value);
      }
    }
    boolean strict = !lenient && (mode == Mode.ARGUMENTS || mode == Mode.REVIEW);
    // A subclass writes members of its own.
    Model rest = mode == Mode.WRITTEN ? LeafShape.OPEN : others;
    for (Map.Entry<String, @Nullable Object> member : object.entrySet()) {
      String key = member.getKey();
      if (members.containsKey(key) || (rest == null && !strict)) {
        continue;
      }
      Object value =
          aliases.containsKey(key)
              ? Problems.of(
                  "is another name for " + Json.describe(aliases.get(key)) + ". Send only one.")
              : rest != null
                  ? rest.bind(member.getValue(), mode, depth + 1)
                  : Problems.of(
                      problems != null && problems.isFull() ? "" : Problems.unknown(key, names()));
      if (value instanceof Problems found) {
        problems = found.at(key).after(problems);
      } else {
        checked.put(key, value);
      }
    }
    return problems == null ? checked.build() : problems;
  }

  /** An open schema allows null, which a type such as JsonNullable tells from absence. */
  private static boolean keepsNull(Map.Entry<String, Entry> member, JsonObject object, Mode mode) {
    return member.getValue().keepsNull
        || (mode != Mode.RESULT
            && mode != Mode.WRITTEN
            && member.getValue().shape.present() == LeafShape.OPEN
            && object.containsKey(member.getKey()));
  }

  private static @Nullable Object bind(
      Entry member, JsonObject object, String name, Mode mode, int depth) {
    Object json = object.get(name);
    if (member.required && mode != Mode.RESULT) {
      return object.containsKey(name)
          ? member.shape.bind(json, mode, depth)
          : Member.missing(member.shape);
    } else if (member.shape.isAbsent(json)) {
      return member.defaultText == null || mode == Mode.RESULT
          ? null
          : member.shape.bind(member.defaultText, mode, depth);
    }
    return member.shape.bind(json, mode, depth);
  }
}
