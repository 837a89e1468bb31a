package dev.chela.mcp.schema.internal.values;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.reflect.Frameworks;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.reflect.SourceNotes;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method's parameter or a record's component, as a member of a JSON object. */
public final class Member {
  /** A declaration, with the notes on its method or record and the key that they have there. */
  public record Source(
      String place,
      String name,
      int position,
      List<Annotation> annotations,
      SourceNotes notes,
      String key) {}

  public final String place;
  final String name;
  public final int position;
  final Model model;
  final boolean primitive;
  public final boolean optional;

  /** A constraint on it that only a validation provider can check. */
  public final @Nullable Annotation custom;

  private final String description;
  private final String header;
  private final @Nullable String defaultText;
  private @Nullable Object defaultJson;
  private @Nullable Object immutableDefault;

  private Member(Source source, Model model, boolean primitive, @Nullable Annotation custom) {
    this.custom = custom;
    Param param = param(source.annotations);
    this.place = source.place;
    this.name = source.name;
    this.position = source.position;
    this.model = model;
    this.primitive = primitive;
    this.description =
        param == null || param.description().isEmpty()
            ? source.notes.get(source.key, position, SourceNotes.DOC)
            : param.description();
    this.defaultText = defaultText(param);
    this.header = param == null ? "" : param.header();
    this.optional = defaultText != null || model.present() != model;
  }

  /** Builds a member. Its annotated type may be left out if it is a primitive. */
  public static Member of(
      ModelBuilder builder,
      Source source,
      @Nullable AnnotatedType annotated,
      Class<?> erased,
      JavaType scope) {
    boolean nullable =
        JavaType.hasNullable(source.annotations)
            || !source.notes.get(source.key, source.position, SourceNotes.NULLABLE).isEmpty();
    List<Annotation> seen = new ArrayList<>(source.annotations);
    JavaType type =
        (annotated == null ? JavaType.of(erased) : JavaType.resolve(annotated, scope, seen))
            .constrained(source.annotations);
    builder.refuseIgnored(source.place, seen);
    boolean component = source.key.equals(SourceNotes.COMPONENTS);
    String problem = component ? Frameworks.injected(source.annotations) : null;
    if (problem != null) {
      builder.encodeOnly(source.place, problem);
    }
    JavaType held = type.isOptional() ? type.content() : type;
    problem =
        component || erased.isPrimitive() || builder.types.codecs.get(held.raw) != null
            ? null
            : Frameworks.supplied(held);
    Member member =
        new Member(
            source,
            problem != null
                ? builder.report(source.place, problem)
                : builder.model(type.orNull(nullable), source.place),
            erased.isPrimitive(),
            type.custom());
    if (member.defaultText != null) {
      builder.defaulted.add(member);
    }
    return member;
  }

  public static @Nullable Param param(List<Annotation> annotations) {
    for (Annotation annotation : annotations) {
      if (annotation instanceof Param param) {
        return param;
      }
    }
    return null;
  }

  /** Returns the name that {@code @Param} gives, or else the declared one. */
  public static String name(@Nullable Param param, String declared) {
    return param == null || param.name().isEmpty() ? declared : param.name();
  }

  public static @Nullable String defaultText(@Nullable Param param) {
    return param == null || param.defaultValue().equals(Param.NO_DEFAULT)
        ? null
        : param.defaultValue();
  }

  void checkDefault(ModelBuilder builder) {
    try {
      Object value = Problems.check(bindDefault(0), "At");
      defaultJson = Problems.check(model.encode(value, 0), "At");
      if (value instanceof String
          || value instanceof Number
          || value instanceof Boolean
          || value instanceof Enum) {
        immutableDefault = value;
      }
    } catch (RuntimeException e) {
      // Besides a BindingException, this is whatever a record's constructor threw.
      String why = e instanceof BindingException ? String.valueOf(e.getMessage()) : e.toString();
      builder.report(place, badDefault(defaultText, why));
    }
  }

  public static String badDefault(@Nullable String text, String why) {
    return "correct the defaultValue "
        + Json.describe(text)
        + ": "
        + why.replaceFirst("^\\w+ \\$: ", "").replaceFirst("^At", "at").replace('\n', ' ');
  }

  private @Nullable Object bindDefault(int depth) {
    return model.present() != model && model.isAbsent(defaultText)
        ? Problems.mismatch(model, defaultText)
        : model.bind(defaultText, Model.Mode.ARGUMENTS, depth);
  }

  /** Returns the Java value or {@link Problems}; {@code sent} tells a JSON null from nothing. */
  @Nullable Object bind(@Nullable Object json, boolean sent, Model.Mode mode, int depth) {
    // Encoding leaves a null out, so in a result that is what an absent reference means.
    boolean nullWhenAbsent = mode == Model.Mode.RESULT && !primitive;
    if (nullWhenAbsent && json == null) {
      return model.present() == model ? null : model.bind(null, mode, depth);
    } else if (defaultText != null && model.isAbsent(json)) {
      return immutableDefault != null ? immutableDefault : bindDefault(depth);
    } else if (sent || optional) {
      return model.bind(json, mode, depth);
    }
    return missing(model);
  }

  public static Problems missing(Model model) {
    return Problems.of("is required (" + model.expected() + ") but was missing.");
  }

  JsonObject schema(SchemaWriter writer) {
    JsonObject schema = SchemaWriter.describe(model.present().schema(writer), description);
    if (writer.isInput() && !header.isEmpty()) {
      schema = schema.with("x-mcp-header", header);
    }
    return writer.isInput() && defaultJson != null ? schema.with("default", defaultJson) : schema;
  }
}
