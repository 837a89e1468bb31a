package dev.chela.mcp.schema.internal.binding;

import dev.chela.mcp.protocol.JsonObject;
import org.jspecify.annotations.Nullable;

/** A boolean. */
public final class BooleanModel extends Model {
  private static final JsonObject SCHEMA = JsonObject.of("type", "boolean");

  public static Model of() {
    return new BooleanModel();
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    return SCHEMA;
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    if (json instanceof String text
        && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
      return Boolean.valueOf(text);
    }
    return json instanceof Boolean ? json : Problems.mismatch(this, json);
  }

  @Override
  public Object encode(@Nullable Object value, int depth) {
    return value instanceof Boolean ? value : unfit(value);
  }

  @Override
  public String expected() {
    return "a boolean";
  }
}
