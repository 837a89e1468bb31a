package dev.chela.mcp.schema.internal.jackson;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.StringModel;
import dev.chela.mcp.schema.internal.mapping.LeafShape;
import dev.chela.mcp.schema.internal.mapping.Shapes;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.values.ListModel;
import dev.chela.mcp.schema.internal.values.MapModel;
import dev.chela.mcp.schema.internal.values.ModelBuilder;
import java.io.StringWriter;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.deser.AbstractDeserializer;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.ser.bean.BeanSerializerBase;
import tools.jackson.databind.ser.impl.UnknownSerializer;
import tools.jackson.databind.ser.jackson.JsonValueSerializer;
import tools.jackson.databind.ser.jackson.RawSerializer;
import tools.jackson.databind.ser.std.ToStringSerializerBase;

/** Shapes from the very serializers and deserializers that Jackson will use. */
final class JacksonShapes extends Shapes {
  private final JacksonMapper owner;
  final ObjectMapper mapper;
  final SerializationContext writing;
  final DeserializationContext reading;
  final MapperConfig<?> config;
  final AnnotationIntrospector introspector;

  JacksonShapes(JacksonMapper owner, boolean input) {
    super(input);
    this.owner = owner;
    mapper = owner.mapper;
    try (JsonGenerator generator = mapper.createGenerator(new StringWriter());
        JsonParser parser = mapper.createParser("")) {
      writing = (SerializationContext) generator.objectWriteContext();
      reading = (DeserializationContext) parser.objectReadContext();
    }
    config = input ? reading.getConfig() : writing.getConfig();
    introspector = config.getAnnotationIntrospector();
  }

  /** Returns whether Jackson knows which of a Kotlin class's members are required. */
  boolean readsKotlin() {
    return mapper.registeredModules().stream()
        .anyMatch(module -> module.getClass().getName().endsWith(".kotlin.KotlinModule"));
  }

  boolean customizes(Class<?> raw) {
    tools.jackson.databind.JavaType type = mapper.constructType(raw);
    try {
      return Annotations.hierarchy(raw).stream()
              .anyMatch(one -> config.findMixInClassFor(one) != null)
          || isCustom(writing.findValueSerializer(type))
          || isCustom(reading.findNonContextualValueDeserializer(type))
          || (raw.isEnum() && config.getEnumNamingStrategy() != null)
          || (raw.isRecord()
              && reading.introspectBeanDescription(type).findProperties().stream()
                  .anyMatch(one -> !one.getName().equals(one.getInternalName())));
    } catch (JacksonException | StackOverflowError e) {
      // Jackson has no form for it, so it has not been given one.
      return false;
    }
  }

  /** Returns whether a serializer or deserializer is the user's code, or converts through it. */
  static boolean isCustom(Object handler) {
    return !(handler instanceof BeanDeserializerBase
            || handler instanceof BeanSerializerBase
            || handler instanceof JacksonMapper.Refuser)
        && (!handler.getClass().getName().startsWith(ObjectMapper.class.getPackageName())
            || handler instanceof RawSerializer
            || (handler instanceof ValueSerializer<?> writer && writer.getDelegatee() != null)
            || (handler instanceof ValueDeserializer<?> reader && reader.getDelegatee() != null));
  }

  @Override
  public Model shape(JavaType type, String place) {
    return shape(
        new JacksonSite(mapper.constructType(type.reflected()), type.bare(), null, place), null);
  }

  /** Returns a value's shape; {@code handler} is its (de)serializer, if a property has its own. */
  public Model shape(JacksonSite site, @Nullable Object handler) {
    try {
      AnnotatedMember member = site.member();
      TypeSerializer typing =
          site.type().isContainerType() || site.type().isReferenceType()
              ? null
              : member == null
                  ? writing.findTypeSerializer(site.type())
                  : writing.findPropertyTypeSerializer(site.type(), member);
      return declared(
          site.declared(),
          typing == null ? untagged(site, handler) : new JacksonUnions(this).of(site, typing));
    } catch (JacksonException e) {
      String why = Problems.sentence(e.getOriginalMessage());
      return report(site.place(), "Jackson cannot bind " + site.raw().getSimpleName() + ": " + why);
    }
  }

