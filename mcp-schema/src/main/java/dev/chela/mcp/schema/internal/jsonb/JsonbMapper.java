package dev.chela.mcp.schema.internal.jsonb;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.mapping.LibraryMapper;
import dev.chela.mcp.schema.internal.mapping.Shapes;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.values.Mapper;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** JSON-B, as the user's instance or one with the standard settings. */
public final class JsonbMapper implements LibraryMapper {
  private static final String YASSON = "org.eclipse:yasson";
  private static final String POM = "META-INF/maven/org.eclipse/yasson/pom.properties";

  final Jsonb jsonb;
  final Set<Class<?>> withCodecs;

  /** Yasson's model of each class. JSON-B itself has no way to ask what it will bind. */
  private final Object context;

  public static Mapper of(Set<Class<?>> withCodecs, @Nullable Object given) {
    Jsonb jsonb;
    try {
      jsonb = given == null ? JsonbBuilder.create() : (Jsonb) given;
    } catch (JsonbException e) {
      throw new DeclarationException("JSON-B annotations need a provider. Add " + YASSON + ".");
    }
    try {
      Field context = jsonb.getClass().getDeclaredField("jsonbContext");
      refuseUntested(jsonb.getClass());
      context.setAccessible(true);
      return new JsonbMapper(jsonb, withCodecs, context.get(jsonb));
    } catch (ReflectiveOperationException | java.lang.reflect.InaccessibleObjectException e) {
      throw new DeclarationException(
          jsonb.getClass().getName()
              + " does not show what it binds. Put "
              + YASSON
              + " on the class path, or use JsonTypes.withCodec.");
    }
  }

  /** Another version's internals could fail to link, or quietly give a wrong schema. */
  private static void refuseUntested(Class<?> provider) {
    Properties pom = new Properties();
    try (InputStream in = provider.getResourceAsStream("/" + POM)) {
      pom.load(in == null ? InputStream.nullInputStream() : in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String version = pom.getProperty("version", "without its " + POM);
    if (!version.matches("3\\.0\\.[2-4]([.-].*)?")) {
      throw new DeclarationException(
          "Yasson %s has not been tested, and schemas come from its internals. Use %s 3.0.2 to 3.0.4, or JsonTypes.withCodec."
              .formatted(version, YASSON));
    }
  }

  private JsonbMapper(Jsonb jsonb, Set<Class<?>> withCodecs, Object context) {
    this.jsonb = jsonb;
    this.withCodecs = withCodecs;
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
          LibraryMapper.usersCause(e, JsonbException.class), mode, Model.refusal(type.raw, json));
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
      Throwable cause = LibraryMapper.usersCause(e, JsonbException.class);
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
