package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.chela.mcp.protocol.internal.encoding.SentOften;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.SerializedString;

/**
 * An immutable JSON object that keeps the order of its members.
 *
 * <p>Its values are {@linkplain Json JSON values}. The typed getters forgive: a member of another
 * type counts as absent.
 */
public final class JsonObject extends AbstractMap<String, @Nullable Object> {
  /** The object with no members. */
  public static final JsonObject EMPTY = new JsonObject(new Object[0], 0, null);

  /** Up to this size, comparing every name is quicker than hashing. */
  private static final int MAX_UNINDEXED = 16;

  private final @Nullable Object[] namesAndValues;
  private final int size;
  private final @Nullable Map<String, Integer> index;

  /** Whether the writer keeps this object's bytes in {@link #encoded}. */
  boolean keepsEncoding;

  volatile @Nullable SerializedString encoded;

  private JsonObject(
      @Nullable Object[] namesAndValues, int size, @Nullable Map<String, Integer> index) {
    this.namesAndValues = namesAndValues;
    this.size = size;
    this.index = index;
  }

  /**
   * Makes an object from alternating names and values, as in {@code of("a", 1, "b", "two")}.
   *
   * @throws JsonException if a value has no JSON form; see {@link Json#valueOf}
   */
  public static JsonObject of(@Nullable Object... namesAndValues) {
    Builder builder = new Builder(namesAndValues.length / 2);
    for (int i = 0; i < namesAndValues.length; i += 2) {
      if (i + 1 == namesAndValues.length || !(namesAndValues[i] instanceof String name)) {
        throw new IllegalArgumentException("Expected a name and a value at position " + i);
      }
      builder.put(name, namesAndValues[i + 1]);
    }
    return builder.build();
  }

  /**
   * Copies a map, deeply.
   *
   * @throws JsonException if a value has no JSON form; see {@link Json#valueOf}
   */
  public static JsonObject copyOf(Map<String, ?> map) {
    JsonObject copy = (JsonObject) requireNonNull(Json.valueOf(map));
    if (map instanceof SentOften) {
      copy = new JsonObject(copy.namesAndValues, copy.size, copy.index);
      copy.keepsEncoding = true;
    }
    return copy;
  }

  /**
   * Reads JSON text.
   *
   * @throws JsonException if the text is not one JSON object
   */
  public static JsonObject parse(String text) {
    Object value = Json.parse(text);
    if (value instanceof JsonObject object) {
      return object;
    }
    throw new JsonException("Expected a JSON object but got " + Json.describe(value));
  }

  /** Starts an object that is built one member at a time. */
  public static Builder builder() {
    return new Builder(4);
  }

  /** Returns the named string, or null. */
  public @Nullable String string(String name) {
    return get(name) instanceof String string ? string : null;
  }

  /** Returns the named string, or {@code fallback}. */
  public String string(String name, String fallback) {
    return get(name) instanceof String string ? string : fallback;
  }

  /** Returns the named number, or null. */
  public @Nullable Number number(String name) {
    return get(name) instanceof Number number ? number : null;
  }

  /** Returns whether the named member is {@code true}. */
  public boolean isTrue(String name) {
    return get(name) instanceof Boolean value && value;
  }

  /** Returns the named object, or an empty one. */
  public JsonObject object(String name) {
    return get(name) instanceof JsonObject object ? object : EMPTY;
  }

  /** Returns the named array, or an empty one. */
  public List<@Nullable Object> list(String name) {
    return get(name) instanceof JsonArray array ? array : JsonArray.EMPTY;
  }

  /** Returns the strings in the named array. */
  public List<String> strings(String name) {
    return list(name).stream().filter(String.class::isInstance).map(String.class::cast).toList();
  }

  /** Returns the objects in the named array, each made into a view. */
  public <T> List<T> objects(String name, Function<JsonObject, T> view) {
    List<T> views = new ArrayList<>();
    for (Object element : list(name)) {
      if (element instanceof JsonObject object) {
        views.add(view.apply(object));
      }
    }
    return Collections.unmodifiableList(views);
  }

  /** Returns whether this object, or any inside it, has a member of this name. */
  public boolean containsKeyAtAnyDepth(String name) {
    return contains(this, name);
  }

