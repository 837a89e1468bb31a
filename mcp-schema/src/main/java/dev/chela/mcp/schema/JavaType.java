package dev.chela.mcp.schema;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type with no variables or wildcards left in it. An array's one argument is its element type.
 */
final class JavaType {
  private static final JavaType OBJECT = new JavaType(Object.class, List.of(), false);

  final Class<?> raw;
  final boolean nullable;
  private final List<JavaType> arguments;

  private JavaType(Class<?> raw, List<JavaType> arguments, boolean nullable) {
    this.raw = raw;
    this.arguments = arguments;
    this.nullable = nullable;
  }

  static JavaType of(Class<?> raw) {
    return new JavaType(
        raw, raw.isArray() ? List.of(of(raw.getComponentType())) : List.of(), false);
  }

  /**
   * Returns the type for encoding an instance: what its declaration leaves open can be anything.
   */
  static JavaType ofValue(Class<?> raw) {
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
  static JavaType resolve(AnnotatedType type, JavaType scope, List<Annotation> seen) {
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
    return resolved.orNull(hasNullable(annotations));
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

  static boolean hasNullable(List<Annotation> annotations) {
    for (Annotation annotation : annotations) {
      if (annotation.annotationType().getSimpleName().equals("Nullable")) {
        return true;
      }
    }
    return false;
  }

  JavaType orNull(boolean allowed) {
    return allowed && !raw.isPrimitive() ? new JavaType(raw, arguments, true) : this;
  }

  /** Returns a type argument; those of a raw type are {@code Object}. */
  JavaType argument(int index) {
    return arguments.isEmpty() ? OBJECT : arguments.get(index);
  }

  /** Returns a value that is equal for equal types, whether or not the outermost is nullable. */
  Object key() {
    List<Object> key = new ArrayList<>();
    key.add(raw);
    for (JavaType argument : arguments) {
      key.add(argument.key());
      key.add(argument.nullable);
    }
    return key;
  }

  @Override
  public String toString() {
    if (raw.isArray()) {
      return argument(0) + "[]";
    }
    StringBuilder text =
        new StringBuilder(raw.getSimpleName().isEmpty() ? raw.getName() : raw.getSimpleName());
    for (int i = 0; i < arguments.size(); i++) {
      text.append(i == 0 ? "<" : ", ").append(arguments.get(i));
    }
    return arguments.isEmpty() ? text.toString() : text + ">";
  }
}
