package dev.chela.mcp.schema.internal.constraints;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.OptionalModel;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.reflect.Property;
import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks the validation constraints of finished objects, so that they also cover a value that was
 * left at its default, a getter such as {@code isValid()}, and the object as a whole.
 */
public final class BeanChecks {
  private record Bean(
      List<Property> properties,
      Map<String, String> names,
      Set<String> unbound,
      @Nullable CustomConstraints custom) {}

  private final Map<Class<?>, Bean> beans = new HashMap<>();

  /** Each use of a generic class, since its type arguments bring constraints of their own. */
  private final Map<Object, Bean> uses = new HashMap<>();

  private final Map<List<Object>, List<Constraint>> rules = new HashMap<>();
  private boolean needed;

  /** Returns the checks that a record's members leave undone, or null if there are none. */
  public static @Nullable BeanChecks ofRecord(
      JavaType type, Map<String, String> names, String place, BiConsumer<String, String> report) {
    BeanChecks checks = new BeanChecks();
    checks.add(type, names, List.of(), place, report);
    Bean bean = requireNonNull(checks.beans.get(type.raw));
    bean.properties.removeIf(property -> names.containsKey(property.name));
    return bean.custom != null || !bean.properties.isEmpty() ? checks : null;
  }

  /** Adds a class whose JSON form is not known, and all the classes that its fields hold. */
  public void addOpaque(JavaType type, String place, BiConsumer<String, String> report) {
    type.arguments.forEach(argument -> addOpaque(argument, place, report));
    if (!Annotations.isJdk(type.raw)
        && !type.raw.isArray()
        && !type.raw.isEnum()
        && !beans.containsKey(type.raw)) {
      Map<String, String> names = new HashMap<>();
      List<Property> fields = Property.all(type).stream().filter(Property::isStored).toList();
      fields.forEach(field -> names.put(field.name, field.name));
      add(type, names, fields, place, report);
      fields.forEach(field -> addOpaque(field.type, place, report));
    }
  }

  /**
   * Adds a class.
   *
   * @param names the JSON name of each property that a caller can set, which is empty if its
   *     members stand in its place. Other fields go unchecked
   * @param bound such properties, where the mapper knows more of them than their names tell
   */
  public void add(
      JavaType type,
      Map<String, String> names,
      List<Property> bound,
      String place,
      BiConsumer<String, String> report) {
    Map<String, Property> properties = new LinkedHashMap<>();
    bound.forEach(property -> properties.put(property.name, property));
    Set<String> unbound = new HashSet<>();
    for (Property property : Property.all(type)) {
      if (bound.stream().anyMatch(property::isSameField)) {
        continue;
      }
      if (names.containsKey(property.name)
          || (property.isDerived() && property.type.isConstrained())) {
        properties.putIfAbsent(property.name, property);
      } else {
        unbound.add(property.name);
      }
    }
    CustomConstraints custom = null;
    for (Class<?> declarer : Annotations.hierarchy(type.raw)) {
      Annotation onClass =
          JavaType.of(declarer).constrained(List.of(declarer.getAnnotations())).custom();
      if (onClass != null) {
        custom =
            CustomConstraints.ofProperty(
                type.raw, "", onClass, problem -> report.accept(place, problem));
      }
    }
    for (Property property : properties.values()) {
      Consumer<String> here = problem -> report.accept(property.place(place), problem);
      prepare(property.type, here);
      Annotation constraint = property.type.custom();
      if (constraint != null) {
        custom = CustomConstraints.ofProperty(type.raw, property.name, constraint, here);
      } else if (property.type.isConstrained() && !property.isReadable()) {
        here.accept(
            "its constraints would be ignored. Give it a field or a getter of the same name.");
      }
      needed |= property.type.isConstrained();
    }
    needed |= custom != null;
    List<Property> readable = new ArrayList<>(properties.values());
    readable.removeIf(property -> !property.isReadable());
    Bean bean = new Bean(readable, names, unbound, custom);
    beans.put(type.raw, bean);
    if (!type.arguments.isEmpty()) {
      uses.put(type.key(), bean);
    }
  }

  private void prepare(JavaType type, Consumer<String> report) {
    if (type.isOptional()) {
      prepare(type.content(), report);
    } else {
      rules.put(List.of(type.raw, type.constraints), Constraint.of(type, report));
      type.arguments.forEach(argument -> prepare(argument, report));
    }
  }

  /** Returns the value, or its problems. */
  public Object check(Object value, JavaType type, Model.Mode mode) {
    Problems problems =
        needed && mode != Model.Mode.RESULT
            ? check(value, type.bare(), Collections.newSetFromMap(new IdentityHashMap<>()))
            : null;
    return problems == null ? value : problems;
  }

  private @Nullable Problems check(@Nullable Object value, JavaType type, Set<Object> seen) {
    Object held = OptionalModel.unwrap(value);
    if (held == null) {
      return value == null && !type.isOptional() && Constraint.requires(type)
          ? Problems.of("cannot be null.")
          : null;
    }
    type = type.isOptional() ? type.content() : type;
    String broken =
        Constraint.broken(rules.getOrDefault(List.of(type.raw, type.constraints), List.of()), held);
    if (broken != null) {
      return Problems.of(broken);
    }
    Problems all = null;
    Bean bean =
        type.arguments.isEmpty() || !beans.containsKey(held.getClass())
            ? null
            : uses.get((held.getClass() == type.raw ? type : type.subtype(held.getClass())).key());
    for (Class<?> raw = held.getClass(); bean == null && raw != null; raw = raw.getSuperclass()) {
      bean = beans.get(raw);
    }
    if (bean != null && seen.add(held)) {
      for (Property property : bean.properties) {
        // A getter that works something out may rely on the fields being valid.
        if (all == null || property.isStored()) {
          String name = bean.names.getOrDefault(property.name, property.name);
          all = join(all, check(property.read(held), property.type, seen), name);
        }
      }
      return all == null && bean.custom != null
          ? bean.custom.check(held, bean.names, bean.unbound)
          : all;
    } else if (held instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        String name = String.valueOf(entry.getKey());
        all = join(all, check(entry.getKey(), type.argument(0), seen), name);
        all = join(all, check(entry.getValue(), type.argument(1), seen), name);
      }
    } else if (held instanceof Collection<?> || held.getClass().isArray()) {
      Object array = held instanceof Collection<?> collection ? collection.toArray() : held;
      int length =
          array instanceof Object[] || type.argument(0).isConstrained()
              ? Array.getLength(array)
              : 0;
      for (int i = 0; i < length; i++) {
        all = join(all, check(Array.get(array, i), type.argument(0), seen), i);
      }
    }
    return all;
  }

  private static @Nullable Problems join(
      @Nullable Problems earlier, @Nullable Problems found, Object step) {
    return found == null ? earlier : ("".equals(step) ? found : found.at(step)).after(earlier);
  }
}
