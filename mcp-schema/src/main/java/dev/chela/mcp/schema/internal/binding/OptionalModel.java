package dev.chela.mcp.schema.internal.binding;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A value that may be absent: an {@code Optional}, one of its primitive kin, or a nullable type.
 */
public final class OptionalModel extends Model {
  private final Class<?> wrapper;
  private final Model content;

  /** Makes a model; the wrapper of a nullable type is {@code Object}. */
  public static Model of(Class<?> wrapper, Model content) {
    return new OptionalModel(wrapper, content);
  }

  private OptionalModel(Class<?> wrapper, Model content) {
    this.wrapper = wrapper;
    this.content = content;
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    return JsonObject.of("anyOf", List.of(present().schema(writer), JsonObject.of("type", "null")));
  }

  @Override
  public @Nullable Object bind(@Nullable Object json, Mode mode, int depth) {
    Object value = isAbsent(json) ? null : content.bind(json, mode, depth);
    if (wrapper == Object.class || value instanceof Problems) {
      return value;
    } else if (wrapper == Optional.class) {
      return Optional.ofNullable(value);
    } else if (wrapper == OptionalInt.class) {
      return value == null ? OptionalInt.empty() : OptionalInt.of((Integer) value);
    } else if (wrapper == OptionalLong.class) {
      return value == null ? OptionalLong.empty() : OptionalLong.of((Long) value);
    }
    return value == null ? OptionalDouble.empty() : OptionalDouble.of((Double) value);
  }

  @Override
  public @Nullable Object encode(@Nullable Object value, int depth) {
    Object held = wrapper == Object.class ? value : unwrap(value);
    return held == null ? null : content.encode(held, depth);
  }

  public static @Nullable Object unwrap(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.orElse(null);
    } else if (value instanceof OptionalInt optional) {
      return optional.isPresent() ? optional.getAsInt() : null;
    } else if (value instanceof OptionalLong optional) {
      return optional.isPresent() ? optional.getAsLong() : null;
    } else if (value instanceof OptionalDouble optional) {
      return optional.isPresent() ? optional.getAsDouble() : null;
    }
    return value;
  }

  @Override
  public String expected() {
    return content.expected();
  }

  @Override
  public Model present() {
    return content.present();
  }
}
