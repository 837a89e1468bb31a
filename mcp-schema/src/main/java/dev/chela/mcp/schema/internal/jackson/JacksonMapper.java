package dev.chela.mcp.schema.internal.jackson;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.mapping.LibraryMapper;
import dev.chela.mcp.schema.internal.mapping.Shapes;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.Frameworks;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.values.Mapper;
import dev.chela.mcp.schema.internal.values.UnionModel;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.jackson.JsonValueSerializer;

/** Jackson's databind, as a copy of the user's mapper or with settings that match plain values. */
public final class JacksonMapper implements LibraryMapper {
  /** What our models need to know when Jackson calls them. */
  private record Call(Model.Mode mode, int depth) {}

  /** Carries our models' problems out through Jackson, which adds the path. */
  private static final class Refusal extends JacksonException {
    private final transient Problems problems;

    Refusal(Problems problems) {
      super("A codec refused a value");
      this.problems = problems;
    }
  }

  final ObjectMapper mapper;

  /** Gives the model of a class that keeps our form, for input or else output; null for others. */
  final BiFunction<Class<?>, Boolean, @Nullable Model> ownModels;

  @GuardedBy("this")
  private @Nullable LibraryMapper forResults;

  public static Mapper of(
      BiFunction<Class<?>, Boolean, @Nullable Model> ownModels, @Nullable Object given) {
    return new JacksonMapper(ownModels, given == null ? standard() : (ObjectMapper) given);
  }

  private static ObjectMapper standard() {
    return JsonMapper.builder()
        .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
        .disable(EnumFeature.READ_ENUMS_USING_TO_STRING, EnumFeature.WRITE_ENUMS_USING_TO_STRING)
        .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
        .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
        .build();
  }

  private JacksonMapper(
      BiFunction<Class<?>, Boolean, @Nullable Model> ownModels, ObjectMapper base) {
    this.ownModels = ownModels;
    mapper =
        base.rebuild()
            .disable(
                DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                DeserializationFeature.UNWRAP_ROOT_VALUE)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(SerializationFeature.WRAP_ROOT_VALUE, SerializationFeature.INDENT_OUTPUT)
            .addModule(
                new SimpleModule(JacksonMapper.class.getName()) {
                  @Override
                  public void setupModule(SetupContext context) {
                    context.insertAnnotationIntrospector(new Codecs());
                    context.appendAnnotationIntrospector(new SealedTypes());
                    context.addSerializerModifier(new Containers());
                  }
                })
            .build();
  }

  /** Comes before all annotations, so that a codec wins over a class's own serializer. */
  private final class Codecs extends NopAnnotationIntrospector {
    private @Nullable Model ownModel(Annotated annotated, boolean input) {
      return annotated instanceof AnnotatedClass
          ? ownModels.apply(annotated.getRawType(), input)
          : null;
    }

    @Override
    public @Nullable Object findSerializer(MapperConfig<?> config, Annotated annotated) {
      Model model = ownModel(annotated, false);
      return model == null ? null : new Encoder(model);
    }

    @Override
    public @Nullable Object findDeserializer(MapperConfig<?> config, Annotated annotated) {
      Model model = ownModel(annotated, true);
      return model == null ? null : new Decoder(model);
    }

    @Override
    public @Nullable Object findKeySerializer(MapperConfig<?> config, Annotated annotated) {
      Model model = ownModel(annotated, false);
      return model == null || !model.isKey()
          ? null
          : new ValueSerializer<Object>() {
            @Override
            public void serialize(
                Object key, JsonGenerator generator, SerializationContext context) {
              generator.writeName(String.valueOf(unlessRefused(model.encode(key, 0))));
            }
          };
    }

    @Override
    public @Nullable Object findKeyDeserializer(MapperConfig<?> config, Annotated annotated) {
      Model model = ownModel(annotated, true);
      return model == null || !model.isKey()
          ? null
          : new KeyDeserializer() {
            @Override
            public @Nullable Object deserializeKey(String key, DeserializationContext context) {
              return unlessRefused(model.bind(key, call(context).mode, 0));
            }
          };
    }
  }

  /** Comes after all annotations, and gives a sealed type the form that {@link UnionModel} does. */
  private static final class SealedTypes extends NopAnnotationIntrospector {
    @Override
    public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(
        MapperConfig<?> config, Annotated annotated) {
      Class<?> raw = annotated.getRawType();
      boolean tagged =
          annotated instanceof AnnotatedClass
              && raw.isSealed()
              && !raw.isEnum()
              && !Annotations.isJdk(raw)
              && config.getAnnotationIntrospector().findDeserializer(config, annotated) == null;
      return tagged
          ? JsonTypeInfo.Value.from(Tagged.class.getAnnotation(JsonTypeInfo.class))
          : null;
    }

    /** The factory that takes these values differs between versions of Jackson. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = UnionModel.TAG)
    private interface Tagged {}
  }

  /** Refuses a lazy value that is declared as Object, whose inner fields Jackson would write. */
  private static final class Containers extends ValueSerializerModifier {
    @Override
    public ValueSerializer<?> modifySerializer(
        SerializationConfig config, BeanDescription.Supplier bean, ValueSerializer<?> serializer) {
      String problem = Frameworks.container(JavaType.of(bean.getBeanClass()));
      return problem == null
              || JacksonShapes.isCustom(serializer)
              || serializer instanceof JsonValueSerializer
          ? serializer
          : new Refuser(problem);
    }
  }