  Model untagged(JacksonSite site, @Nullable Object given) {
    Class<?> raw = site.raw();
    Object sample = sample(raw);
    Object handler = given != null ? given : site.type().getValueHandler();
    if (handler == null) {
      handler =
          input
              ? reading.findContextualValueDeserializer(site.type(), site.property())
              : writing.findPrimaryPropertySerializer(site.type(), site.property());
    }
    if (handler instanceof JacksonMapper.Decoder decoder) {
      return LeafShape.handedTo(decoder.model);
    } else if (handler instanceof JacksonMapper.Encoder encoder) {
      return LeafShape.handedTo(encoder.model);
    }
    refuseIgnored(raw, Annotations.JACKSON, site.place());
    if (isCustom(handler)) {
      return opaque(site.scope(), site.place());
    }
    String misread = misread(site.declared().raw == raw ? site.declared() : JavaType.of(raw));
    if (misread != null
        && writing.introspectBeanDescription(site.type()).findJsonValueAccessor() == null) {
      return report(site.place(), misread);
    } else if (raw == Object.class || JsonNode.class.isAssignableFrom(raw)) {
      return raw == ObjectNode.class
          ? LeafShape.ofKind("object")
          : raw == ArrayNode.class ? LeafShape.ofKind("array") : LeafShape.OPEN;
    } else if (sample != null || raw.isEnum()) {
      return leaf(site, handler, sample);
    } else if (handler instanceof ToStringSerializerBase) {
      return StringModel.of();
    } else if (site.declared().isOptional() && !site.type().isReferenceType()) {
      return declared(
          site.declared().content(),
          requireNonNull(ModelBuilder.scalar(site.declared().content().raw)));
    } else if (handler instanceof JsonValueSerializer) {
      AnnotatedMember accessor =
          requireNonNull(writing.introspectBeanDescription(site.type()).findJsonValueAccessor());
      return delegate(site, accessor.getType());
    } else if (site.type().getContentType() != null
        && !(handler instanceof BeanDeserializerBase || handler instanceof BeanSerializerBase)) {
      return container(site);
    } else if (Annotations.isJdk(raw)
        || (handler instanceof UnknownSerializer && site.type().isAbstract())) {
      return unsupported(raw, site.place());
    } else if (handler instanceof AbstractDeserializer) {
      return report(
          site.place(),
          raw.getSimpleName()
              + " is abstract, so it cannot be made from JSON. Seal it, name its subtypes with @JsonSubTypes, or give it a codec with JsonTypes.withCodec.");
    }
    return new JacksonBeans(this).of(site, handler);
  }

  Model delegate(JacksonSite site, tools.jackson.databind.JavaType type) {
    var unused = opaque(site.scope(), site.place());
    return shape(new JacksonSite(type, JavaType.of(type.getRawClass()), null, site.place()), null);
  }

  @SuppressWarnings("unchecked") // The serializer is the one for the sample's type.
  private Model leaf(JacksonSite site, Object handler, @Nullable Object sample) {
    ValueSerializer<Object> serializer =
        input
            ? writing.findPrimaryPropertySerializer(site.type(), site.property())
            : (ValueSerializer<Object>) handler;
    Function<Object, @Nullable Object> write =
        value -> {
          StringWriter text = new StringWriter();
          try (JsonGenerator generator = mapper.createGenerator(text)) {
            serializer.serialize(
                value, generator, (SerializationContext) generator.objectWriteContext());
            generator.flush();
            return Json.parse(text.toString());
          } catch (RuntimeException e) {
            return null;
          }
        };
    Function<Object, @Nullable Object> read =
        json -> {
          try (JsonParser parser = mapper.createParser(Json.write(json))) {
            parser.nextToken();
            return ((ValueDeserializer<?>) handler)
                .deserialize(parser, (DeserializationContext) parser.objectReadContext());
          } catch (RuntimeException e) {
            return null;
          }
        };
    if (sample == null) {
      return constants(site.raw(), write, read);
    }
    String pattern =
        sample instanceof Number || sample instanceof String ? "" : format(site).getPattern();
    return scalar(site.raw(), write.apply(sample), pattern, json -> keeps(json, read.apply(json)));
  }

  /** Returns whether a value was read. Jackson makes the root locale of a malformed tag. */
  private static boolean keeps(Object json, @Nullable Object value) {
    return (value instanceof Locale locale && locale.toLanguageTag().equals("und"))
        ? json.equals("und") || json.equals("")
        : value != null;
  }

  JsonFormat.Value format(JacksonSite site) {
    return site.property() == null
        ? config.getDefaultPropertyFormat(site.raw())
        : site.property().findPropertyFormat(config, site.raw());
  }

  private Model container(JacksonSite site) {
    AnnotatedMember member = site.member();
    JavaType declared =
        site.declared().isOptional()
            ? site.declared().content()
            : site.declared().argument(site.type().isMapLikeType() ? 1 : 0);
    JacksonSite content = site.part(site.type().getContentType(), declared);
    boolean custom =
        member != null
            && (input
                ? introspector.findDeserializationContentConverter(config, member) != null
                : introspector.findSerializationContentConverter(config, member) != null
                    || introspector.findContentSerializer(config, member) != null);
    Model values = custom ? opaque(content.scope(), site.place()) : shape(content, null);
    if (site.type().isReferenceType()) {
      return values;
    } else if (!site.type().isMapLikeType()) {
      return ListModel.shape(values);
    }
    JacksonSite key = site.part(site.type().getKeyType(), site.declared().argument(0));
    Model keys = StringModel.of();
    Model codec = owner.ownModels.apply(key.raw(), true);
    if (input && key.type().getValueHandler() == null && codec != null && codec.isKey()) {
      keys = LeafShape.key(codec);
    } else if (input && key.type().getValueHandler() == null) {
      Model constants = key.raw().isEnum() ? untagged(key, null) : keys;
      keys =
          key.raw().isEnum() && constants.isKey()
              ? LeafShape.verbatim(constants, json -> true)
              : key(key.raw());
    }
    return MapModel.shape(declared(key.declared(), keys), values);
  }
}
