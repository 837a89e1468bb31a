package dev.chela.mcp.schema.internal.reflect;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A type with no variables or wildcards left in it. An array's one argument is its element type.
 */
public final class JavaType {
  private static final JavaType OBJECT = new JavaType(Object.class, List.of(), false);

  public final Class<?> raw;
  public final boolean nullable;
  public final List<JavaType> arguments;

  /** The validation constraints on the value itself, as opposed to its elements. */
  public final List<Annotation> constraints;

  private JavaType(Class<?> raw, List<JavaType> arguments, boolean nullable) {
    this(raw, arguments, nullable, List.of());
  }

  private JavaType(
      Class<?> raw, List<JavaType> arguments, boolean nullable, List<Annotation> constraints) {
    this.constraints = constraints;
    this.raw = raw;
    this.arguments = arguments;
    this.nullable = nullable;
  }

  public static JavaType of(Class<?> raw) {
    return new JavaType(
        raw, raw.isArray() ? List.of(of(raw.getComponentType())) : List.of(), false);
  }

  /**
   * Returns the type for encoding an instance: what its declaration leaves open can be anything.
   */
  public static JavaType ofValue(Class<?> raw) {
    if (raw.isArray()) {
      Class<?> element = raw.getComponentType();
      return new JavaType(raw, List.of(element.isPrimitive() ? of(element) : OBJECT), false);
    }
    return new JavaType(raw, Collections.nCopies(raw.getTypeParameters().length, OBJECT), false);
  }

  /**
   * Resolves a type that is written in {@code scope} or one of its supertypes.
   *
   * @param seen receives the annotations at every depth of the type
   */
  public static JavaType resolve(AnnotatedType type, JavaType scope, List<Annotation> seen) {
    return resolve(type, scope, seen, new ArrayList<>());
  }

  private static JavaType resolve(
      AnnotatedType type, JavaType scope, List<Annotation> seen, List<TypeVariable<?>> open) {
    JavaType resolved;
    if (type.getType() instanceof Class<?> raw && !raw.isArray()) {
      resolved = of(raw);
    } else if (type instanceof AnnotatedParameterizedType generic) {
      Class<?> raw = (Class<?>) ((ParameterizedType) type.getType()).getRawType();
      List<JavaType> arguments = new ArrayList<>();
      for (AnnotatedType argument : generic.getAnnotatedActualTypeArguments()) {
        JavaType value = resolve(argument, scope, seen, open);
        // Box<?> still holds only what Box<T extends Number> allows.
        arguments.add(
            value.raw == Object.class && raw.isRecord()
                ? bound(raw.getTypeParameters()[arguments.size()], of(raw), open)
                    .orNull(value.nullable)
                    .constrained(value.constraints)
                : value);
      }
      resolved = new JavaType(raw, arguments, false);
    } else if (type instanceof AnnotatedArrayType array) {
      JavaType element = resolve(array.getAnnotatedGenericComponentType(), scope, seen, open);
      resolved = new JavaType(element.raw.arrayType(), List.of(element), false);
    } else if (type instanceof AnnotatedWildcardType wildcard) {
      AnnotatedType[] lower = wildcard.getAnnotatedLowerBounds();
      resolved =
          resolve(
              lower.length > 0 ? lower[0] : wildcard.getAnnotatedUpperBounds()[0],
              scope,
              seen,
              open);
    } else {
      TypeVariable<?> variable = (TypeVariable<?>) type.getType();
      JavaType value = scope.valueOf(variable);
      resolved = value != null ? value : bound(variable, scope, open);
    }
    List<Annotation> annotations = Arrays.asList(type.getAnnotations());
    seen.addAll(annotations);
    return resolved.orNull(hasNullable(annotations)).with(Annotations.constraints(annotations));
  }

  private static JavaType bound(
      TypeVariable<?> variable, JavaType scope, List<TypeVariable<?>> open) {
    // A bound can mention its own variable, as in T extends Comparable<T>.
    if (open.contains(variable)) {
      return OBJECT;
    }
    open.add(variable);
    JavaType bound = resolve(variable.getAnnotatedBounds()[0], scope, new ArrayList<>(), open);
    open.remove(variable);
    return bound;
  }

  private @Nullable JavaType valueOf(TypeVariable<?> variable) {
    if (!(variable.getGenericDeclaration() instanceof Class<?> declarer)) {
      return null;
    } else if (declarer == raw) {
      return arguments.isEmpty()
          ? null
          : arguments.get(Arrays.asList(raw.getTypeParameters()).indexOf(variable));
    }
    List<AnnotatedType> supertypes = new ArrayList<>(Arrays.asList(raw.getAnnotatedInterfaces()));
    if (raw.getSuperclass() != null) {
      supertypes.add(raw.getAnnotatedSuperclass());
    }
    for (AnnotatedType supertype : supertypes) {
      Object erased =
          supertype.getType() instanceof ParameterizedType generic
              ? generic.getRawType()
              : supertype.getType();
      if (declarer.isAssignableFrom((Class<?>) erased)) {
        JavaType value = resolve(supertype, this, new ArrayList<>()).valueOf(variable);
        if (value != null) {
          return value;
        }
      }
    }
    return null;
  }

  public static boolean hasNullable(List<Annotation> annotations) {
    for (Annotation annotation : annotations) {
      if (annotation.annotationType().getSimpleName().equals("Nullable")) {
        return true;
      }
    }
    return false;
  }

