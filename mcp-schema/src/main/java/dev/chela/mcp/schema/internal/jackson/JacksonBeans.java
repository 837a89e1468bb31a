package dev.chela.mcp.schema.internal.jackson;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.mapping.LeafShape;
import dev.chela.mcp.schema.internal.mapping.ObjectShape;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.reflect.KotlinClasses;
import dev.chela.mcp.schema.internal.reflect.Property;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.ser.AnyGetterWriter;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.bean.BeanSerializerBase;
import tools.jackson.databind.util.NameTransformer;

/** Shapes of the classes that Jackson makes with a creator, or binds property by property. */
final class JacksonBeans {
  private final JacksonShapes shapes;

  JacksonBeans(JacksonShapes shapes) {
    this.shapes = shapes;
  }

  Model of(JacksonSite site, Object handler) {
    BeanDescription description = describe(site);
    if (handler instanceof BeanDeserializerBase reader) {
      String unreadable = KotlinClasses.unreadable(site.raw());
      if (unreadable != null
          && (site.raw().isRecord() || !shapes.readsKotlin())
          && description.findJsonValueAccessor() == null) {
        return shapes.report(site.place(), unreadable);
      }
      ValueInstantiator creator = reader.getValueInstantiator();
      boolean fromMembers = creator.canCreateUsingDefault() || creator.canCreateFromObjectWith();
      if (!fromMembers
          || creator.canCreateUsingDelegate()
          || creator.canCreateUsingArrayDelegate()
          || description.findJsonValueAccessor() != null) {
        tools.jackson.databind.JavaType whole = wholeType(creator);
        if (whole != null) {
          return shapes.delegate(site, whole);
        } else if (!fromMembers) {
          return shapes.report(
              site.place(),
              site.raw().getSimpleName()
                  + " has no constructor that Jackson can use. Add one with no parameters, mark one with @JsonCreator, or use JsonTypes.withCodec.");
        }
      }
    }
    JsonFormat.Value format =
        shapes.format(site).hasShape()
            ? shapes.format(site)
            : shapes.introspector.findFormat(shapes.config, description.getClassInfo());
    if ((format != null && format.getShape() == JsonFormat.Shape.ARRAY)
        || shapes.introspector.findObjectIdInfo(shapes.config, description.getClassInfo()) != null
        || (handler instanceof BeanSerializerBase writer && writer.usesObjectId())
        || (handler instanceof BeanDeserializerBase reader
            && reader.getObjectIdReader(shapes.reading) != null)) {
      return shapes.opaque(site.scope(), site.place());
    }
    // A property's own @JsonIgnoreProperties can take members away from its type.
    Object key =
        List.of(
            site.type(),
            site.declared().key(),
            properties(handler).stream().map(BeanProperty::getName).toList());
    if (shapes.known.containsKey(key)) {
      return shapes.known.get(key);
    }
    ObjectShape object =
        new ObjectShape(
            site.raw(),
            shapes.introspector.findClassDescription(shapes.config, description.getClassInfo()));
    shapes.known.put(key, object);
    var ignorals = shapes.config.getDefaultPropertyIgnorals(site.raw(), description.getClassInfo());
    object.lenient = ignorals != null && ignorals.getIgnoreUnknown();
    addMembers(object, site, handler, NameTransformer.NOP);
    // A class with no properties is probably a service, unless it is sealed or annotated.
    boolean empty = object.members.isEmpty() && object.others == null && !site.raw().isRecord();
    if (empty
        && Annotations.hierarchy(site.raw()).stream().noneMatch(Class::isSealed)
        && Annotations.firstLibrary(Annotations.within(site.raw())) == null) {
      return shapes.report(
          site.place(),
          "%s has no property that Jackson can %s. Add public accessors, or use JsonTypes.withCodec."
              .formatted(site.raw().getSimpleName(), shapes.input ? "set" : "get"));
    }
    return object;
  }

  private BeanDescription describe(JacksonSite site) {
    return shapes.input
        ? shapes.reading.introspectBeanDescription(site.type())
        : shapes.writing.introspectBeanDescription(site.type());
  }

