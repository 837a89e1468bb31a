package dev.chela.cli;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Changes the strings in JSON, at any depth. */
public final class JsonStrings {
  private JsonStrings() {}

  /** Returns a JSON value with each of its strings changed. */
  public static @Nullable Object map(@Nullable Object value, UnaryOperator<String> change) {
    return map(value, UnaryOperator.identity(), change);
  }

  /** Returns a JSON value with each of its members' names changed, and each of its strings. */
  public static @Nullable Object map(
      @Nullable Object value, UnaryOperator<String> rename, UnaryOperator<String> change) {
    if (value instanceof JsonObject object) {
      JsonObject.Builder changed = JsonObject.builder();
      object.forEach(
          (name, member) -> changed.put(rename.apply(name), map(member, rename, change)));
      return changed.build();
    } else if (value instanceof List<?> items) {
      return items.stream().map(item -> map(item, rename, change)).toList();
    }
    return value instanceof String text ? change.apply(text) : value;
  }
}
