package dev.chela.mcp.schema;

import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives Java types and methods their JSON form. It is immutable and safe to share between threads,
 * and examines each class only once.
 */
public final class JsonTypes {
  private static final JsonTypes STANDARD = new JsonTypes();

  /** Finished models of records and enums, by {@link JavaType#key}. */
  final Map<Object, Model> models = new ConcurrentHashMap<>();

  private final Map<Class<?>, JsonType<?>> byClass = new ConcurrentHashMap<>();
  private final Map<Class<?>, Model> byRunTimeClass = new ConcurrentHashMap<>();

  private JsonTypes() {}

  /** Returns the forms of plain values: scalars, enums, times, records, collections and maps. */
  public static JsonTypes standard() {
    return STANDARD;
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

  /**
   * Returns a method's parameters as the members of one JSON object.
   *
   * @param owner the class whose supertypes give the type variables their values
   * @param supplied for each parameter, whether the framework provides it; such a parameter is not
   *     in the schema, and needs neither a name nor a JSON form
   * @throws DeclarationException with every problem that the other parameters have
   */
  public Signature signature(Method method, Class<?> owner, boolean[] supplied) {
    if (supplied.length != method.getParameterCount()) {
      throw new IllegalArgumentException(
          "supplied has "
              + supplied.length
              + " entries, but must have one for each parameter of "
              + method);
    }
    return Signature.of(new ModelBuilder(this, true), method, owner, supplied);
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
