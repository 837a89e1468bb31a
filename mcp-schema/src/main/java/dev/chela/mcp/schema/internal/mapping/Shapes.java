package dev.chela.mcp.schema.internal.mapping;

import dev.chela.mcp.schema.Param;
import dev.chela.mcp.schema.internal.binding.DecimalModel;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.OptionalModel;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.StringModel;
import dev.chela.mcp.schema.internal.binding.TextModel;
import dev.chela.mcp.schema.internal.constraints.BeanChecks;
import dev.chela.mcp.schema.internal.constraints.ConstrainedModel;
import dev.chela.mcp.schema.internal.constraints.Constraint;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.Frameworks;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.reflect.KotlinClasses;
import dev.chela.mcp.schema.internal.reflect.Property;
import dev.chela.mcp.schema.internal.reflect.SourceNotes;
import dev.chela.mcp.schema.internal.values.Member;
import dev.chela.mcp.schema.internal.values.ModelBuilder;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.net.URI;
import java.nio.charset.Charset;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Builds the shapes of what a {@link LibraryMapper} reads or writes. A shape is a model that binds
 * JSON to JSON: it checks a value, and spells it as its schema does. Subclasses ask their library.
 */
public abstract class Shapes {
  public final boolean input;
  final Set<String> problems = new LinkedHashSet<>();
  public final BeanChecks checks = new BeanChecks();

  /** Shapes of objects, which are entered before their members so that those can refer to them. */
  public final Map<Object, Model> known = new HashMap<>();

  /** Checks that need every shape to be complete. */
  public final List<Runnable> later = new ArrayList<>();

  /** Whether some part is declared {@code Object}, so that it can hold anything at run time. */
  public boolean holdsAnything;

  public Shapes(boolean input) {
    this.input = input;
  }

  public abstract Model shape(JavaType type, String place);

  final Model root(JavaType type, String place) {
    try {
      Model shape = shape(type, place);
      later.forEach(Runnable::run);
      return shape;
    } catch (StackOverflowError e) {
      problems.clear();
      return report(
          place,
          type
              + " contains a type with ever longer type arguments. Give it the same ones throughout.");
    }
  }

  public final Model report(String place, String problem) {
    problems.add(place.isEmpty() ? problem : place + ": " + problem);
    return LeafShape.OPEN;
  }

  public final Model unsupported(Class<?> raw, String place) {
    return report(place, ModelBuilder.noForm(JavaType.of(raw), ModelBuilder.alternative(raw)));
  }

  /** Says why a class with no form of the user's own would be misread; null if it would not. */
  public final @Nullable String misread(JavaType type) {
    if (input && ModelBuilder.isCaller(type.raw)) {
      return ModelBuilder.NESTED_CALLER;
    }
    return KotlinClasses.isValueClass(type.raw)
        ? KotlinClasses.VALUE_CLASS
        : Frameworks.container(type);
  }

  /** Refuses a generic {@code Iterable}, such as a cursor, whose properties lack its elements. */
  public final void refuseHiddenElements(JavaType type, List<Property> properties, String place) {
    JavaType element = type.as(Iterable.class).argument(0);
    if (!input
        && Iterable.class.isAssignableFrom(type.raw)
        && type.raw.getTypeParameters().length > 0
        && properties.stream().noneMatch(one -> holds(one.type, element.raw))) {
      report(
          place, type.raw.getSimpleName() + " would be written without its elements. Use a List.");
    }
  }

  private static boolean holds(JavaType type, Class<?> element) {
    return type.raw.isAssignableFrom(element)
        || type.arguments.stream().anyMatch(argument -> holds(argument, element));
  }

  /** Returns the shape of what the user's own code reads or writes, which can be anything. */
  public final Model opaque(JavaType type, String place) {
    if (input) {
      checks.addOpaque(type, place, this::report);
    }
    return LeafShape.OPEN;
  }

  public final void refuseIgnored(Class<?> raw, String library, String place) {
    for (Annotation annotation : Annotations.within(raw)) {
      String problem = Annotations.ignored(annotation, library);
      if (problem != null) {
        report(Property.within(place, "class " + raw.getSimpleName()), problem);
      }
    }
  }

  /** Adds what a declaration says about its value: constraints, and whether it may be null. */
  public final Model declared(JavaType type, Model shape) {
    Model constrained =
        type.constraints.isEmpty() || type.isOptional()
            ? shape
            : ConstrainedModel.published(
                type, shape, json -> shape == LeafShape.OPEN ? null : standIn(type.raw, json));
    return type.isOptional() || (type.nullable && !Constraint.requires(type))
        ? OptionalModel.of(Object.class, constrained)
        : constrained;
  }

  private static @Nullable Object standIn(Class<?> raw, Object json) {
    if (json instanceof List || json instanceof Map) {
      return json;
    }
    Model plain = plain(raw);
    return plain == null ? null : plain.bind(json, Model.Mode.ARGUMENTS, 0);
  }