  /** Returns the type of the one value that a creator takes, if there is such a creator. */
  private tools.jackson.databind.@Nullable JavaType wholeType(ValueInstantiator creator) {
    if (creator.canCreateUsingDelegate()) {
      return creator.getDelegateType(shapes.reading.getConfig());
    } else if (creator.canCreateUsingArrayDelegate()) {
      return creator.getArrayDelegateType(shapes.reading.getConfig());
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
    return raw == null ? null : shapes.mapper.constructType(raw);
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
      ObjectShape object, JacksonSite owner, Object handler, NameTransformer renaming) {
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
      String place = property.place(owner.place());
      boolean required = member.isRequired();
      Model shape;
      if (member instanceof SettableBeanProperty settable) {
        required = isRequired(owner.raw(), property, settable);
        shape =
            shapes.shape(
                new JacksonSite(settable.getType(), property.type, member, place),
                settable.getValueDeserializer());
        settable
            .findAliases(shapes.config)
            .forEach(alias -> object.aliases.put(renaming.transform(alias.getSimpleName()), name));
      } else {
        BeanPropertyWriter writer = (BeanPropertyWriter) member;
        var type = requireNonNullElse(writer.getSerializationType(), writer.getType());
        shape =
            shapes.shape(
                new JacksonSite(type, property.type, member, place), writer.getSerializer());
      }
      shapes.add(
          object, name, property, shape, required, member.getMetadata().getDescription(), place);
      names.put(property.name, name);
      bound.add(property);
    }
    // Jackson keeps these apart from the properties above.
    for (BeanPropertyDefinition definition : description.findProperties()) {
      AnnotatedMember member = shapes.input ? definition.getMutator() : definition.getAccessor();
      NameTransformer unwrapping =
          member == null
              ? null
              : shapes.introspector.findUnwrappingNameTransformer(shapes.config, member);
      JsonTypeInfo info = member == null ? null : member.getAnnotation(JsonTypeInfo.class);
      if (member != null
          && !names.containsKey(definition.getInternalName())
          && (unwrapping != null || info != null)) {
        Property property =
            new Property(owner.scope(), definition.getInternalName(), reflected(member));
        JacksonSite site =
            new JacksonSite(
                definition.getPrimaryType(), property.type, null, property.place(owner.place()));
        Object inner =
            shapes.input
                ? shapes.reading.findContextualValueDeserializer(site.type(), null)
                : shapes.writing.findValueSerializer(site.type());
        if (unwrapping == null) {
          shapes.report(
              site.place(),
              "EXTERNAL_PROPERTY has no schema here. Use PROPERTY or WRAPPER_OBJECT, or JsonTypes.withCodec.");
        } else if (inner instanceof BeanDeserializerBase || inner instanceof BeanSerializerBase) {
          shapes.refuseIgnored(site.raw(), Annotations.JACKSON, site.place());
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
              : shapes.shape(
                  new JacksonSite(type, JavaType.of(type.getRawClass()), null, owner.place()),
                  null);
    }
    shapes.refuseHiddenElements(owner.scope(), bound, owner.place());
    if (shapes.input) {
      shapes.checks.add(owner.scope(), names, bound, owner.place(), shapes::report);
    }
  }

  private static boolean isRequired(
      Class<?> owner, Property property, SettableBeanProperty member) {
    if (!Annotations.isKotlin(owner)) {
      return member.isRequired() || (member.isCreatorProperty() && member.getType().isPrimitive());
    }
    // Kotlin's module knows a parameter's default value, but not a property's initial one.
    JsonProperty explicit = member.getAnnotation(JsonProperty.class);
    return member.isRequired()
        && (member.isCreatorProperty()
            || (explicit != null && explicit.required())
            || KotlinClasses.lateinit(owner).contains(property.name));
  }

  private static @Nullable AnnotatedElement reflected(@Nullable AnnotatedMember member) {
    if (member instanceof AnnotatedParameter parameter) {
      return ((Executable) parameter.getMember()).getParameters()[parameter.getIndex()];
    }
    return member == null ? null : member.getAnnotated();
  }
}
