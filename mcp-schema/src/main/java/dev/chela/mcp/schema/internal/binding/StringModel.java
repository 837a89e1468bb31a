package dev.chela.mcp.schema.internal.binding;

import dev.chela.mcp.protocol.JsonObject;
import org.jspecify.annotations.Nullable;

/**
 * A string. A number is never taken for one: by the time it arrives, a host may have turned 1.10
 * into 1.1, or rounded a long id.
 */
public final class StringModel extends Model {
  private static final Model INSTANCE = new StringModel();
  private static final JsonObject SCHEMA = JsonObject.of("type", "string");

  public static Model of() {
    return INSTANCE;
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    return SCHEMA;
  }

  @Override
  public JsonObject keySchema(SchemaWriter writer) {
    return JsonObject.EMPTY;
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    return json instanceof String ? json : Problems.mismatch(this, json);
  }

  @Override
  public Object encode(@Nullable Object value, int depth) {
    return value instanceof CharSequence text ? text.toString() : unfit(value);
  }

  @Override
  public String expected() {
    return "a string";
  }

  @Override
  public boolean hasEmptyText() {
    return true;
  }
}
