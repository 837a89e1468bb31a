package dev.chela.mcp.schema;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.chela.mcp.protocol.Json;
import java.io.StringWriter;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.deser.AbstractDeserializer;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.ser.AnyGetterWriter;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.bean.BeanSerializerBase;
import tools.jackson.databind.ser.impl.UnknownSerializer;
import tools.jackson.databind.ser.jackson.JsonValueSerializer;
import tools.jackson.databind.ser.jackson.RawSerializer;
import tools.jackson.databind.ser.std.ToStringSerializerBase;
import tools.jackson.databind.util.NameTransformer;

/** Shapes from the very serializers and deserializers that Jackson will use. */
final class JacksonShapes extends Shapes {
  private final ObjectMapper mapper;
  private final SerializationContext writing;
  private final DeserializationContext reading;
  private final MapperConfig<?> config;
  private final AnnotationIntrospector introspector;

  /** A value: as Jackson resolved its type, as it was declared, and the property that holds it. */
  private record Site(
      tools.jackson.databind.JavaType type,
      JavaType declared,
      @Nullable BeanProperty property,
      String place) {
    Class<?> raw() {
      return type.getRawClass();
    }

    Site part(tools.jackson.databind.JavaType part, JavaType written) {
      return new Site(
          part,
          written.raw == part.getRawClass() || !written.constraints.isEmpty()
              ? written
              : JavaType.of(part.getRawClass()).orNull(written.nullable),
          property,
          place);
    }

    /** Returns the type in which the type variables of the value's own members are resolved. */
    JavaType scope() {
      return declared.raw == raw() ? declared : JavaType.of(raw());
    }

    @Nullable AnnotatedMember member() {
      return property == null ? null : property.getMember();
    }
  }

