package dev.chela.mcp.schema;

import dev.chela.mcp.protocol.Json;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbException;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** JSON-B, as the user's instance or one with the standard settings. */
final class JsonbMapper implements Mapper {
  private static final String YASSON = "org.eclipse:yasson";

  final Jsonb jsonb;
  final JsonTypes types;

  /** Yasson's model of each class. JSON-B itself has no way to ask what it will bind. */
  private final Object context;

  static Mapper of(JsonTypes types, @Nullable Object given) {
    Jsonb jsonb;
    try {
      jsonb = given == null ? JsonbBuilder.create() : (Jsonb) given;
    } catch (JsonbException e) {
      throw new DeclarationException("JSON-B annotations need a provider. Add " + YASSON + ".");
    }
    try {
      Field context = jsonb.getClass().getDeclaredField("jsonbContext");
      context.setAccessible(true);
      return new JsonbMapper(jsonb, types, context.get(jsonb));
    } catch (ReflectiveOperationException | java.lang.reflect.InaccessibleObjectException e) {
      throw new DeclarationException(
          jsonb.getClass().getName()
              + " does not show what it binds. Put "
              + YASSON
              + " on the class path, or use JsonTypes.withCodec.");
    }
  }

  private JsonbMapper(Jsonb jsonb, JsonTypes types, Object context) {
    this.jsonb = jsonb;
    this.types = types;
    this.context = context;
  }

  @Override
  public boolean customizes(Class<?> raw) {
    return new YassonShapes(this, context, true).customizes(raw);
  }

  @Override
  public Shapes shapes(boolean input) {
    return new YassonShapes(this, context, input);
  }

  @Override
  public @Nullable Object read(JavaType type, Object json, Model.Mode mode, int depth) {
    try {
      return jsonb.fromJson(Json.write(json), type.reflected());
    } catch (RuntimeException e) {
      return Problems.thrown(
          Mapper.usersCause(e, JsonbException.class), mode, Model.refusal(type.raw, json));
    }
  }

  @Override
  public @Nullable Problems findContainer(Object value) {
    return new YassonShapes(this, context, false)
        .findContainer(value, Collections.newSetFromMap(new IdentityHashMap<>()), 0);
  }

  @Override
  public @Nullable Object write(JavaType type, Object value, int depth) {
    try {
      return Json.parse(jsonb.toJson(value, type.reflected()));
    } catch (JsonbException e) {
      Throwable cause = Mapper.usersCause(e, JsonbException.class);
      for (Throwable inner = e; inner != null; inner = inner.getCause()) {
        if (inner instanceof StackOverflowError
            || String.valueOf(inner.getMessage()).startsWith("Recursive reference")) {
          return Model.tooDeep();
        }
      }
      throw cause instanceof RuntimeException thrown ? thrown : e;
    }
  }
}
