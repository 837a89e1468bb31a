package dev.chela.mcp.schema.internal.values;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.JsonView;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The codecs and finished models of a {@code JsonTypes}, which extends this class so that it needs
 * no public method to hand them over.
 */
public abstract class ModelRegistry {
  /** Finished models of records and enums, by {@link JavaType#key}. */
  final Map<Object, Model> models = new ConcurrentHashMap<>();

  protected final Map<Class<?>, Model> codecs;
  private final Map<Class<?>, Model> byRunTimeClass = new ConcurrentHashMap<>();

  protected ModelRegistry(Map<Class<?>, Model> codecs) {
    this.codecs = codecs;
  }

  /** Returns the library in which the user has given this class a form of its own, if any. */
  protected abstract @Nullable String customizer(Class<?> type);

  /** Returns a library's mapper, or the one for types that do not ask for any. */
  protected abstract Mapper mapper(@Nullable String library);

  /** Returns the model of a class that keeps our form inside a mapper's types, or null. */
  protected final @Nullable Model ownModel(Class<?> raw, boolean input) {
    Model codec = codecs.get(input ? raw : codecClass(raw));
    return codec == null && (raw == JsonObject.class || JsonView.class.isAssignableFrom(raw))
        ? runTimeModel(raw)
        : codec;
  }

  /** Returns the supertype whose codec encodes instances of a class, or else the class itself. */
  Class<?> codecClass(Class<?> type) {
    if (!codecs.isEmpty() && !codecs.containsKey(type)) {
      for (Class<?> coded : codecs.keySet()) {
        if (coded.isAssignableFrom(type)) {
          return coded;
        }
      }
    }
    return type;
  }

  Model runTimeModel(Class<?> type) {
    Model model = byRunTimeClass.get(type);
    if (model == null) {
      model = new ModelBuilder(this, false).root(JavaType.ofValue(type));
      byRunTimeClass.put(type, model);
    }
    return model;
  }
}
