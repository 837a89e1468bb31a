package dev.chela.mcp.schema.internal.reflect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the field, accessors and creator parameter of one property declare between them. */
public final class Property {
  public final Class<?> owner;
  public final String name;
  public final List<Annotation> annotations = new ArrayList<>();
  public final JavaType type;

  private @Nullable Field field;
  private @Nullable Method getter;
  private int component = -1;

  /** Gathers a property; {@code used} is the member that the mapper goes through, if any. */
  public Property(JavaType scope, String name, @Nullable AnnotatedElement used) {
    this.owner = scope.raw;
    this.name = name;
    List<AnnotatedElement> parts = new ArrayList<>();
    if (used != null) {
      parts.add(used);
    }
    RecordComponent[] components =
        owner.isRecord() ? owner.getRecordComponents() : new RecordComponent[0];
    for (int i = 0; i < components.length; i++) {
      if (components[i].getName().equals(name)) {
        component = i;
        parts.add(components[i]);
      }
    }
    for (Class<?> declarer : Annotations.hierarchy(owner)) {
      for (Field candidate : declarer.getDeclaredFields()) {
        if (isFieldOf(candidate)) {
          parts.add(candidate);
          field = field == null && candidate.trySetAccessible() ? candidate : field;
        }
      }
      for (Method candidate : declarer.getDeclaredMethods()) {
        if (name.equalsIgnoreCase(nameOf(candidate))) {
          parts.add(candidate);
          getter = getter == null && candidate.trySetAccessible() ? candidate : getter;
        }
      }
    }
    JavaType merged = null;
    for (AnnotatedElement part : parts) {
      List<Annotation> declared = new ArrayList<>(List.of(part.getAnnotations()));
      if (part instanceof Method setter && setter.getParameterCount() > 0) {
        part = setter.getParameters()[setter.getParameterCount() - 1];
        Collections.addAll(declared, part.getAnnotations());
      }
      annotations.addAll(declared);
      JavaType found =
          JavaType.resolve(typeOf(part), scope, new ArrayList<>()).constrained(declared);
      merged = merged == null ? found : merged.merge(found);
    }
    type =
        requireNonNullElse(merged, JavaType.of(Object.class))
            .orNull(JavaType.hasNullable(annotations) || !note(SourceNotes.NULLABLE).isEmpty());
  }

  /**
   * Accessors made by Lombok and by editors turn "isActive" and "xMax" into "active" and "XMax".
   */
  private boolean isFieldOf(Field candidate) {
    String own = nameOf(candidate);
    return own.equals(name)
        || ((own.equalsIgnoreCase(name) || own.equalsIgnoreCase("is" + name))
            && Stream.of(candidate.getDeclaringClass().getDeclaredFields())
                .noneMatch(other -> name.equals(nameOf(other))));
  }

  private static AnnotatedType typeOf(AnnotatedElement part) {
    if (part instanceof Field field) {
      return field.getAnnotatedType();
    } else if (part instanceof Method getter) {
      return getter.getAnnotatedReturnType();
    }
    return part instanceof Parameter parameter
        ? parameter.getAnnotatedType()
        : ((RecordComponent) part).getAnnotatedType();
  }

  /** Returns every property that has a field or a getter, those with a field first. */
  public static List<Property> all(JavaType scope) {
    Set<String> names = new LinkedHashSet<>();
    Set<String> getters = new TreeSet<>();
    for (Class<?> declarer : Annotations.hierarchy(scope.raw)) {
      Stream.of(declarer.getDeclaredFields()).forEach(field -> names.add(nameOf(field)));
      Stream.of(declarer.getDeclaredMethods()).forEach(method -> getters.add(nameOf(method)));
    }
    getters.removeIf(getter -> names.stream().anyMatch(getter::equalsIgnoreCase));
    names.addAll(getters);
    names.remove("");
    return names.stream().map(name -> new Property(scope, name, null)).toList();
  }

  private static String nameOf(Field field) {
    return Modifier.isStatic(field.getModifiers()) || field.isSynthetic() ? "" : field.getName();
  }

  private static String nameOf(Method method) {
    String name = method.getName();
    int start = name.startsWith("get") ? 3 : name.startsWith("is") ? 2 : name.length();
    return start == name.length()
            || method.getParameterCount() > 0
            || method.isSynthetic()
            || Modifier.isStatic(method.getModifiers())
        ? ""
        : Character.toLowerCase(name.charAt(start)) + name.substring(start + 1);
  }

  private String note(String fact) {
    return component < 0 ? "" : SourceNotes.of(owner).get(SourceNotes.COMPONENTS, component, fact);
  }

  public String javadoc() {
    String doc = note(SourceNotes.DOC);
    return doc.isEmpty() ? SourceNotes.property(owner, name) : doc;
  }

  public String place(String outer) {
    return within(
        outer,
        (isComponent() ? "component '" : "property '") + owner.getSimpleName() + "." + name + "'");
  }

  public boolean isComponent() {
    return component >= 0;
  }

  public boolean isStored() {
    return field != null;
  }

  /**
   * Returns whether its value comes from other properties: a getter's result, or a hidden field.
   */
  public boolean isDerived() {
    return field == null
        || (getter == null
            && !Modifier.isTransient(field.getModifiers())
            && Annotations.firstLibrary(annotations) == null);
  }

  public boolean isSameField(Property other) {
    return field != null && field.equals(other.field);
  }

  public boolean isReadable() {
    return field != null || getter != null;
  }

  public @Nullable Object read(Object bean) {
    try {
      return field != null ? field.get(bean) : requireNonNull(getter).invoke(bean);
    } catch (ReflectiveOperationException e) {
      throw Annotations.unchecked(e);
    }
  }

  /** Adds a step to a place, the chain of declarations that an error message names. */
  public static String within(String place, String step) {
    return place.isEmpty() ? step : place + ", " + step;
  }
}
