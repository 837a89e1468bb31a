package dev.chela.mcp.schema.internal.values;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.JsonView;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.ObjectModel;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A {@link JsonObject}, or a {@link JsonView} of one: any object, passed through whole. */
final class ViewModel extends ObjectModel {
  private final Class<?> raw;
  private final @Nullable Constructor<?> constructor;

  static Model of(ModelBuilder builder, JavaType type, String place) {
    for (Constructor<?> constructor : type.raw.getDeclaredConstructors()) {
      if (Arrays.equals(constructor.getParameterTypes(), new Class<?>[] {JsonObject.class})
          && constructor.trySetAccessible()) {
        return new ViewModel(type.raw, constructor);
      }
    }
    if (type.raw != JsonObject.class) {
      builder.encodeOnly(place, unbindable(type.raw));
    }
    return new ViewModel(type.raw, null);
  }

  private ViewModel(Class<?> raw, @Nullable Constructor<?> constructor) {
    this.raw = raw;
    this.constructor = constructor;
  }

  private static String unbindable(Class<?> raw) {
    return raw.getSimpleName()
        + " has no constructor that takes a JsonObject. Add one, or use JsonObject.";
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    return JsonObject.of("type", "object");
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    if (!(unquote(json, mode, depth) instanceof JsonObject object)) {
      return Problems.mismatch(this, json);
    } else if (constructor != null) {
      return RecordModel.construct(constructor, new Object[] {object}, mode);
    }
    return raw == JsonObject.class ? object : Problems.of(unbindable(raw));
  }

  @Override
  public Object encode(@Nullable Object value, int depth) {
    if (value instanceof JsonView view) {
      return view.json();
    }
    return value instanceof JsonObject ? value : unfit(value);
  }
}