  static final class Refuser extends ValueSerializer<Object> {
    private final String problem;

    Refuser(String problem) {
      this.problem = problem;
    }

    @Override
    public void serialize(Object value, JsonGenerator generator, SerializationContext context) {
      throw new Refusal(Problems.of(problem));
    }
  }

  static final class Encoder extends ValueSerializer<Object> {
    final Model model;

    Encoder(Model model) {
      this.model = model;
    }

    @Override
    public void serialize(Object value, JsonGenerator generator, SerializationContext context) {
      generator.writeRawValue(Json.write(unlessRefused(model.encode(value, call(context).depth))));
    }
  }

  static final class Decoder extends ValueDeserializer<Object> {
    final Model model;

    Decoder(Model model) {
      this.model = model;
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
      Object json = Json.valueOf(context.readValue(parser, Object.class));
      return unlessRefused(model.bind(json, call(context).mode, call(context).depth));
    }
  }

  private static Call call(DatabindContext context) {
    return context.getAttribute(Call.class) instanceof Call call
        ? call
        : new Call(Model.Mode.ARGUMENTS, 0);
  }

  private static @Nullable Object unlessRefused(@Nullable Object outcome) {
    if (outcome instanceof Problems problems) {
      throw new Refusal(problems);
    }
    return outcome;
  }

  @Override
  public synchronized LibraryMapper forResults() {
    if (forResults == null) {
      SimpleModule module =
          new SimpleModule(ReadOnlyToo.class.getName()) {
            @Override
            public void setupModule(SetupContext context) {
              context.insertAnnotationIntrospector(new ReadOnlyToo());
            }
          };
      forResults = new JacksonMapper(ownModels, mapper.rebuild().addModule(module).build());
    }
    return forResults;
  }

  /**
   * Lets a client read the read-only members of a result, such as an id that the server assigns.
   */
  private static final class ReadOnlyToo extends NopAnnotationIntrospector {
    @Override
    public JsonProperty.@Nullable Access findPropertyAccess(
        MapperConfig<?> config, Annotated annotated) {
      JsonProperty property = annotated.getAnnotation(JsonProperty.class);
      return property != null && property.access() == JsonProperty.Access.READ_ONLY
          ? JsonProperty.Access.READ_WRITE
          : null;
    }
  }

  @Override
  public boolean customizes(Class<?> raw) {
    return new JacksonShapes(this, true).customizes(raw);
  }

  @Override
  public Shapes shapes(boolean input) {
    return new JacksonShapes(this, input);
  }

  @Override
  public @Nullable Object read(JavaType type, Object json, Model.Mode mode, int depth) {
    try {
      return mapper
          .readerFor(mapper.constructType(type.reflected()))
          .withAttribute(Call.class, new Call(mode, depth))
          .readValue(Json.write(json));
    } catch (JacksonException e) {
      Throwable cause = LibraryMapper.usersCause(e, JacksonException.class);
      if (cause == null && e instanceof InvalidDefinitionException) {
        throw e;
      }
      Object sent = Json.valueOf(json);
      for (JacksonException.Reference step : e.getPath()) {
        if (sent instanceof JsonObject object && object.containsKey(step.getPropertyName())) {
          sent = object.get(step.getPropertyName());
        } else if (sent instanceof List<?> list
            && step.getIndex() >= 0
            && step.getIndex() < list.size()) {
          sent = list.get(step.getIndex());
        }
      }
      String text =
          e.getPath().isEmpty()
              ? Model.refusal(type.raw, sent)
              : Model.complaint("a valid value", sent);
      return located(
          e, e instanceof Refusal refusal ? refusal.problems : Problems.thrown(cause, mode, text));
    }
  }

  @Override
  public @Nullable Object write(JavaType type, Object value, int depth) {
    tools.jackson.databind.JavaType declared = mapper.constructType(type.reflected());
    try {
      return Json.parse(
          mapper
              .writerFor(declared)
              .withAttribute(Call.class, new Call(Model.Mode.RESULT, depth))
              .writeValueAsBytes(value));
    } catch (JacksonException e) {
      Throwable cause = LibraryMapper.usersCause(e, JacksonException.class);
      if (e instanceof Refusal refusal) {
        return located(e, refusal.problems);
      } else if (e instanceof StreamConstraintsException
          || cause instanceof StackOverflowError
          || String.valueOf(e.getMessage()).contains("self-reference")) {
        return Model.tooDeep();
      }
      throw cause instanceof RuntimeException thrown ? thrown : e;
    }
  }

  private static Problems located(JacksonException e, Problems problems) {
    List<JacksonException.Reference> path = e.getPath();
    for (int i = path.size() - 1; i >= 0; i--) {
      String name = path.get(i).getPropertyName();
      problems.at(name != null ? name : path.get(i).getIndex());
    }
    return problems;
  }
}
