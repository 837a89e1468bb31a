package dev.chela.cli;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Changes the strings in JSON, at any depth. */
public final class JsonStrings {
  private JsonStrings() {}

  /** Gives each string in a JSON value to {@code action}. */
  public static void forEach(@Nullable Object value, Consumer<String> action) {
    if (value instanceof JsonObject object) {
      object.values().forEach(member -> forEach(member, action));
    } else if (value instanceof List<?> items) {
      items.forEach(item -> forEach(item, action));
    } else if (value instanceof String text) {
      action.accept(text);
    }
  }

  /** Returns an object with each of its strings changed. */
  public static JsonObject map(JsonObject object, UnaryOperator<String> change) {
    return map(object, UnaryOperator.identity(), change);
  }

  /** Returns an object with each of its members' names changed, and each of its strings. */
  public static JsonObject map(
      JsonObject object, UnaryOperator<String> rename, UnaryOperator<String> change) {
    JsonObject.Builder changed = JsonObject.builder();
    object.forEach(
        (name, member) -> changed.put(rename.apply(name), mapped(member, rename, change)));
    return changed.build();
  }

  private static @Nullable Object mapped(
      @Nullable Object value, UnaryOperator<String> rename, UnaryOperator<String> change) {
    if (value instanceof JsonObject object) {
      return map(object, rename, change);
    } else if (value instanceof List<?> items) {
      return items.stream().map(item -> mapped(item, rename, change)).toList();
    }
    return value instanceof String text ? change.apply(text) : value;
  }
}
