package dev.chela.mcp.schema.internal.reflect;

import dev.chela.mcp.schema.Param;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells other libraries' annotations apart by name, so that none of those libraries must load. */
public final class Annotations {
  public static final String JACKSON = "Jackson";
  public static final String JSONB = "JSON-B";

  /** Annotations that only Jackson 2's databind or the older JSON-B would read. */
  static final String OUTDATED = "outdated";

  private Annotations() {}

  /** Returns the library that a mapping annotation is meant for, or null for any other. */
  static @Nullable String library(Annotation annotation) {
    String library = library(annotation.annotationType().getName());
    // Both libraries let users bundle their annotations in one of their own.
    for (Annotation meta : library == null ? metaAnnotations(annotation) : new Annotation[0]) {
      library = library != null ? library : library(meta.annotationType().getName());
    }
    return library;
  }

  private static @Nullable String library(String name) {
    if (name.startsWith("com.fasterxml.jackson.annotation.") || name.startsWith("tools.jackson.")) {
      return JACKSON;
    } else if (name.startsWith("jakarta.json.bind.")) {
      return JSONB;
    }
    return name.startsWith("com.fasterxml.jackson.") || name.startsWith("javax.json.bind.")
        ? OUTDATED
        : null;
  }

  static Annotation[] metaAnnotations(Annotation annotation) {
    // Reading meta-annotations creates proxy classes, which slows start-up. Skip the common ones.
    Class<?> type = annotation.annotationType();
    return type == Param.class
            || isJdk(type)
            || type.getSimpleName().equals("Nullable")
            || type.getName().startsWith("org.jspecify.")
        ? new Annotation[0]
        : type.getAnnotations();
  }

  public static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  /** Returns the validation constraints of the default group, with repeated ones unpacked. */
  public static List<Annotation> constraints(List<Annotation> annotations) {
    List<Annotation> found = new ArrayList<>();
    for (Annotation annotation : annotations) {
      Class<?> type = annotation.annotationType();
      if (isConstraint(annotation)) {
        Class<?>[] groups = (Class<?>[]) element(annotation, "groups");
        boolean applies = groups == null || groups.length == 0;
        for (int i = 0; groups != null && i < groups.length; i++) {
          applies |= groups[i].getName().endsWith(".validation.groups.Default");
        }
        if (applies) {
          found.add(annotation);
        }
      } else if (type != Param.class && element(annotation, "value") instanceof Annotation[] many) {
        found.addAll(constraints(Arrays.asList(many)));
      }
    }
    return found;
  }

  private static boolean isConstraint(Annotation annotation) {
    for (Annotation meta : metaAnnotations(annotation)) {
      if (meta.annotationType().getName().endsWith(".validation.Constraint")) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether this is one of the constraints that the specification itself defines. */
  public static boolean isStandard(Annotation constraint) {
    String name = constraint.annotationType().getPackageName();
    return name.equals("jakarta.validation.constraints")
        || name.equals("javax.validation.constraints");
  }

  /** Returns the value of an annotation's element, or null if it has no such element. */
  public static @Nullable Object element(Annotation annotation, String name) {
    for (Method method : annotation.annotationType().getDeclaredMethods()) {
      if (method.getName().equals(name) && method.trySetAccessible()) {
        try {
          return method.invoke(annotation);
        } catch (ReflectiveOperationException e) {
          throw unchecked(e);
        }
      }
    }
    return null;
  }

  /** Returns a class and its supertypes, nearest first, without those of the JDK. */
  public static Set<Class<?>> hierarchy(Class<?> type) {
    Set<Class<?>> all = new LinkedHashSet<>();
    if (!isJdk(type)) {
      all.add(type);
      if (type.getSuperclass() != null) {
        all.addAll(hierarchy(type.getSuperclass()));
      }
      for (Class<?> contract : type.getInterfaces()) {
        all.addAll(hierarchy(contract));
      }
    }
    return all;
  }

  /** Returns the annotations on a class, its supertypes, their members and their parameters. */
  public static List<Annotation> within(Class<?> type) {
    List<Annotation> all = new ArrayList<>();
    for (Class<?> declarer : hierarchy(type)) {
      List<AnnotatedElement> elements = new ArrayList<>(List.of(declarer));
      Collections.addAll(elements, declarer.getDeclaredFields());
      Collections.addAll(elements, declarer.getDeclaredMethods());
      Collections.addAll(elements, declarer.getDeclaredConstructors());
      for (AnnotatedElement element : elements) {
        Collections.addAll(all, element.getDeclaredAnnotations());
        if (element instanceof Executable executable) {
          for (Annotation[] onParameter : executable.getParameterAnnotations()) {
            Collections.addAll(all, onParameter);
          }
        }
      }
    }
    return all;
  }

  /** Returns the library that the first mapping annotation is meant for, if there is one. */
  public static @Nullable String firstLibrary(List<Annotation> annotations) {
    for (Annotation annotation : annotations) {
      String library = library(annotation);
      if (library != null) {
        return library;
      }
    }
    return null;
  }

  /** Says why an annotation would have no effect on what {@code binder} binds; null if it would. */
  public static @Nullable String ignored(Annotation annotation, @Nullable String binder) {
    String library = library(annotation);
    if (library == null || library.equals(binder)) {
      return null;
    }
    String start = "@" + annotation.annotationType().getSimpleName() + " would be ignored";
    if (library.equals(OUTDATED)) {
      return start
          + ", since it is from "
          + annotation.annotationType().getPackageName()
          + ". Use the one from tools.jackson or jakarta.json.bind.";
    }
    return binder == null
        ? start + ". Remove it: @Param sets a name, a description or a default."
        : start
            + ", since "
            + binder
            + " binds this type. Use one library's annotations in a type and all that it holds.";
  }

  /** Returns what to throw for a failed reflective call: the callee's own exception, if it can. */
  public static RuntimeException unchecked(ReflectiveOperationException e) {
    Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
    if (cause instanceof Error error) {
      throw error;
    }
    return cause instanceof RuntimeException thrown ? thrown : new IllegalStateException(cause);
  }

  public static boolean isKotlin(Class<?> type) {
    for (Annotation annotation : type.getDeclaredAnnotations()) {
      if (annotation.annotationType().getName().equals("kotlin.Metadata")) {
        return true;
      }
    }
    return false;
  }
}
