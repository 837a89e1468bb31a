package dev.chela.mcp.schema.internal.values;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.ObjectModel;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A map, as an object with a member for each key. What is bound is mutable. */
public final class MapModel extends ObjectModel {
  private static final String KEYS = "String, enum, integer or UUID keys";

  private final Class<?> raw;
  private final Class<?> keyClass;
  private final Model keys;
  private final Model values;

  static Model of(ModelBuilder builder, JavaType type, String place) {
    JavaType key = type.argument(0);
    if (type.raw == EnumMap.class && !key.raw.isEnum()) {
      return builder.unsupported(type, place, "an EnumMap of one enum");
    } else if (create(type.raw, key.raw) == null) {
      return builder.unsupported(type, place, "Map");
    }
    Model keys = builder.model(key, place);
    if (!keys.isKey()) {
      builder.unsupported(type, place, KEYS);
    }
    return new MapModel(type.raw, key.raw, keys, builder.model(type.argument(1), place));
  }

  /** Makes the shape of a mapper's map. */
  public static Model shape(Model keys, Model values) {
    return new MapModel(Map.class, String.class, keys, values);
  }

  private MapModel(Class<?> raw, Class<?> keyClass, Model keys, Model values) {
    this.raw = raw;
    this.keyClass = keyClass;
    this.keys = keys;
    this.values = values;
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // The key is known to be an enum only at run time.
  private static @Nullable Map<@Nullable Object, @Nullable Object> create(
      Class<?> raw, Class keyClass) {
    if (raw.isAssignableFrom(LinkedHashMap.class)) {
      return new LinkedHashMap<>();
    } else if (raw.isAssignableFrom(TreeMap.class)) {
      return new TreeMap<>();
    } else if (raw.isAssignableFrom(ConcurrentHashMap.class)) {
      return new ConcurrentHashMap<>();
    }
    return raw == EnumMap.class ? new EnumMap(keyClass) : null;
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    JsonObject names = keys.keySchema(writer);
    JsonObject members = values.schema(writer);
    return JsonObject.of("type", "object")
        .withOptional("propertyNames", names == null || names.isEmpty() ? null : names)
        .withOptional("additionalProperties", members.isEmpty() ? null : members);
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    if (!(unquote(json, mode, depth) instanceof JsonObject object)) {
      return Problems.mismatch(this, json);
    }
    Map<@Nullable Object, @Nullable Object> map = Objects.requireNonNull(create(raw, keyClass));
    Problems problems = null;
    for (Map.Entry<String, @Nullable Object> member : object.entrySet()) {
      Object key = keys.bind(member.getKey(), mode, depth);
      Object value = values.bind(member.getValue(), mode, depth + 1);
      if (key instanceof Problems) {
        value = Problems.mismatch(this, new BadKey(member.getKey()));
      } else if (map.containsKey(key)) {
        value = Problems.of("is another spelling of an earlier key.");
      } else if (value == null && map instanceof ConcurrentHashMap) {
        value = Problems.of("cannot be null.");
      }
      if (value instanceof Problems found) {
        problems = found.at(member.getKey()).after(problems);
      } else {
        map.put(key, value);
      }
    }
    return problems == null ? map : problems;
  }

  private record BadKey(String name) {}

  @Override
  public String complaint(@Nullable Object json) {
    return json instanceof BadKey key
        ? "is not a valid key: " + keys.complaint(key.name)
        : super.complaint(json);
  }

  @Override
  public Object encode(@Nullable Object value, int depth) {
    if (!(value instanceof Map<?, ?> map)) {
      return unfit(value);
    } else if (depth > MAX_DEPTH) {
      return tooDeep();
    }
    JsonObject.Builder builder = JsonObject.builder();
    int count = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Object key = entry.getKey();
      Object name = key == null ? null : keys.encode(key, depth + 1);
      if (!(name instanceof String
          || name instanceof Integer
          || name instanceof Long
          || name instanceof BigInteger)) {
        String found = key == null ? "a null key" : "a key of " + key.getClass().getTypeName();
        return Problems.of("has " + found + ". Use " + KEYS + ".");
      }
      Object json = values.encode(entry.getValue(), depth + 1);
      if (json instanceof Problems problems) {
        return problems.at(name.toString());
      }
      builder.put(name.toString(), json);
      count++;
    }
    JsonObject object = builder.build();
    return object.size() == count
        ? object
        : Problems.of("has two keys that are the same as text. Use keys of one type.");
  }
}
