package dev.chela.mcp.schema.internal.values;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.JsonView;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.internal.binding.BooleanModel;
import dev.chela.mcp.schema.internal.binding.DecimalModel;
import dev.chela.mcp.schema.internal.binding.IntegerModel;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.OptionalModel;
import dev.chela.mcp.schema.internal.binding.StringModel;
import dev.chela.mcp.schema.internal.binding.TextModel;
import dev.chela.mcp.schema.internal.constraints.ConstrainedModel;
import dev.chela.mcp.schema.internal.constraints.Constraint;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.Frameworks;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the models that one type or method needs, and gathers all that is wrong with them. Other
 * threads see the models only once they are complete and sound.
 *
 * <p>A "place" is the chain of declarations that led to a type, ready for a message.
 */
public final class ModelBuilder {
  static final String PLAIN_TYPES = "a record, an enum, a List, a Map or a scalar";

  public static final String NESTED_CALLER =
      "here the caller would say who the Caller is. Take it as a parameter of its own.";

  /** The classes of the records that are being built, outermost first. */
  final List<Class<?>> open = new ArrayList<>();

  final ModelRegistry types;
  public final boolean mustBind;

  private final Map<Object, Model> built = new HashMap<>();
  final List<Member> defaulted = new ArrayList<>();
  private final Set<String> problems = new LinkedHashSet<>();
  private boolean shareable = true;

  public ModelBuilder(ModelRegistry types, boolean mustBind) {
    this.types = types;
    this.mustBind = mustBind;
  }

  public Model root(JavaType type) {
    Model model = model(type, "");
    finish();
    return model;
  }

  Model model(JavaType type, String place) {
    Model model = kind(type, place);
    if (!type.constraints.isEmpty() && !type.isOptional()) {
      model = ConstrainedModel.of(type, model, place, this::report);
      if (Constraint.requires(type)) {
        return model;
      }
    }
    return type.nullable && model.present() == model
        ? OptionalModel.of(Object.class, model)
        : model;
  }

  private Model kind(JavaType type, String place) {
    Model model = types.codecs.get(type.raw);
    model = model != null ? model : scalar(type.raw);
    if (model != null) {
      return model;
    } else if (type.raw == Object.class) {
      return AnyModel.of(types);
    } else if (isCaller(type.raw)) {
      encodeOnly(place, NESTED_CALLER);
    }
    return type.isOptional()
        ? OptionalModel.of(type.raw, model(type.content(), place))
        : composite(type, place);
  }

  public static boolean isCaller(Class<?> raw) {
    // By name, so that the class does not load at start-up.
    return raw.getName().equals("dev.chela.mcp.protocol.Caller");
  }

  /** Returns the model of a number, a boolean or a string; null for any other class. */
  public static @Nullable Model scalar(Class<?> raw) {
    return switch (raw.getName()) {
      case "int", "java.lang.Integer" -> IntegerModel.of(Integer.class);
      case "long", "java.lang.Long" -> IntegerModel.of(Long.class);
      case "short", "java.lang.Short" -> IntegerModel.of(Short.class);
      case "byte", "java.lang.Byte" -> IntegerModel.of(Byte.class);
      case "java.math.BigInteger" -> IntegerModel.of(raw);
      case "double", "java.lang.Double" -> DecimalModel.of(Double.class);
      case "float", "java.lang.Float" -> DecimalModel.of(Float.class);
      case "java.math.BigDecimal", "java.lang.Number" -> DecimalModel.of(raw);
      case "boolean", "java.lang.Boolean" -> BooleanModel.of();
      case "java.lang.String", "java.lang.CharSequence" -> StringModel.of();
      default -> null;
    };
  }

