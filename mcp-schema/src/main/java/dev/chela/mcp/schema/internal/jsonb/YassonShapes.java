package dev.chela.mcp.schema.internal.jsonb;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.OptionalModel;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.StringModel;
import dev.chela.mcp.schema.internal.mapping.LeafShape;
import dev.chela.mcp.schema.internal.mapping.ObjectShape;
import dev.chela.mcp.schema.internal.mapping.Shapes;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.Frameworks;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.reflect.KotlinClasses;
import dev.chela.mcp.schema.internal.reflect.Property;
import dev.chela.mcp.schema.internal.values.ListModel;
import dev.chela.mcp.schema.internal.values.MapModel;
import dev.chela.mcp.schema.internal.values.ModelBuilder;
import dev.chela.mcp.schema.internal.values.UnionModel;
import jakarta.json.JsonValue;
import jakarta.json.bind.annotation.JsonbCreator;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.NumberFormat;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.yasson.internal.ComponentMatcher;
import org.eclipse.yasson.internal.JsonbContext;
import org.eclipse.yasson.internal.JsonbDateFormatter;
import org.eclipse.yasson.internal.JsonbNumberFormatter;
import org.eclipse.yasson.internal.components.AdapterBinding;
import org.eclipse.yasson.internal.model.ClassModel;
import org.eclipse.yasson.internal.model.CreatorModel;
import org.eclipse.yasson.internal.model.PropertyModel;
import org.eclipse.yasson.internal.model.customization.ComponentBoundCustomization;
import org.eclipse.yasson.internal.model.customization.Customization;
import org.eclipse.yasson.internal.model.customization.PropertyCustomization;
import org.eclipse.yasson.internal.model.customization.TypeInheritanceConfiguration;
import org.jspecify.annotations.Nullable;

/** Shapes from Yasson's own model of each class. */
final class YassonShapes extends Shapes {
  private final JsonbMapper owner;
  private final JsonbContext context;

  YassonShapes(JsonbMapper owner, Object context, boolean input) {
    super(input);
    this.owner = owner;
    this.context = (JsonbContext) context;
  }

  boolean customizes(Class<?> raw) {
    ComponentMatcher components = context.getComponentMatcher();
    return components.getDeserializerBinding(raw, null).isPresent()
        || components.getSerializerBinding(raw, null).isPresent()
        || components.getDeserializeAdapterBinding(raw, null).isPresent()
        || (raw.isRecord()
            && Stream.of(model(raw).getSortedProperties())
                .anyMatch(one -> !one.getPropertyName().equals(one.getWriteName())));
  }

  private ClassModel model(Class<?> raw) {
    return context.getMappingContext().getOrCreateClassModel(raw);
  }

