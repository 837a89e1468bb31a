package dev.chela.mcp.schema;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.jackson.JacksonMapper;
import dev.chela.mcp.schema.internal.jsonb.JsonbMapper;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.values.AnyModel;
import dev.chela.mcp.schema.internal.values.CodecModel;
import dev.chela.mcp.schema.internal.values.Mapper;
import dev.chela.mcp.schema.internal.values.ModelBuilder;
import dev.chela.mcp.schema.internal.values.ModelRegistry;
import java.lang.reflect.AnnotatedType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives Java types their JSON form. It is immutable and safe to share between threads, and examines
 * each class only once.
 */
@SuppressWarnings("exports") // The superclass has no public member.
public final class JsonTypes extends ModelRegistry {
  private static final JsonTypes STANDARD = new JsonTypes(null, null, Map.of());

  private final Map<Class<?>, JsonType<?>> byClass = new ConcurrentHashMap<>();

  // These are not held by their own types, whose libraries may be absent or slow to load.
  private final @Nullable Object objectMapper;
  private final @Nullable Object jsonb;

  @GuardedBy("this")
  private @Nullable Mapper jacksonMapper;

  @GuardedBy("this")
  private @Nullable Mapper jsonbMapper;

  private JsonTypes(
      @Nullable Object objectMapper, @Nullable Object jsonb, Map<Class<?>, Model> codecs) {
    super(codecs);
    this.objectMapper = objectMapper;
    this.jsonb = jsonb;
  }

  /**
   * Returns the standard forms. Scalars, enums, times, records, collections and maps need no
   * mapper. Beans and annotated types go to Jackson or JSON-B, which load only then.
   */
  public static JsonTypes standard() {
    return STANDARD;
  }

  /**
   * Returns forms in which a copy of this mapper binds beans and types with Jackson's annotations.
   * It also binds each record and enum that it has a mix-in, a serializer, a deserializer or other
   * names for.
   *
   * @throws IllegalArgumentException if the mapper is for another format than JSON
   */
  @CheckReturnValue
  public JsonTypes withMapper(tools.jackson.databind.ObjectMapper mapper) {
    String format = mapper.tokenStreamFactory().getFormatName();
    if (!"JSON".equals(format)) {
      throw new IllegalArgumentException("The mapper must be for JSON, but is for " + format);
    }
    return new JsonTypes(mapper, jsonb, codecs);
  }

  /**
   * Returns forms in which this instance, which must be Yasson's, binds types with JSON-B's
   * annotations. Unless {@link #withMapper} is used too, it also binds beans with no annotations.
   * It is never closed here.
   */
  @CheckReturnValue
  public <J extends AutoCloseable & jakarta.json.bind.Jsonb> JsonTypes withJsonb(J jsonb) {
    // J erases to AutoCloseable, so frameworks can list these methods where JSON-B is absent.
    return new JsonTypes(objectMapper, requireNonNull(jsonb, "jsonb"), codecs);
  }

  /**
   * Returns forms in which a class has the one given here, in place of any other.
   *
   * @param schema what values are checked against, both ways; it cannot have a {@code $ref}
   * @param decode takes a JSON value that is valid and not null. The message of its {@code
   *     IllegalArgumentException} goes to the caller
   * @param encode returns anything that {@link Json#valueOf} takes
   * @throws IllegalArgumentException for a primitive, {@code String} or {@code Object}
   */
  @CheckReturnValue
  public <T> JsonTypes withCodec(
      Class<T> type,
      JsonObject schema,
      Function<Object, ? extends T> decode,
      Function<? super T, ?> encode) {
    return with(type, CodecModel.of(type, schema, decode, encode));
  }

  /**
   * Returns forms in which a class is a string, and so can also be the key of a map.
   *
   * @see #withCodec(Class, JsonObject, Function, Function)
   */
  @CheckReturnValue
  public <T> JsonTypes withCodec(
      Class<T> type, Function<String, ? extends T> parse, Function<? super T, String> print) {
    return with(type, CodecModel.ofText(type, parse, print));
  }

  private JsonTypes with(Class<?> type, Model codec) {
    Map<Class<?>, Model> all = new LinkedHashMap<>(codecs);
    all.put(type, codec);
    return new JsonTypes(objectMapper, jsonb, all);
  }

  /**
   * Returns the JSON form of a class.
   *
   * @throws DeclarationException if it has none
   */
  @SuppressWarnings("unchecked") // Each entry is made from its key.
  public <T> JsonType<T> of(Class<T> type) {
    JsonType<?> known = byClass.get(type);
    if (known == null) {
      known = new JsonType<>(new ModelBuilder(this, false).root(JavaType.of(type)));
      byClass.put(type, known);
    }
    return (JsonType<T>) known;
  }

  /**
   * Returns the JSON form of a type as it is written in a declaration, with its type arguments and
   * any {@code @Nullable}.
   *
   * @param owner the class whose supertypes give the type variables their values
   * @throws DeclarationException if it has none
   */
  public JsonType<Object> of(AnnotatedType type, Class<?> owner) {
    JavaType resolved = JavaType.resolve(type, JavaType.of(owner), new ArrayList<>());
    return new JsonType<>(new ModelBuilder(this, false).root(resolved));
  }

  /**
   * Returns the JSON value for any supported value, going by its class at run time.
   *
   * @throws BindingException if some part of it has no JSON form
   */
  public @Nullable Object encode(@Nullable Object value) {
    return Problems.check(AnyModel.encode(this, value, 0), "Value");
  }

  @Override
  protected @Nullable String customizer(Class<?> type) {
    if (objectMapper != null && mapper(Annotations.JACKSON).customizes(type)) {
      return Annotations.JACKSON;
    }
    return jsonb != null && mapper(Annotations.JSONB).customizes(type) ? Annotations.JSONB : null;
  }

  @Override
  protected synchronized Mapper mapper(@Nullable String library) {
    if (library == null
        ? jsonb != null && objectMapper == null
        : library.equals(Annotations.JSONB)) {
      jsonbMapper = jsonbMapper != null ? jsonbMapper : JsonbMapper.of(codecs.keySet(), jsonb);
      return jsonbMapper;
    }
    jacksonMapper =
        jacksonMapper != null ? jacksonMapper : JacksonMapper.of(this::ownModel, objectMapper);
    return jacksonMapper;
  }
}
