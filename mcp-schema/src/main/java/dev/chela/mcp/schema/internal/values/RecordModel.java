package dev.chela.mcp.schema.internal.values;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.ObjectModel;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.constraints.BeanChecks;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.reflect.KotlinClasses;
import dev.chela.mcp.schema.internal.reflect.Property;
import dev.chela.mcp.schema.internal.reflect.SourceNotes;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record, as an object with a member for each component. */
final class RecordModel extends ObjectModel {
  /** A record inside this many of its own class has type arguments that grow without end. */
  private static final int MAX_SELF_NESTING = 8;

  private final Class<?> raw;
  private final Constructor<?> constructor;
  private final Method[] accessors;
  private final Members members;
  private final @Nullable BeanChecks checks;

  /** Makes a model; {@code constrained} says whether any part of the record has a constraint. */
  static Model of(ModelBuilder builder, JavaType type, boolean constrained, String place) {
    int nesting = Collections.frequency(builder.open, type.raw);
    if (nesting > 0 && builder.hasProblems()) {
      // The build has failed already, and a type that grows would fail again on every branch.
      return AnyModel.of(builder.types);
    } else if (nesting == MAX_SELF_NESTING) {
      return builder.report(
          place.substring(0, place.indexOf("'", place.indexOf("component '") + 11) + 1),
          type.raw.getSimpleName()
              + " contains itself with ever longer type arguments. Give it the same ones throughout.");
    }
    try {
      return new RecordModel(builder, type, constrained, place);
    } catch (NoSuchMethodException | NoSuchFieldException e) {
      return builder.report(
          place,
          type + " has lost its constructor or fields. Keep them when shrinking the program.");
    }
  }

  private RecordModel(ModelBuilder builder, JavaType type, boolean constrained, String place)
      throws NoSuchMethodException, NoSuchFieldException {
    raw = type.raw;
    RecordComponent[] components = raw.getRecordComponents();
    Class<?>[] classes = new Class<?>[components.length];
    Field[] fields = new Field[components.length];
    accessors = new Method[components.length];
    for (int i = 0; i < components.length; i++) {
      classes[i] = components[i].getType();
      fields[i] = raw.getDeclaredField(components[i].getName());
      accessors[i] = components[i].getAccessor();
      accessors[i].trySetAccessible();
    }
    constructor = raw.getDeclaredConstructor(classes);
    if (!constructor.trySetAccessible()) {
      builder.report(
          place,
          type
              + " is closed to reflection. Add \"opens "
              + raw.getPackageName()
              + ";\" to its module-info.java.");
    }
    String unreadable = KotlinClasses.unreadable(raw);
    if (unreadable != null) {
      builder.encodeOnly(place, unreadable);
    }
    builder.register(type, this);
    builder.open.add(raw);
    SourceNotes notes = SourceNotes.of(raw);
    Annotation[][] onParameters = constructor.getParameterAnnotations();
    List<Member> list = new ArrayList<>();
    for (int i = 0; i < components.length; i++) {
      // The compiler copies a component's annotation only to the places that its @Target allows.
      List<Annotation> annotations = new ArrayList<>(Arrays.asList(components[i].getAnnotations()));
      Collections.addAll(annotations, fields[i].getAnnotations());
      Collections.addAll(annotations, accessors[i].getAnnotations());
      Collections.addAll(annotations, onParameters[i]);

      String declared = components[i].getName();
      Member.Source source =
          new Member.Source(
              Property.within(place, "component '" + raw.getSimpleName() + "." + declared + "'"),
              Member.name(Member.param(annotations), declared),
              i,
              annotations,
              notes,
              SourceNotes.COMPONENTS);
      AnnotatedType annotated = classes[i].isPrimitive() ? null : components[i].getAnnotatedType();
      list.add(Member.of(builder, source, annotated, classes[i], type));
    }
    builder.open.remove(builder.open.size() - 1);
    members = new Members(builder, list, components.length);
    Map<String, String> names = new HashMap<>();
    for (Member member : list) {
      names.put(components[member.position].getName(), member.name);
      constrained |= member.custom != null;
    }
    checks = constrained ? BeanChecks.ofRecord(type, names, place, builder::report) : null;
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    JsonObject reference = writer.enter(this, raw.getSimpleName());
    return reference != null ? reference : writer.leave(members.schema(writer));
  }

  @Override
  public JsonObject inlineSchema(SchemaWriter writer) {
    return members.schema(writer);
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    if (!(unquote(json, mode, depth) instanceof JsonObject object)) {
      return Problems.mismatch(this, json);
    }
    Object values = members.bind(object, mode, depth);
    Object value =
        values instanceof Problems ? values : construct(constructor, (Object[]) values, mode);
    return checks == null || value instanceof Problems
        ? value
        : checks.check(value, JavaType.of(raw), mode);
  }

  /** Returns a new instance, or the constructor's objection as {@link Problems}. */
  static Object construct(Constructor<?> constructor, Object[] values, Mode mode) {
    try {
      return constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      Throwable cause = e.getTargetException();
      // A client reading a result may see the whole exception; a remote caller sees only its class.
      Object shown = mode == Mode.RESULT ? cause : cause.getClass().getName();
      String name = constructor.getDeclaringClass().getSimpleName();
      return Problems.thrown(
          cause, mode, "was refused by " + name + "'s constructor (" + shown + ").");
    } catch (ReflectiveOperationException e) {
      throw Annotations.unchecked(e);
    }
  }

  @Override
  public Object encode(@Nullable Object value, int depth) {
    if (!raw.isInstance(value)) {
      return unfit(value);
    } else if (depth > MAX_DEPTH) {
      return tooDeep();
    }
    @Nullable Object[] values = new Object[accessors.length];
    try {
      for (int i = 0; i < values.length; i++) {
        values[i] = accessors[i].invoke(value, (Object[]) null);
      }
    } catch (ReflectiveOperationException e) {
      throw Annotations.unchecked(e);
    }
    return members.encode(values, false, depth);
  }
}