  /** Adds a member; {@code required} and {@code description} are what the library says. */
  public final void add(
      ObjectShape object,
      String name,
      Property property,
      Model shape,
      boolean required,
      @Nullable String description,
      String place) {
    Param param = Member.param(property.annotations);
    String defaultText = Member.defaultText(param);
    if (!Member.name(param, name).equals(name)) {
      report(
          place,
          "the name in @Param would be ignored, since a mapper binds this type. Use @JsonProperty or @JsonbProperty.");
    }
    String injected = input ? Frameworks.injected(property.annotations) : null;
    if (injected != null) {
      report(place, injected);
    } else if (property.name.contains("-") && Annotations.isKotlin(property.owner)) {
      report(place, KotlinClasses.VALUE_CLASS);
    }
    if (param != null && !param.description().isEmpty()) {
      description = param.description();
    }
    required |=
        !property.type.isOptional()
            && (Constraint.requires(property.type)
                || (property.isComponent() && !property.type.nullable));
    boolean keepsNull = !input && property.annotations.stream().anyMatch(Shapes::includesNull);
    object.members.put(
        name,
        new ObjectShape.Entry(
            shape,
            input && required && defaultText == null,
            description != null ? description : property.javadoc(),
            input ? defaultText : null,
            keepsNull));
    if (input && defaultText != null) {
      later.add(
          () -> {
            if (shape.bind(defaultText, Model.Mode.ARGUMENTS, 0) instanceof Problems found) {
              report(place, Member.badDefault(defaultText, found.describe("At")));
            }
          });
    }
  }

  private static boolean includesNull(Annotation annotation) {
    return annotation.annotationType().getSimpleName().equals("JsonInclude")
        && String.valueOf(Annotations.element(annotation, "value")).equals("ALWAYS");
  }

  /** Returns the shape of a map's keys, where they are numbers or UUIDs; else one that is open. */
  public static Model key(Class<?> raw) {
    Model plain = raw == UUID.class || Number.class.isAssignableFrom(raw) ? plain(raw) : null;
    return plain != null && plain.isKey() ? LeafShape.key(plain) : StringModel.of();
  }

  static @Nullable Model plain(Class<?> raw) {
    if (raw == Date.class || raw == java.util.Calendar.class || raw == Timestamp.class) {
      return TextModel.of(Instant.class);
    }
    Model scalar = ModelBuilder.scalar(raw);
    return scalar != null ? scalar : TextModel.of(raw);
  }

  /** Returns a value of a type of the JDK that has a sensible JSON form; null for any other. */
  @SuppressWarnings("JavaUtilDate") // Existing beans hold these.
  public static @Nullable Object sample(Class<?> raw) {
    Instant instant = Instant.parse("2026-01-31T09:30:00Z");
    return switch (raw.getName()) {
      case "java.util.Date" -> Date.from(instant);
      case "java.sql.Timestamp" -> Timestamp.from(instant);
      case "java.sql.Date" -> java.sql.Date.valueOf("2026-01-31");
      case "java.sql.Time" -> java.sql.Time.valueOf("09:30:00");
      case "java.util.Calendar" -> java.util.GregorianCalendar.from(instant.atZone(ZoneOffset.UTC));
      case "java.util.TimeZone" -> java.util.TimeZone.getTimeZone("Europe/Paris");
      case "java.util.Locale" -> Locale.FRANCE;
      case "java.util.Currency" -> java.util.Currency.getInstance("EUR");
      case "java.nio.charset.Charset" -> Charset.forName("UTF-8");
      case "java.net.URL" -> url();
      case "[C" -> "text".toCharArray();
      case "[B" -> new byte[] {1, 2, 3};
      case "boolean", "java.lang.Boolean" -> true;
      default -> {
        Model plain = plain(raw);
        // A time's description ends in an example, and "1" is a good number, string or character.
        yield plain == null
            ? null
            : plain.bind(
                plain.expected().replaceFirst(".* such as |.*", "").replaceFirst("^$", "1"),
                Model.Mode.ARGUMENTS,
                0);
      }
    };
  }

  private static Object url() {
    try {
      return URI.create("https://example.com/").toURL();
    } catch (java.net.MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns the shape of a scalar. Settings and annotations change its form in too many ways to
   * follow, so this goes by what the library wrote for the {@link #sample}.
   *
   * @param pattern the format that an annotation gives, or an empty string
   * @param readable whether the library reads a value
   */
  public final Model scalar(
      Class<?> raw, @Nullable Object written, String pattern, Predicate<Object> readable) {
    Predicate<Object> accepts = input ? readable : json -> true;
    Model plain = plain(raw);
    if (written == null) {
      return LeafShape.OPEN;
    } else if (plain != null && pattern.isEmpty()) {
      Object value = plain.bind(written, Model.Mode.ARGUMENTS, 0);
      Object usual = value instanceof Problems ? null : plain.encode(value, 0);
      if (usual != null
          && Model.typeOf(usual).equals(Model.typeOf(written))
          && accepts.test(usual)) {
        return plain instanceof TextModel ? LeafShape.verbatim(plain, accepts) : plain;
      }
    }
    return LeafShape.like(written, pattern, accepts);
  }

  /** Returns the shape of an enum, given how the library writes a constant and reads one. */
  public final Model constants(
      Class<?> raw,
      Function<Object, @Nullable Object> write,
      Function<Object, @Nullable Object> read) {
    Set<Object> values = new LinkedHashSet<>();
    List<String> meanings = new ArrayList<>();
    for (Object constant : raw.getEnumConstants()) {
      String name = ((Enum<?>) constant).name();
      Object json = write.apply(constant);
      if (input && (json == null || !constant.equals(read.apply(json)))) {
        json = constant.equals(read.apply(name)) ? name : null;
      }
      if (json == null) {
        return LeafShape.OPEN;
      }
      values.add(json);
      String meaning = SourceNotes.of(raw).get(name, SourceNotes.DOC);
      if (!meaning.isEmpty() || json instanceof Number) {
        meanings.add(json + ": " + (meaning.isEmpty() ? name : meaning));
      }
    }
    // Other text may be an alias, but the libraries would take a number for a position.
    return LeafShape.choice(
        values,
        String.join("\n", meanings),
        text -> input && DecimalModel.decimal(text) == null && read.apply(text) != null);
  }
}
