package dev.chela.mcp.schema.internal.values;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.JsonView;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code Object}: any JSON value comes in as it is, and a value goes out as its class says. */
public final class AnyModel extends Model {
  private final ModelRegistry types;

  static Model of(ModelRegistry types) {
    return new AnyModel(types);
  }

  private AnyModel(ModelRegistry types) {
    this.types = types;
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    return JsonObject.EMPTY;
  }

  @Override
  public JsonObject keySchema(SchemaWriter writer) {
    return JsonObject.EMPTY;
  }

  @Override
  public @Nullable Object bind(@Nullable Object json, Mode mode, int depth) {
    return json;
  }

  @Override
  public @Nullable Object encode(@Nullable Object value, int depth) {
    return encode(types, value, depth);
  }

  public static @Nullable Object encode(ModelRegistry types, @Nullable Object value, int depth) {
    if (value == null
        || value instanceof String
        || value instanceof Integer
        || value instanceof Boolean
        || value instanceof JsonObject) {
      return value;
    } else if (value instanceof JsonView view) {
      return view.json();
    } else if (value.getClass() == Object.class) {
      // Looking up the model of Object would lead back here for ever.
      return Problems.of("Object has no JSON form. Use " + ModelBuilder.PLAIN_TYPES + ".");
    }
    Model model;
    try {
      model = types.runTimeModel(declaredClass(types, value));
    } catch (DeclarationException e) {
      return Problems.of(String.valueOf(e.getMessage()).replace('\n', ' '));
    }
    return model.encode(value, depth);
  }

  /** Returns the class that a declaration would name for this value. */
  private static Class<?> declaredClass(ModelRegistry types, Object value) {
    Class<?> coded = types.codecClass(value.getClass());
    if (types.codecs.get(coded) != null) {
      return coded;
    } else if (value instanceof Map) {
      return Map.class;
    } else if (value instanceof Collection) {
      return Collection.class;
    } else if (value instanceof Long) {
      return Long.class;
    } else if (value instanceof Number) {
      return Number.class;
    } else if (value instanceof Enum<?> constant) {
      return constant.getDeclaringClass();
    }
    return value instanceof CharSequence ? CharSequence.class : value.getClass();
  }

  @Override
  public String expected() {
    return "any JSON value";
  }

  @Override
  public boolean hasEmptyText() {
    return true;
  }
}