  public JavaType orNull(boolean allowed) {
    return allowed && !raw.isPrimitive() ? new JavaType(raw, arguments, true, constraints) : this;
  }

  /** Returns this type with the constraints that are among a declaration's annotations. */
  public JavaType constrained(List<Annotation> annotations) {
    List<Annotation> found = Annotations.constraints(annotations);
    return found.isEmpty() ? this : withoutOnElements(found).with(found);
  }

  /** In {@code @Size(max = 3) String[] a}, the compiler also puts the annotation on String. */
  private JavaType withoutOnElements(List<Annotation> found) {
    if (!raw.isArray()) {
      return this;
    }
    JavaType element = argument(0).withoutOnElements(found);
    List<Annotation> kept = new ArrayList<>(element.constraints);
    kept.removeAll(found);
    return new JavaType(
        raw,
        List.of(new JavaType(element.raw, element.arguments, element.nullable, kept)),
        nullable,
        constraints);
  }

  private JavaType with(List<Annotation> more) {
    if (more.isEmpty()) {
      return this;
    }
    Set<Annotation> all = new LinkedHashSet<>(constraints);
    all.addAll(more);
    return new JavaType(raw, arguments, nullable, List.copyOf(all));
  }

  /** Returns this type with what another declaration of the same value adds to it. */
  JavaType merge(JavaType other) {
    List<JavaType> merged = new ArrayList<>(arguments);
    for (int i = 0; i < merged.size() && merged.size() == other.arguments.size(); i++) {
      merged.set(i, merged.get(i).merge(other.argument(i)));
    }
    return new JavaType(raw, merged, nullable, constraints)
        .orNull(other.nullable)
        .with(other.constraints);
  }

  /** Returns this type without what was declared about the value as a whole. */
  public JavaType bare() {
    return new JavaType(raw, arguments, false);
  }

  public boolean isConstrained() {
    return !constraints.isEmpty() || arguments.stream().anyMatch(JavaType::isConstrained);
  }

  /** Returns a constraint, at any depth, that only a validation provider can check. */
  public @Nullable Annotation custom() {
    for (Annotation constraint : constraints) {
      if (!Annotations.isStandard(constraint)) {
        return constraint;
      }
    }
    Annotation found = null;
    for (JavaType argument : arguments) {
      found = found != null ? found : argument.custom();
    }
    return found;
  }

  public boolean isOptional() {
    return raw.getName().startsWith("java.util.Optional");
  }

  /** Returns what an {@code Optional} holds, which is what its constraints are about. */
  public JavaType content() {
    JavaType content =
        switch (raw.getSimpleName()) {
          case "OptionalInt" -> of(Integer.class);
          case "OptionalLong" -> of(Long.class);
          case "OptionalDouble" -> of(Double.class);
          default -> argument(0);
        };
    return content.with(constraints);
  }

  /** Returns this type as one of its generic supertypes; an array stays as it is. */
  public JavaType as(Class<?> supertype) {
    if (raw.isArray()) {
      return this;
    }
    List<JavaType> values = new ArrayList<>();
    for (TypeVariable<?> variable : supertype.getTypeParameters()) {
      values.add(Objects.requireNonNullElse(valueOf(variable), OBJECT));
    }
    return new JavaType(supertype, values, false);
  }

  /** Returns a subclass, with the type arguments that it must have to be of this type. */
  public JavaType subtype(Class<?> subclass) {
    List<JavaType> unknown = new ArrayList<>();
    for (TypeVariable<?> variable : subclass.getTypeParameters()) {
      unknown.add(bound(variable, of(subclass), new ArrayList<>()).bare());
    }
    List<JavaType> passed = new JavaType(subclass, unknown, false).as(raw).arguments;
    List<JavaType> values = new ArrayList<>();
    for (JavaType variable : unknown) {
      int index = arguments.isEmpty() ? -1 : passed.indexOf(variable);
      values.add(index < 0 ? variable : arguments.get(index));
    }
    return new JavaType(subclass, values, false);
  }

  /** Returns this type as a mapper takes it. */
  public Type reflected() {
    return arguments.isEmpty() || raw.isArray() ? raw : Generic.of(raw, arguments);
  }

  private record Generic(Class<?> raw, List<Type> arguments) implements ParameterizedType {
    static Type of(Class<?> raw, List<JavaType> arguments) {
      return new Generic(raw, arguments.stream().map(JavaType::reflected).toList());
    }

    @Override
    public Type[] getActualTypeArguments() {
      return arguments.toArray(new Type[0]);
    }

    @Override
    public Type getRawType() {
      return raw;
    }

    @Override
    public @Nullable Type getOwnerType() {
      return raw.getDeclaringClass();
    }
  }

  /** Returns a type argument; those of a raw type are {@code Object}. */
  public JavaType argument(int index) {
    return index < arguments.size() ? arguments.get(index) : OBJECT;
  }

  /** Returns a value that is equal for equal types, whether or not the outermost is nullable. */
  public Object key() {
    List<Object> key = new ArrayList<>();
    key.add(raw);
    for (JavaType argument : arguments) {
      key.add(argument.key());
      key.add(argument.nullable);
      key.add(argument.constraints);
    }
    return key;
  }

  @Override
  public String toString() {
    if (raw.isArray()) {
      return argument(0) + "[]";
    }
    String name = raw.getSimpleName().isEmpty() ? raw.getName() : raw.getSimpleName();
    String list = arguments.toString();
    return arguments.isEmpty() ? name : name + "<" + list.substring(1, list.length() - 1) + ">";
  }
}
