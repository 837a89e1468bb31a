package dev.chela.cli;

import dev.chela.mcp.protocol.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Changes the strings in JSON, at any depth. */
public final class JsonStrings {
  private JsonStrings() {}

  /** Returns a JSON value with each of its strings changed. */
  public static @Nullable Object map(@Nullable Object value, UnaryOperator<String> change) {
    if (value instanceof JsonObject object) {
      JsonObject.Builder changed = JsonObject.builder();
      object.forEach((name, member) -> changed.put(name, map(member, change)));
      return changed.build();
    } else if (value instanceof List<?> items) {
      List<@Nullable Object> changed = new ArrayList<>();
      items.forEach(item -> changed.add(map(item, change)));
      return changed;
    }
    return value instanceof String text ? change.apply(text) : value;
  }
}