  JacksonShapes(JacksonMapper owner, boolean input) {
    super(input);
    mapper = owner.mapper;
    try (JsonGenerator generator = mapper.createGenerator(new StringWriter());
        JsonParser parser = mapper.createParser("")) {
      writing = (SerializationContext) generator.objectWriteContext();
      reading = (DeserializationContext) parser.objectReadContext();
    }
    config = input ? reading.getConfig() : writing.getConfig();
    introspector = config.getAnnotationIntrospector();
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
  private static boolean isCustom(Object handler) {
    return !(handler instanceof BeanDeserializerBase || handler instanceof BeanSerializerBase)
        && (!handler.getClass().getName().startsWith(ObjectMapper.class.getPackageName())
            || handler instanceof RawSerializer
            || (handler instanceof ValueSerializer<?> writer && writer.getDelegatee() != null)
            || (handler instanceof ValueDeserializer<?> reader && reader.getDelegatee() != null));
  }

  @Override
  Model shape(JavaType type, String place) {
    return shape(new Site(mapper.constructType(type.reflected()), type.bare(), null, place), null);
  }

  /** Returns a value's shape; {@code handler} is its (de)serializer, if a property has its own. */
  private Model shape(Site site, @Nullable Object handler) {
    try {
      AnnotatedMember member = site.member();
      TypeSerializer typing =
          site.type.isContainerType() || site.type.isReferenceType()
              ? null
              : member == null
                  ? writing.findTypeSerializer(site.type)
                  : writing.findPropertyTypeSerializer(site.type, member);
      return declared(
          site.declared, typing == null ? untagged(site, handler) : union(site, typing));
    } catch (JacksonException e) {
      return report(
          site.place,
          "Jackson cannot bind "
              + site.raw().getSimpleName()
              + ": "
              + Problems.sentence(e.getOriginalMessage()));
    }
  }

  private Model untagged(Site site, @Nullable Object given) {
    Class<?> raw = site.raw();
    Object sample = sample(raw);
    Object handler = given != null ? given : site.type.getValueHandler();
    if (handler == null) {
      handler =
          input
              ? reading.findContextualValueDeserializer(site.type, site.property)
              : writing.findPrimaryPropertySerializer(site.type, site.property);
    }
    if (handler instanceof JacksonMapper.Decoder decoder) {
      return LeafShape.handedTo(decoder.model);
    } else if (handler instanceof JacksonMapper.Encoder encoder) {
      return LeafShape.handedTo(encoder.model);
    }
    refuseIgnored(raw, Annotations.JACKSON, site.place);
    if (isCustom(handler)) {
      return opaque(site.scope(), site.place);
    } else if (raw == Object.class || JsonNode.class.isAssignableFrom(raw)) {
      return raw == ObjectNode.class
          ? LeafShape.ofKind("object")
          : raw == ArrayNode.class ? LeafShape.ofKind("array") : LeafShape.OPEN;
    } else if (sample != null || raw.isEnum()) {
      return leaf(site, handler, sample);
    } else if (handler instanceof ToStringSerializerBase) {
      return StringModel.of();
    } else if (site.declared.isOptional() && !site.type.isReferenceType()) {
      return declared(
          site.declared.content(),
          requireNonNull(ModelBuilder.scalar(site.declared.content().raw)));
    } else if (handler instanceof JsonValueSerializer) {
      AnnotatedMember accessor =
          requireNonNull(writing.introspectBeanDescription(site.type).findJsonValueAccessor());
      return delegate(site, accessor.getType());
    } else if (site.type.getContentType() != null
        && !(handler instanceof BeanDeserializerBase || handler instanceof BeanSerializerBase)) {
      return container(site);
    } else if (Annotations.isJdk(raw)
        || (handler instanceof UnknownSerializer && site.type.isAbstract())) {
      return unsupported(raw, site.place);
    } else if (handler instanceof AbstractDeserializer) {
      return report(
          site.place,
          raw.getSimpleName()
              + " is abstract, so it cannot be made from JSON. Seal it, name its subtypes with @JsonSubTypes, or give it a codec with JsonTypes.withCodec.");
    }
    return bean(site, handler);
  }

  private Model delegate(Site site, tools.jackson.databind.JavaType type) {
    var unused = opaque(site.scope(), site.place);
    return shape(new Site(type, JavaType.of(type.getRawClass()), null, site.place), null);
  }

  @SuppressWarnings("unchecked") // The serializer is the one for the sample's type.
  private Model leaf(Site site, Object handler, @Nullable Object sample) {
    ValueSerializer<Object> serializer =
        input
            ? writing.findPrimaryPropertySerializer(site.type, site.property)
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
    return scalar(site.raw(), write.apply(sample), pattern, json -> read.apply(json) != null);
  }

  private JsonFormat.Value format(Site site) {
    return site.property == null
        ? config.getDefaultPropertyFormat(site.raw())
        : site.property.findPropertyFormat(config, site.raw());
  }

  private Model container(Site site) {
    AnnotatedMember member = site.member();
    JavaType declared =
        site.declared.isOptional()
            ? site.declared.content()
            : site.declared.argument(site.type.isMapLikeType() ? 1 : 0);
    Site content = site.part(site.type.getContentType(), declared);
    boolean custom =
        member != null
            && (input
                ? introspector.findDeserializationContentConverter(config, member) != null
                : introspector.findSerializationContentConverter(config, member) != null
                    || introspector.findContentSerializer(config, member) != null);
    Model values = custom ? opaque(content.scope(), site.place) : shape(content, null);
    if (site.type.isReferenceType()) {
      return values;
    } else if (!site.type.isMapLikeType()) {
      return ListModel.shape(values);
    }
    Site key = site.part(site.type.getKeyType(), site.declared.argument(0));
    Model keys = StringModel.of();
    if (input && key.type.getValueHandler() == null) {
      Model constants = key.raw().isEnum() ? untagged(key, null) : keys;
      keys =
          key.raw().isEnum() && constants.isKey()
              ? LeafShape.verbatim(constants, json -> true)
              : key(key.raw());
    }
    return MapModel.shape(declared(key.declared, keys), values);
  }

  private Model union(Site site, TypeSerializer typing) {
    JsonTypeInfo.As inclusion = typing.getTypeInclusion();
    AnnotatedMember member = site.member();
    AnnotatedClass base = writing.introspectClassAnnotations(site.type);
    JsonTypeInfo onMember = member == null ? null : member.getAnnotation(JsonTypeInfo.class);
    JsonTypeInfo info = onMember != null ? onMember : base.getAnnotation(JsonTypeInfo.class);
    // Jackson writes no tag of its own for an EXISTING_PROPERTY, so its serializer has no name.
    String tag =
        typing.getPropertyName() != null || info == null
            ? String.valueOf(typing.getPropertyName())
            : info.property().isEmpty()
                ? String.valueOf(info.use().getDefaultPropertyName())
                : info.property();
    Object key = List.of(site.type, site.declared.key(), String.valueOf(inclusion), tag);
    if (known.containsKey(key)) {
      return known.get(key);
    }
    String name = site.raw().getSimpleName();
    if (inclusion == JsonTypeInfo.As.WRAPPER_ARRAY
        || inclusion == JsonTypeInfo.As.EXTERNAL_PROPERTY) {
      return report(
          site.place,
          name
              + " is told apart by "
              + inclusion
              + ", which has no schema here. Use PROPERTY or WRAPPER_OBJECT, or JsonTypes.withCodec.");
    }
    UnionModel.Style style =
        typing.getTypeIdResolver() == null
            ? UnionModel.Style.DEDUCED
            : inclusion == JsonTypeInfo.As.WRAPPER_OBJECT
                ? UnionModel.Style.WRAPPED
                : UnionModel.Style.TAGGED;
    UnionModel union = new UnionModel(site.raw(), style, tag);
    known.put(key, union);
    Set<Class<?>> classes = new TreeSet<>(Comparator.comparing(Class::getName));
    for (NamedType subtype :
        config.getSubtypeResolver().collectAndResolveSubtypesByClass(config, member, site.type)) {
      classes.add(subtype.getType());
    }
    if (info != null && !info.defaultImpl().isAnnotation()) {
      classes.add(info.defaultImpl());
    }
    for (Class<?> raw : classes) {
      if (!site.raw().isAssignableFrom(raw)
          || Modifier.isAbstract(raw.getModifiers())
          || Annotations.isJdk(raw)) {
        continue;
      }
      String kind =
          style == UnionModel.Style.DEDUCED
              ? raw.getName()
              : typing.getTypeIdResolver().idFromValueAndType(writing, null, raw);
      Model variant =
          untagged(
              new Site(
                  config.getTypeFactory().constructSpecializedType(site.type, raw),
                  site.scope().subtype(raw),
                  null,
                  site.place),
              null);
      boolean repeated = union.variants.put(kind, variant) != null;
      union.fallback = info != null && info.defaultImpl() == raw ? kind : union.fallback;
      later.add(
          () -> {
            if (style == UnionModel.Style.TAGGED
                && !(variant instanceof ObjectShape)
                && variant != LeafShape.OPEN) {
              report(
                  site.place,
                  raw.getSimpleName()
                      + " is not an object, so it cannot say which "
                      + name
                      + " it is. Give "
                      + name
                      + " a codec with JsonTypes.withCodec.");
            } else if (info == null && (repeated || variant.names().contains(UnionModel.TAG))) {
              report(site.place, UnionModel.clash(site.raw(), raw));
            }
          });
    }
    return union.variants.isEmpty()
        ? report(
            site.place, name + " has no known subtypes. Seal it, or name them with @JsonSubTypes.")
        : union;
  }

  private Model bean(Site site, Object handler) {
    BeanDescription description = describe(site);
    if (handler instanceof BeanDeserializerBase reader) {
      ValueInstantiator creator = reader.getValueInstantiator();
      boolean fromMembers = creator.canCreateUsingDefault() || creator.canCreateFromObjectWith();
      if (!fromMembers
          || creator.canCreateUsingDelegate()
          || creator.canCreateUsingArrayDelegate()
          || description.findJsonValueAccessor() != null) {
        tools.jackson.databind.JavaType whole = wholeType(creator);
        if (whole != null) {
          return delegate(site, whole);
        } else if (!fromMembers) {
          return report(
              site.place,
              site.raw().getSimpleName()
                  + " has no constructor that Jackson can use. Add one with no parameters, mark one with @JsonCreator, or use JsonTypes.withCodec.");
        }
      }
    }
    JsonFormat.Value format =
        format(site).hasShape()
            ? format(site)
            : introspector.findFormat(config, description.getClassInfo());
    if ((format != null && format.getShape() == JsonFormat.Shape.ARRAY)
        || introspector.findObjectIdInfo(config, description.getClassInfo()) != null
        || (handler instanceof BeanSerializerBase writer && writer.usesObjectId())
        || (handler instanceof BeanDeserializerBase reader
            && reader.getObjectIdReader(reading) != null)) {
      return opaque(site.scope(), site.place);
    }
    // A property's own @JsonIgnoreProperties can take members away from its type.
    Object key =
        List.of(
            site.type,
            site.declared.key(),
            properties(handler).stream().map(BeanProperty::getName).toList());
    if (known.containsKey(key)) {
      return known.get(key);
    }
    ObjectShape object =
        new ObjectShape(
            site.raw(), introspector.findClassDescription(config, description.getClassInfo()));
    known.put(key, object);
    var ignorals = config.getDefaultPropertyIgnorals(site.raw(), description.getClassInfo());
    object.lenient = ignorals != null && ignorals.getIgnoreUnknown();
    addMembers(object, site, handler, NameTransformer.NOP);
    // A class with nothing to bind is more likely a service than data, unless it is one of a kind.
    boolean empty = object.members.isEmpty() && object.others == null && !site.raw().isRecord();
    return empty
            && Annotations.hierarchy(site.raw()).stream().noneMatch(Class::isSealed)
            && Annotations.firstLibrary(Annotations.within(site.raw())) == null
        ? report(
            site.place,
            site.raw().getSimpleName()
                + " has no property that Jackson can "
                + (input ? "set" : "get")
                + ". Add public accessors, or use JsonTypes.withCodec.")
        : object;
  }

  private BeanDescription describe(Site site) {
    return input
        ? reading.introspectBeanDescription(site.type)
        : writing.introspectBeanDescription(site.type);
  }

  /** Returns the type of the one value that a creator takes, if there is such a creator. */
  private tools.jackson.databind.@Nullable JavaType wholeType(ValueInstantiator creator) {
    if (creator.canCreateUsingDelegate()) {
      return creator.getDelegateType(reading.getConfig());
    } else if (creator.canCreateUsingArrayDelegate()) {
      return creator.getArrayDelegateType(reading.getConfig());
    }
    Class<?> raw =
        creator.canCreateFromString()
            ? String.class
            : creator.canCreateFromBigDecimal()
                ? BigDecimal.class
                : creator.canCreateFromDouble()
                    ? double.class
                    : creator.canCreateFromBigInteger()
                        ? BigInteger.class
                        : creator.canCreateFromLong()
                            ? long.class
                            : creator.canCreateFromInt()
                                ? int.class
                                : creator.canCreateFromBoolean() ? boolean.class : null;
    return raw == null ? null : mapper.constructType(raw);
  }

  private static List<BeanProperty> properties(Object handler) {
    Map<String, BeanProperty> all = new LinkedHashMap<>();
    if (handler instanceof BeanDeserializerBase reader) {
      reader.properties().forEachRemaining(one -> all.put(one.getName(), one));
      all.values()
          .removeIf(
              one ->
                  one instanceof SettableBeanProperty settable
                      && (settable.isIgnorable()
                          || settable.isInjectionOnly()
                          || settable.getAnnotation(JsonBackReference.class) != null));
    } else if (handler instanceof BeanSerializerBase writer) {
      writer.properties().forEachRemaining(one -> all.put(one.getName(), one));
      all.values()
          .removeIf(one -> one instanceof BeanPropertyWriter written && written.isUnwrapping());
    }
    return List.copyOf(all.values());
  }

  private void addMembers(
      ObjectShape object, Site owner, Object handler, NameTransformer renaming) {
    BeanDescription description = describe(owner);
    Map<String, String> javaNames = new HashMap<>();
    description
        .findProperties()
        .forEach(one -> javaNames.put(one.getName(), one.getInternalName()));
    Map<String, String> names = new HashMap<>();
    List<Property> bound = new ArrayList<>();
    for (BeanProperty member : properties(handler)) {
      if (member instanceof AnyGetterWriter) {
        object.others = LeafShape.OPEN;
        continue;
      }
      Property property =
          new Property(
              owner.scope(),
              javaNames.getOrDefault(member.getName(), member.getName()),
              reflected(member.getMember()));
      String name = renaming.transform(member.getName());
      String place = property.place(owner.place);
      boolean required = member.isRequired();
      Model shape;
      if (member instanceof SettableBeanProperty settable) {
        required |= settable.isCreatorProperty() && settable.getType().isPrimitive();
        shape =
            shape(
                new Site(settable.getType(), property.type, member, place),
                settable.getValueDeserializer());
        settable
            .findAliases(config)
            .forEach(alias -> object.aliases.put(renaming.transform(alias.getSimpleName()), name));
      } else {
        BeanPropertyWriter writer = (BeanPropertyWriter) member;
        shape =
            shape(
                new Site(
                    requireNonNullElse(writer.getSerializationType(), writer.getType()),
                    property.type,
                    member,
                    place),
                writer.getSerializer());
      }
      add(object, name, property, shape, required, member.getMetadata().getDescription(), place);
      names.put(property.name, name);
      bound.add(property);
    }
    // Jackson keeps these apart from the properties above.
    for (BeanPropertyDefinition definition : description.findProperties()) {
      AnnotatedMember member = input ? definition.getMutator() : definition.getAccessor();
      NameTransformer unwrapping =
          member == null ? null : introspector.findUnwrappingNameTransformer(config, member);
      JsonTypeInfo info = member == null ? null : member.getAnnotation(JsonTypeInfo.class);
      if (member != null
          && !names.containsKey(definition.getInternalName())
          && (unwrapping != null || info != null)) {
        Property property =
            new Property(owner.scope(), definition.getInternalName(), reflected(member));
        Site site =
            new Site(definition.getPrimaryType(), property.type, null, property.place(owner.place));
        Object inner =
            input
                ? reading.findContextualValueDeserializer(site.type, null)
                : writing.findValueSerializer(site.type);
        if (unwrapping == null) {
          report(
              site.place,
              "EXTERNAL_PROPERTY has no schema here. Use PROPERTY or WRAPPER_OBJECT, or JsonTypes.withCodec.");
        } else if (inner instanceof BeanDeserializerBase || inner instanceof BeanSerializerBase) {
          refuseIgnored(site.raw(), Annotations.JACKSON, site.place);
          addMembers(object, site, inner, NameTransformer.chainedTransformer(renaming, unwrapping));
        } else {
          object.others = LeafShape.OPEN;
        }
        names.put(property.name, "");
      }
    }
    if (handler instanceof BeanDeserializerBase reader && reader.hasAnySetter()) {
      AnnotatedMember setter = description.findAnySetterAccessor();
      tools.jackson.databind.JavaType type =
          setter instanceof AnnotatedMethod method
              ? method.getParameterType(1)
              : setter == null ? null : setter.getType().getContentType();
      object.others =
          type == null
              ? LeafShape.OPEN
              : shape(new Site(type, JavaType.of(type.getRawClass()), null, owner.place), null);
    }
    if (input) {
      checks.add(owner.scope(), names, bound, owner.place, this::report);
    }
  }

  private static @Nullable AnnotatedElement reflected(@Nullable AnnotatedMember member) {
    if (member instanceof AnnotatedParameter parameter) {
      return ((Executable) parameter.getMember()).getParameters()[parameter.getIndex()];
    }
    return member == null ? null : member.getAnnotated();
  }
}
