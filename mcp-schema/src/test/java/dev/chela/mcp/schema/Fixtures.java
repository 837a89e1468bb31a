package dev.chela.mcp.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.methods.Signature;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Short ways to reach types and methods, and an independent judge of schemas. */
public final class Fixtures {
  public static final JsonTypes TYPES = JsonTypes.standard();

  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_2020_12,
          builder ->
              builder.schemaRegistryConfig(
                  SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));

  /** The validator's own jar has this schema, so nothing is fetched. */
  private static final Schema META =
      REGISTRY.getSchema(SchemaLocation.of(SpecificationVersion.DRAFT_2020_12.getDialectId()));

  private Fixtures() {}

  /** Reads JSON that is written with single quotes. */
  public static Object json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }

  public static JsonObject object(String text) {
    return (JsonObject) json(text);
  }

  public static Method method(Class<?> owner, String name) {
    return Stream.concat(Stream.of(owner.getDeclaredMethods()), Stream.of(owner.getMethods()))
        .filter(method -> method.getName().equals(name) && !method.isBridge())
        .findFirst()
        .orElseThrow();
  }

  public static Signature signature(Class<?> owner, String name) {
    Method method = method(owner, name);
    return Signature.of(TYPES, method, owner, new boolean[method.getParameterCount()]);
  }

  public static JsonType<Object> returned(Class<?> owner, String name) {
    return TYPES.of(method(owner, name).getAnnotatedReturnType(), owner);
  }

  public static List<String> problems(ThrowingCallable action) {
    return lines(BindingException.class, action);
  }

  public static List<String> faults(ThrowingCallable action) {
    return lines(DeclarationException.class, action);
  }

  private static List<String> lines(Class<? extends Throwable> type, ThrowingCallable action) {
    Throwable thrown = catchThrowableOfType(type, action);
    assertThat(thrown).as("a " + type.getSimpleName()).isNotNull();
    return thrown.getMessage().lines().toList();
  }

  public static Schema judge(JsonObject schema) {
    assertThat(META.validate(schema.toString(), InputFormat.JSON))
        .as("%s is a schema", schema)
        .isEmpty();
    return REGISTRY.getSchema(schema.toString(), InputFormat.JSON);
  }

  /** Checks a value's JSON, that both schemas allow it, and that it binds back. */
  public static <T> void assertRoundTrip(JsonType<T> type, T value, String expected) {
    Object json = type.encode(value);
    assertThat(Json.parse(Json.write(json))).isEqualTo(json(expected));
    assertValid(judge(type.outputSchema()), json);
    assertValid(judge(type.inputSchema()), json);
    assertThat(type.bind(json)).usingRecursiveComparison().isEqualTo(value);
  }

  public static void assertValid(Schema schema, Object json) {
    assertThat(schema.validate(Json.write(json), InputFormat.JSON))
        .as("faults in %s", json)
        .isEmpty();
  }
}