  private static boolean contains(@Nullable Object json, String name) {
    if (json instanceof JsonObject object) {
      for (int i = 0; i < 2 * object.size; i += 2) {
        if (name.equals(object.namesAndValues[i]) || contains(object.namesAndValues[i + 1], name)) {
          return true;
        }
      }
    } else if (json instanceof JsonArray array) {
      for (int i = 0; i < array.size(); i++) {
        if (contains(array.get(i), name)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns a copy with the member set; null is JSON's {@code null}. */
  @CheckReturnValue
  public JsonObject with(String name, @Nullable Object value) {
    return toBuilder().put(name, value).build();
  }

  /** Returns a copy with the member set, or without it if {@code value} is null. */
  @CheckReturnValue
  public JsonObject withOptional(String name, @Nullable Object value) {
    return value == null ? without(name) : with(name, value);
  }

  /** Returns a copy with every member of {@code members} set. */
  @CheckReturnValue
  public JsonObject withAll(JsonObject members) {
    if (isEmpty() || members.isEmpty()) {
      return isEmpty() ? members : this;
    }
    Builder builder = toBuilder();
    for (int i = 0; i < members.size; i++) {
      builder.putValue(members.nameAt(i), members.valueAt(i));
    }
    return builder.build();
  }

  /** Returns a copy without the member, or this object if it has none of that name. */
  @CheckReturnValue
  public JsonObject without(String name) {
    int dropped = indexOf(namesAndValues, size, index, name);
    if (dropped < 0) {
      return this;
    }
    Builder builder = new Builder(size - 1);
    for (int i = 0; i < size; i++) {
      if (i != dropped) {
        builder.putValue(nameAt(i), valueAt(i));
      }
    }
    return builder.build();
  }

  @Override
  public @Nullable Object get(@Nullable Object name) {
    int i = indexOf(namesAndValues, size, index, name);
    return i < 0 ? null : valueAt(i);
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return indexOf(namesAndValues, size, index, name) >= 0;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Set<Map.Entry<String, @Nullable Object>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return size;
      }

      @Override
      public Iterator<Map.Entry<String, @Nullable Object>> iterator() {
        return new Iterator<>() {
          private int next;

          @Override
          public boolean hasNext() {
            return next < size;
          }

          @Override
          public Map.Entry<String, @Nullable Object> next() {
            if (next == size) {
              throw new NoSuchElementException();
            }
            int i = next++;
            return new AbstractMap.SimpleImmutableEntry<>(nameAt(i), valueAt(i));
          }
        };
      }
    };
  }

  /** Returns the object as compact JSON text. */
  @Override
  public String toString() {
    return Json.write(this);
  }

  String nameAt(int i) {
    return (String) requireNonNull(namesAndValues[2 * i]);
  }

  @Nullable Object valueAt(int i) {
    return namesAndValues[2 * i + 1];
  }

  private Builder toBuilder() {
    Builder builder = new Builder(size + 1);
    System.arraycopy(namesAndValues, 0, builder.namesAndValues, 0, 2 * size);
    builder.size = size;
    builder.index = index == null ? null : new HashMap<>(index);
    return builder;
  }

  private static int indexOf(
      @Nullable Object[] namesAndValues,
      int size,
      @Nullable Map<String, Integer> index,
      @Nullable Object name) {
    if (!(name instanceof String wanted)) {
      return -1;
    }
    if (index != null) {
      return index.getOrDefault(wanted, -1);
    }
    for (int i = 0; i < size; i++) {
      if (wanted.equals(namesAndValues[2 * i])) {
        return i;
      }
    }
    return -1;
  }

  /** Collects members. A name that is put again keeps its place and takes the new value. */
  public static final class Builder {
    private @Nullable Object[] namesAndValues;
    private int size;
    private @Nullable Map<String, Integer> index;

    Builder(int expectedSize) {
      namesAndValues = new Object[2 * expectedSize];
    }

    /**
     * Sets a member; null is JSON's {@code null}.
     *
     * @throws JsonException if the value has no JSON form; see {@link Json#valueOf}
     */
    public Builder put(String name, @Nullable Object value) {
      return putValue(name, Json.valueOf(value));
    }

    /** Sets a member unless {@code value} is null. */
    public Builder putOptional(String name, @Nullable Object value) {
      return value == null ? this : put(name, value);
    }

    Builder putValue(String name, @Nullable Object value) {
      int i = indexOf(namesAndValues, size, index, requireNonNull(name));
      if (i < 0) {
        i = size++;
        if (2 * size > namesAndValues.length) {
          namesAndValues = Arrays.copyOf(namesAndValues, 4 * size);
        }
        namesAndValues[2 * i] = name;
        if (size > MAX_UNINDEXED) {
          indexNewNames();
        }
      }
      namesAndValues[2 * i + 1] = value;
      return this;
    }

    private void indexNewNames() {
      if (index == null) {
        index = new HashMap<>();
      }
      for (int i = index.size(); i < size; i++) {
        index.put((String) namesAndValues[2 * i], i);
      }
    }

    /** Returns the object, and leaves this builder empty. */
    public JsonObject build() {
      JsonObject object = size == 0 ? EMPTY : new JsonObject(namesAndValues, size, index);
      namesAndValues = EMPTY.namesAndValues;
      size = 0;
      index = null;
      return object;
    }
  }
}