  /** Searches what Yasson would write for a lazy value, since it has no hook for refusing one. */
  @Nullable Problems findContainer(@Nullable Object found, Set<Object> seen, int depth) {
    Object value = OptionalModel.unwrap(found);
    if (value == null || depth > Model.MAX_DEPTH || !seen.add(value)) {
      return null;
    }
    Class<?> raw = value.getClass();
    Map<Object, @Nullable Object> parts = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, part) -> parts.put(String.valueOf(key), part));
    } else if (value instanceof Collection<?> || value instanceof Object[]) {
      for (Object part : value instanceof Collection<?> all ? all.toArray() : (Object[]) value) {
        parts.put(parts.size(), part);
      }
    } else if (!isAdapted(raw, null)) {
      String problem = Frameworks.container(JavaType.of(raw));
      if (problem != null) {
        return Problems.of(problem);
      } else if (Annotations.isJdk(raw)
          || raw.isArray()
          || value instanceof Enum
          || isAdapted(raw, model(raw).getClassCustomization())) {
        return null;
      }
      for (PropertyModel member : model(raw).getSortedProperties()) {
        if (member.isReadable()
            && !isAdapted(member.getPropertySerializationType(), member.getCustomization())) {
          parts.put(member.getWriteName(), member.getValue(value));
        }
      }
    }
    for (Map.Entry<Object, @Nullable Object> part : parts.entrySet()) {
      Problems problems = findContainer(part.getValue(), seen, depth + 1);
      if (problems != null) {
        return problems.at(part.getKey());
      }
    }
    return null;
  }

  private boolean isAdapted(Type type, @Nullable ComponentBoundCustomization bound) {
    ComponentMatcher components = context.getComponentMatcher();
    return components.getSerializeAdapterBinding(type, bound).isPresent()
        || components.getSerializerBinding(type, bound).isPresent();
  }

  @Override
  public Model shape(JavaType type, String place) {
    try {
      return shape(type.bare(), null, place);
    } catch (jakarta.json.bind.JsonbException e) {
      return report(
          place,
          "JSON-B cannot bind " + type + ": " + Problems.sentence(String.valueOf(e.getMessage())));
    }
  }

  private Model shape(JavaType type, @Nullable Customization property, String place) {
    return declared(type, undeclared(type, property, place));
  }

  private Model undeclared(JavaType type, @Nullable Customization property, String place) {
    Class<?> raw = type.raw;
    if (owner.withCodecs.contains(raw)) {
      return report(
          place,
          "the codec of "
              + type
              + " would be ignored, since JSON-B binds what holds it. Use @JsonbTypeAdapter.");
    }
    refuseIgnored(raw, Annotations.JSONB, place);
    ComponentMatcher components = context.getComponentMatcher();
    Customization onClass =
        Annotations.isJdk(raw) || raw.isArray() ? null : model(raw).getClassCustomization();
    for (Customization source : Arrays.asList(property, onClass)) {
      ComponentBoundCustomization bound = (ComponentBoundCustomization) source;
      Optional<AdapterBinding> adapter =
          input
              ? components.getDeserializeAdapterBinding(type.reflected(), bound)
              : components.getSerializeAdapterBinding(type.reflected(), bound);
      if (adapter.isPresent()
          || (input
                  ? components.getDeserializerBinding(type.reflected(), bound)
                  : components.getSerializerBinding(type.reflected(), bound))
              .isPresent()) {
        Model open = opaque(type, place);
        return adapter.isPresent()
                && adapter.get().getToType() instanceof Class<?> adapted
                && adapted != raw
            ? shape(JavaType.of(adapted), null, place)
            : open;
      }
    }
    Object sample = raw == char[].class ? null : sample(raw);
    String misread = misread(type);
    holdsAnything |= raw == Object.class;
    if (misread != null) {
      return report(place, misread);
    } else if (raw == Object.class || JsonValue.class.isAssignableFrom(raw)) {
      return LeafShape.OPEN;
    } else if (type.isOptional()) {
      return shape(type.content(), property, place);
    } else if (raw.isEnum()) {
      return constants(raw, this::write, json -> read(raw, json));
    } else if (sample != null) {
      // Yasson takes some of these, such as Year, for beans, which it then cannot read.
      return write(sample) instanceof JsonObject
          ? unsupported(raw, place)
          : leaf(raw, sample, property);
    } else if (raw.isArray() || Collection.class.isAssignableFrom(raw)) {
      return ListModel.shape(shape(type.as(Collection.class).argument(0), property, place));
    } else if (Map.class.isAssignableFrom(raw)) {
      JavaType key = type.as(Map.class).argument(0);
      Model keys = key.raw.isEnum() ? undeclared(key, null, place) : key(key.raw);
      // Yasson writes a map with other keys as an array of pairs.
      return keys == StringModel.of() && key.raw != String.class
          ? opaque(type, place)
          : MapModel.shape(
              declared(key, keys), shape(type.as(Map.class).argument(1), property, place));
    } else if (Annotations.isJdk(raw)) {
      return unsupported(raw, place);
    } else if (input
        && property instanceof PropertyCustomization custom
        && custom.getImplementationClass() != null) {
      return bean(type.subtype(custom.getImplementationClass()), place);
    }
    TypeInheritanceConfiguration subtypes =
        model(raw).getClassCustomization().getPolymorphismConfig();
    return subtypes == null ? bean(type, place) : union(type, subtypes, place);
  }

  private Model leaf(Class<?> raw, Object sample, @Nullable Customization property) {
    if (property != null) {
      JsonbDateFormatter date =
          input ? property.getDeserializeDateFormatter() : property.getSerializeDateFormatter();
      JsonbNumberFormatter number =
          input ? property.getDeserializeNumberFormatter() : property.getSerializeNumberFormatter();
      boolean isTime =
          sample instanceof java.time.temporal.TemporalAccessor
              || sample instanceof Date
              || sample instanceof java.util.Calendar;
      if (sample instanceof Number && number != null) {
        return LeafShape.formatted(
            number.getFormat(), text -> !input || fits(raw, number, (String) text));
      } else if (isTime && date != null && !date.isDefault()) {
        return date.getFormat().equals(jakarta.json.bind.annotation.JsonbDateFormat.TIME_IN_MILLIS)
            ? LeafShape.OPEN
            : LeafShape.formatted(date.getFormat(), text -> !input || fits(date, (String) text));
      }
    }
    return scalar(raw, write(sample), "", json -> read(raw, json) != null);
  }

  private boolean fits(Class<?> raw, JsonbNumberFormatter formatter, String text) {
    DecimalFormat format =
        (DecimalFormat)
            NumberFormat.getInstance(
                context.getConfigProperties().getLocale(formatter.getLocale()));
    format.applyPattern(formatter.getFormat());
    format.setParseBigDecimal(true);
    ParsePosition end = new ParsePosition(0);
    // Yasson would stop at the first odd character, and cut a fraction off an integer.
    return format.parse(text, end) instanceof BigDecimal number
        && end.getIndex() == text.length()
        && !(requireNonNull(ModelBuilder.scalar(raw)).bind(number, Model.Mode.ARGUMENTS, 0)
            instanceof Problems);
  }

  private boolean fits(JsonbDateFormatter formatter, String text) {
    try {
      var unused =
          DateTimeFormatter.ofPattern(
                  formatter.getFormat(),
                  context.getConfigProperties().getLocale(formatter.getLocale()))
              .parse(text);
      return true;
    } catch (DateTimeException e) {
      return false;
    }
  }

  private @Nullable Object write(Object value) {
    try {
      return Json.parse(owner.jsonb.toJson(value));
    } catch (RuntimeException e) {
      return null;
    }
  }

  private @Nullable Object read(Class<?> raw, Object json) {
    try {
      return owner.jsonb.fromJson(Json.write(json), raw);
    } catch (RuntimeException e) {
      return null;
    }
  }

  private Model union(JavaType type, TypeInheritanceConfiguration subtypes, String place) {
    Object key = List.of(type.key(), subtypes.getFieldName());
    if (known.containsKey(key)) {
      return known.get(key);
    }
    UnionModel union = new UnionModel(type.raw, UnionModel.Style.TAGGED, subtypes.getFieldName());
    known.put(key, union);
    List<Map.Entry<Class<?>, String>> aliases = new ArrayList<>(subtypes.getAliases().entrySet());
    aliases.sort(Map.Entry.comparingByValue());
    for (Map.Entry<Class<?>, String> alias : aliases) {
      Class<?> raw = alias.getKey();
      TypeInheritanceConfiguration own = model(raw).getClassCustomization().getPolymorphismConfig();
      if (subtypes.getParentConfig() != null
          || (own != null && !own.getFieldName().equals(subtypes.getFieldName()))) {
        return report(
            place,
            type
                + " has more than one level of @JsonbTypeInfo, which has no schema here. Use one, or JsonTypes.withCodec.");
      } else if (type.raw.isAssignableFrom(raw)) {
        refuseIgnored(raw, Annotations.JSONB, place);
        union.variants.put(alias.getValue(), bean(type.subtype(raw), place));
      }
    }
    return union.variants.isEmpty() ? bean(type, place) : union;
  }

  private Model bean(JavaType type, String place) {
    if (known.containsKey(type.key())) {
      return known.get(type.key());
    }
    String unreadable = input ? KotlinClasses.unreadable(type.raw) : null;
    if (unreadable != null) {
      return report(place, unreadable);
    }
    ClassModel model = model(type.raw);
    var creator = input ? model.getClassCustomization().getCreator() : null;
    if (input
        && creator == null
        && (Modifier.isAbstract(type.raw.getModifiers())
            || model.getDefaultConstructor() == null)) {
      return report(
          place,
          type
              + " has no constructor that JSON-B can use. Add one with no parameters, mark one with @JsonbCreator, or name its subtypes with @JsonbTypeInfo.");
    }
    ObjectShape object = new ObjectShape(type.raw, null);
    known.put(type.key(), object);
    Map<String, String> names = new HashMap<>();
    List<Property> bound = new ArrayList<>();
    CreatorModel[] parameters = creator == null ? new CreatorModel[0] : creator.getParams();
    for (int i = 0; i < parameters.length; i++) {
      CreatorModel parameter = parameters[i];
      PropertyModel twin = model.findPropertyModelByJsonReadName(parameter.getName());
      Property property =
          new Property(
              type,
              twin == null ? parameter.getName() : twin.getPropertyName(),
              creatorOf(type.raw).getParameters()[i]);
      var custom = parameter.getCustomization();
      member(object, parameter.getName(), property, custom, custom.isRequired(), place);
      names.put(property.name, parameter.getName());
      bound.add(property);
    }
    for (PropertyModel member : model.getSortedProperties()) {
      String name = input ? member.getReadName() : member.getWriteName();
      if ((input ? member.isWritable() : member.isReadable())
          && !object.members.containsKey(name)) {
        AnnotatedElement accessor = input ? member.getSetter() : member.getGetter();
        Property property =
            new Property(
                type, member.getPropertyName(), accessor != null ? accessor : member.getField());
        member(object, name, property, member.getCustomization(), false, place);
        names.put(property.name, name);
        bound.add(property);
      }
    }
    refuseHiddenElements(type, bound, place);
    if (input) {
      checks.add(type, names, bound, place, this::report);
    }
    return object;
  }

  private void member(
      ObjectShape object,
      String name,
      Property property,
      Customization customization,
      boolean required,
      String outer) {
    String place = property.place(outer);
    add(object, name, property, shape(property.type, customization, place), required, null, place);
  }

  private static Executable creatorOf(Class<?> raw) {
    Executable[] constructors = raw.getDeclaredConstructors();
    return Stream.concat(Stream.of(constructors), Stream.of(raw.getDeclaredMethods()))
        .filter(one -> one.isAnnotationPresent(JsonbCreator.class))
        .findFirst()
        .orElse(constructors[0]);
  }
}
