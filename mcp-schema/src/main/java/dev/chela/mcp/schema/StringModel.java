package dev.chela.mcp.schema;

import dev.chela.mcp.protocol.JsonObject;
import org.jspecify.annotations.Nullable;

/**
 * A string. A number is never taken for one: by the time it arrives, a host may have turned 1.10
 * into 1.1, or rounded a long id.
 */
final class StringModel extends Model {
  private static final Model INSTANCE = new StringModel();
  private static final JsonObject SCHEMA = JsonObject.of("type", "string");

  static Model of() {
    return INSTANCE;
  }

  @Override
  JsonObject schema(SchemaWriter writer) {
    return SCHEMA;
  }

  @Override
  JsonObject keySchema(SchemaWriter writer) {
    return JsonObject.EMPTY;
  }

  @Override
  Object bind(@Nullable Object json, Mode mode, int depth) {
    return json instanceof String ? json : Problems.mismatch(this, json);
  }

  @Override
  Object encode(@Nullable Object value, int depth) {
    return value instanceof CharSequence text ? text.toString() : unfit(value);
  }

  @Override
  String expected() {
    return "a string";
  }

  @Override
  boolean hasEmptyText() {
    return true;
  }
}
