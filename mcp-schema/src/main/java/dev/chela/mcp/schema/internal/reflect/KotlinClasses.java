package dev.chela.mcp.schema.internal.reflect;

import dev.chela.mcp.protocol.JsonView;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what Kotlin's compiler made that would be misread as Java, by the marks that it leaves. */
public final class KotlinClasses {
  public static final String VALUE_CLASS =
      "Kotlin's value classes are not supported. Use the type that it wraps.";

  private KotlinClasses() {}

  public static boolean isValueClass(Class<?> type) {
    return Annotations.isKotlin(type)
        && Stream.of(type.getDeclaredMethods()).anyMatch(one -> one.getName().equals("box-impl"));
  }

  /** Says what is wrong with a Kotlin method as a whole; null if nothing is. */
  public static @Nullable String problem(Method method) {
    List<Class<?>> parameters = List.of(method.getParameterTypes());
    if (parameters.stream()
        .anyMatch(one -> one.getName().equals("kotlin.coroutines.Continuation"))) {
      return "Kotlin's suspend is not supported. Remove it and use runBlocking, or return a CompletableFuture.";
    } else if (method.getName().contains("-")) {
      // The compiler unwraps a value class, and adds a hyphen and a hash to the name.
      return VALUE_CLASS;
    } else if (hasDefaults(method)) {
      return "Kotlin's default values would be ignored. Move each to @Param(defaultValue = \"...\").";
    } else if (needsValue(method.getReturnType()) && NullMarks.of(method).get(NullMarks.RESULT)) {
      return "Kotlin's ? on the result would be ignored. Return a java.util.Optional.";
    }
    return null;
  }

  /** Returns whether a result has an output schema, which a null would break. */
  private static boolean needsValue(Class<?> type) {
    return (type.isArray() && type != byte[].class)
        || Collection.class.isAssignableFrom(type)
        || Map.class.isAssignableFrom(type)
        || !(Annotations.isJdk(type) || type.isEnum() || JsonView.class.isAssignableFrom(type));
  }

  /** Kotlin puts defaults in a static NAME$default(receiver, parameters, masks, marker). */
  private static boolean hasDefaults(Method method) {
    List<Class<?>> homes = new ArrayList<>();
    for (Class<?> declarer : Annotations.hierarchy(method.getDeclaringClass())) {
      homes.add(declarer);
      // A companion object, or an interface's DefaultImpls.
      homes.addAll(List.of(declarer.getDeclaredClasses()));
    }
    int count = method.getParameterCount();
    return homes.stream()
        .flatMap(home -> Stream.of(home.getDeclaredMethods()))
        .filter(twin -> twin.getName().equals(method.getName() + "$default"))
        .map(twin -> List.of(twin.getParameterTypes()))
        .filter(taken -> taken.size() == 1 + count + (count + 31) / 32 + 1)
        .anyMatch(taken -> areOverriddenBy(taken.subList(1, 1 + count), method));
  }

  private static boolean areOverriddenBy(List<Class<?>> parameters, Method method) {
    Class<?>[] own = method.getParameterTypes();
    for (int i = 0; i < own.length; i++) {
      if (!parameters.get(i).isAssignableFrom(own[i])) {
        return false;
      }
    }
    return true;
  }

  /** Says why a class cannot be made from JSON as if it were Java; null if it can. */
  public static @Nullable String unreadable(Class<?> type) {
    if (!Annotations.isKotlin(type)
        || (type.isRecord() ? !hasOptionalComponents(type) : isBean(type))) {
      return null;
    }
    return type.getSimpleName()
        + " is a Kotlin class whose required and optional members would be misread. "
        + (type.isRecord()
            ? "Use java.util.Optional in place of ? and default values."
            : "Give JsonTypes.withMapper a mapper with jackson-module-kotlin, or use a @JvmRecord.");
  }

  private static boolean hasOptionalComponents(Class<?> record) {
    // For default values the compiler adds a constructor.
    return Stream.of(record.getDeclaredConstructors())
        .anyMatch(one -> one.isSynthetic() || !NullMarks.of(one).isEmpty());
  }

  /** In such a class every property has an initial value, so that all are rightly optional. */
  private static boolean isBean(Class<?> type) {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      // The constructor of an object is private, since there must not be a second.
      if (constructor.getParameterCount() > 0 || Modifier.isPrivate(constructor.getModifiers())) {
        return false;
      }
    }
    return lateinit(type).isEmpty();
  }

  /** Returns the names of the properties that have no initial value. */
  public static List<String> lateinit(Class<?> type) {
    return Annotations.hierarchy(type).stream()
        .filter(Annotations::isKotlin)
        .flatMap(declarer -> Stream.of(declarer.getDeclaredFields()))
        .filter(KotlinClasses::isLateinit)
        .map(Field::getName)
        .toList();
  }

  private static boolean isLateinit(Field field) {
    return field.getModifiers() == Modifier.PUBLIC
        && Stream.of(field.getDeclaringClass().getDeclaredMethods())
            .anyMatch(one -> one.getName().equalsIgnoreCase("get" + field.getName()));
  }
}
