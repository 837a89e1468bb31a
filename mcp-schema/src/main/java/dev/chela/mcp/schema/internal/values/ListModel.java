package dev.chela.mcp.schema.internal.values;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A collection or an array. What is bound is mutable, and belongs to the one who receives it. */
public final class ListModel extends Model {
  private final Class<?> raw;
  private final Class<?> elementClass;
  private final Model element;

  static Model of(ModelBuilder builder, JavaType type, String place) {
    JavaType held = type.argument(0);
    if (type.raw == EnumSet.class && !held.raw.isEnum()) {
      return builder.unsupported(type, place, "an EnumSet of one enum");
    }
    Collection<@Nullable Object> sample = create(type.raw, held.raw, 0);
    if (sample == null) {
      return builder.unsupported(type, place, "List or Set");
    } else if (sample instanceof SortedSet && !Comparable.class.isAssignableFrom(held.raw)) {
      return builder.report(
          place, type + " cannot sort its elements. Make them Comparable, or use Set.");
    } else if (held.nullable && !(sample instanceof List || sample instanceof HashSet)) {
      return builder.report(place, type + " cannot hold null. Remove @Nullable, or use List.");
    }
    return new ListModel(type.raw, held.raw, builder.model(held, place));
  }

  /** Makes the shape of a mapper's collection or array. */
  public static Model shape(Model element) {
    return new ListModel(List.class, Object.class, element);
  }

  private ListModel(Class<?> raw, Class<?> elementClass, Model element) {
    this.raw = raw;
    this.elementClass = elementClass;
    this.element = element;
  }

  // The user's declaration picks the class.
  @SuppressWarnings({"unchecked", "rawtypes", "JdkObsolete"})
  private static @Nullable Collection<@Nullable Object> create(
      Class<?> raw, Class elementClass, int size) {
    if (raw == List.class || raw.isArray() || raw.isAssignableFrom(ArrayList.class)) {
      return new ArrayList<>(size);
    } else if (raw.isAssignableFrom(LinkedHashSet.class)) {
      return new LinkedHashSet<>();
    } else if (raw.isAssignableFrom(TreeSet.class)) {
      return new TreeSet<>();
    } else if (raw.isAssignableFrom(LinkedList.class)) {
      return new LinkedList<>();
    } else if (raw == ArrayDeque.class) {
      return new ArrayDeque<>();
    }
    return raw == EnumSet.class ? EnumSet.noneOf(elementClass) : null;
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    JsonObject schema = JsonObject.of("type", "array", "items", element.schema(writer));
    // Not in a result, where distinct Java values (1 and 1L) can be equal as JSON.
    return writer.isInput() && Set.class.isAssignableFrom(raw)
        ? schema.with("uniqueItems", true)
        : schema;
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    if (!(unquote(json, mode, depth) instanceof List<?> list)) {
      return Problems.mismatch(this, json);
    }
    Collection<@Nullable Object> values =
        Objects.requireNonNull(create(raw, elementClass, list.size()));
    Problems problems = null;
    for (int i = 0; i < list.size(); i++) {
      Object value = element.bind(list.get(i), mode, depth + 1);
      if (value == null && values instanceof ArrayDeque) {
        value = Problems.of("cannot be null.");
      }
      if (value instanceof Problems found) {
        problems = found.at(i).after(problems);
      } else {
        values.add(value);
      }
    }
    if (problems != null) {
      return problems;
    }
    return raw.isArray() ? toArray(values) : values;
  }

  private Object toArray(Collection<@Nullable Object> values) {
    Object array = Array.newInstance(elementClass, values.size());
    int i = 0;
    for (Object value : values) {
      Array.set(array, i++, value);
    }
    return array;
  }

  @Override
  public @Nullable Object encode(@Nullable Object value, int depth) {
    @Nullable Object[] elements;
    if (depth > MAX_DEPTH) {
      return tooDeep();
    } else if (value instanceof Collection<?> collection) {
      // The array must be an Object[], whatever the collection likes to return.
      elements = collection.toArray(new Object[0]);
    } else if (value != null && value.getClass().isArray()) {
      elements = new Object[Array.getLength(value)];
      for (int i = 0; i < elements.length; i++) {
        elements[i] = Array.get(value, i);
      }
    } else {
      return unfit(value);
    }
    for (int i = 0; i < elements.length; i++) {
      elements[i] = element.encode(elements[i], depth + 1);
      if (elements[i] instanceof Problems problems) {
        return problems.at(i);
      }
    }
    return Json.valueOf(Arrays.asList(elements));
  }

  @Override
  public String expected() {
    return "an array";
  }

  @Override
  public boolean isStructured() {
    return true;
  }
}