  private Model composite(JavaType type, String place) {
    Class<?> raw = type.raw;
    Model model = built.getOrDefault(type.key(), types.models.get(type.key()));
    if (model != null) {
      return model;
    } else if (raw == JsonObject.class || JsonView.class.isAssignableFrom(raw)) {
      return ViewModel.of(this, type, place);
    }
    List<Annotation> annotations = Annotations.within(raw);
    if (raw.isRecord() || raw.isEnum()) {
      if (needsMapper(raw, annotations)) {
        return mapped(type, annotations, place);
      }
      return raw.isEnum()
          ? EnumModel.of(this, type)
          : RecordModel.of(this, type, !Annotations.constraints(annotations).isEmpty(), place);
    } else if (!raw.isArray() && !Annotations.isJdk(raw)) {
      model =
          raw.isSealed() && !needsMapper(raw, annotations)
              ? UnionModel.of(this, type, place)
              : null;
      return model != null ? model : mapped(type, annotations, place);
    } else if ((raw.isArray() && raw != byte[].class) || Collection.class.isAssignableFrom(raw)) {
      return ListModel.of(this, type, place);
    } else if (Map.class.isAssignableFrom(raw)) {
      return MapModel.of(this, type, place);
    }
    model = TextModel.of(raw);
    if (model != null) {
      return model;
    }
    return needsMapper(raw, annotations)
        ? mapped(type, annotations, place)
        : unsupported(type, place, alternative(raw));
  }

  boolean needsMapper(Class<?> raw, List<Annotation> annotations) {
    return Annotations.firstLibrary(annotations) != null || types.customizer(raw) != null;
  }

  private Model mapped(JavaType type, List<Annotation> annotations, String place) {
    String library = Annotations.firstLibrary(annotations);
    library = library != null ? library : types.customizer(type.raw);
    // A lazy type is refused here, unless the mapper may have a custom serializer for it.
    String problem = library == null ? Frameworks.container(type) : null;
    if (problem != null) {
      return report(place, problem);
    }
    Mapper mapper;
    try {
      mapper = types.mapper(library);
    } catch (DeclarationException e) {
      return report(place, type + ": " + e.getMessage());
    }
    Model model = mapper.model(this, type, place);
    register(type, model);
    // Such a model suits only arguments or only results.
    shareable = false;
    return model;
  }

  public static String alternative(Class<?> raw) {
    return switch (raw.getName()) {
      case "java.util.Date", "java.util.Calendar", "java.sql.Timestamp" ->
          "Instant or OffsetDateTime";
      case "java.sql.Date" -> "LocalDate";
      case "java.net.URL" -> "URI";
      case "java.io.File", "java.nio.file.Path" -> "String, and check where the path leads";
      case "java.lang.Iterable" -> "List";
      default -> PLAIN_TYPES;
    };
  }

  /** Makes a model known, before its parts are built, so that they can refer to it. */
  void register(JavaType type, Model model) {
    built.put(type.key(), model);
  }

  /** Reports a problem, and returns a stand-in so that the search for others can go on. */
  public Model report(String place, String problem) {
    problems.add(place.isEmpty() ? problem : place + ": " + problem);
    return AnyModel.of(types);
  }

  boolean hasProblems() {
    return !problems.isEmpty();
  }

  Model unsupported(JavaType type, String place, String alternative) {
    return report(place, noForm(type, alternative));
  }

  public static String noForm(JavaType type, String alternative) {
    String problem = Frameworks.container(type);
    return problem != null ? problem : type + " has no JSON form. Use " + alternative + ".";
  }

  /** Notes a type that can be encoded but not bound, which is a problem only in a parameter. */
  void encodeOnly(String place, String problem) {
    shareable = false;
    if (mustBind) {
      report(place, problem);
    }
  }

  /** Refuses annotations that promise a mapping which would not happen. */
  void refuseIgnored(String place, List<Annotation> annotations) {
    for (Annotation annotation : annotations) {
      String problem = Annotations.ignored(annotation, null);
      if (problem != null) {
        report(place, problem);
      }
    }
  }

  public void finish() {
    // Defaults are checked last, since they need the finished model of every type in them.
    boolean sound = !hasProblems();
    for (Member member : defaulted) {
      // After an error some models are placeholders, which could reject a valid default.
      if (sound || !member.model.present().isStructured()) {
        member.checkDefault(this);
      }
    }
    if (hasProblems()) {
      throw new DeclarationException(String.join("\n", problems));
    } else if (shareable) {
      types.models.putAll(built);
    }
  }
}
