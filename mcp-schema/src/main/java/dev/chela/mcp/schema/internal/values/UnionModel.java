package dev.chela.mcp.schema.internal.values;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.ObjectModel;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of several kinds of object: a sealed interface of records, or a mapper's subtypes. */
public final class UnionModel extends ObjectModel {
  public static final String TAG = "type";

  /** How an object tells its kind. */
  public enum Style {
    /** By a member. */
    TAGGED,
    /** By being the one member of another object. */
    WRAPPED,
    /** By the names of its members. */
    DEDUCED
  }

  public final Map<String, Model> variants = new LinkedHashMap<>();

  /** The kind of an object that has no tag. */
  public @Nullable String fallback;

  /** The kind of each record; empty for a mapper's subtypes, which bind to JSON. */
  private final Map<Class<?>, String> kinds = new HashMap<>();

  private final String name;
  private final Style style;
  private final String tag;

  public UnionModel(Class<?> raw, Style style, String tag) {
    this.name = raw.getSimpleName();
    this.style = style;
    this.tag = tag;
  }

  /** Returns the model of a sealed interface, or null if it permits anything but plain records. */
  static @Nullable Model of(ModelBuilder builder, JavaType type, String place) {
    Set<Class<?>> records = new LinkedHashSet<>();
    if (!gather(builder, type.raw, records)) {
      return null;
    }
    UnionModel union = new UnionModel(type.raw, Style.TAGGED, TAG);
    builder.register(type, union);
    for (Class<?> record : records) {
      union.kinds.put(record, record.getSimpleName());
      boolean clash =
          union.variants.put(record.getSimpleName(), builder.model(type.subtype(record), place))
              != null;
      for (RecordComponent component : record.getRecordComponents()) {
        clash |= TAG.equals(Member.name(component.getAnnotation(Param.class), component.getName()));
      }
      if (clash) {
        builder.report(place, clash(type.raw, record));
      }
    }
    return union;
  }

  public static String clash(Class<?> sealed, Class<?> variant) {
    return sealed.getSimpleName()
        + " needs the member \"type\" and a class name of its own to tell "
        + variant.getSimpleName()
        + " from the rest. Rename one, or choose others with @JsonTypeInfo.";
  }

  private static boolean gather(ModelBuilder builder, Class<?> raw, Set<Class<?>> records) {
    if (raw.isRecord()) {
      records.add(raw);
      return builder.types.codecs.get(raw) == null
          && !builder.needsMapper(raw, Annotations.within(raw));
    }
    return raw.isInterface()
        && raw.isSealed()
        && Stream.of(raw.getPermittedSubclasses()).allMatch(next -> gather(builder, next, records));
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    JsonObject reference = writer.enter(this, name);
    if (reference != null) {
      return reference;
    }
    List<JsonObject> choices = new ArrayList<>();
    variants.forEach((kind, variant) -> choices.add(choice(kind, variant, writer)));
    // Hosts that refuse oneOf take anyOf, which means the same where the choices cannot overlap.
    return writer.leave(
        choices.size() == 1 ? choices.get(0) : JsonObject.of("type", "object", "anyOf", choices));
  }

  private JsonObject choice(String kind, Model variant, SchemaWriter writer) {
    if (style == Style.DEDUCED) {
      return variant.schema(writer);
    } else if (style == Style.WRAPPED) {
      return JsonObject.of(
              "type", "object", "properties", JsonObject.of(kind, variant.schema(writer)))
          .with("required", List.of(kind))
          .with("additionalProperties", false);
    }
    JsonObject schema = variant.inlineSchema(writer);
    Set<String> required =
        new LinkedHashSet<>(kind.equals(fallback) && !writer.isInput() ? List.of() : List.of(tag));
    required.addAll(schema.strings("required"));
    JsonObject constant = JsonObject.of("type", "string", "enum", List.of(kind));
    return schema
        .with("type", "object")
        .with(
            "properties",
            JsonObject.of(tag, constant).withAll(schema.object("properties").without(tag)))
        .with("required", required);
  }

  @Override
  public @Nullable Object bind(@Nullable Object json, Mode mode, int depth) {
    if (!(unquote(json, mode, depth) instanceof JsonObject object)) {
      return Problems.mismatch(this, json);
    } else if (style == Style.DEDUCED) {
      // Trying each in turn would take exponential time on a type that holds itself.
      Comparator<Model> closest =
          Comparator.comparingLong(
              one -> object.keySet().stream().filter(key -> !one.names().contains(key)).count());
      return Collections.min(variants.values(), closest.thenComparing(one -> one.names().size()))
          .bind(object, mode, depth);
    } else if (style == Style.WRAPPED) {
      String kind = object.size() == 1 ? object.keySet().iterator().next() : "";
      Model variant = variants.get(kind);
      if (variant == null) {
        return Problems.of(complaint("an object whose only member is " + choices(), json));
      }
      Object value = variant.bind(object.get(kind), mode, depth + 1);
      return value instanceof Problems problems ? problems.at(kind) : JsonObject.of(kind, value);
    }
    Object kind = object.get(tag) != null ? object.get(tag) : fallback;
    Model variant = kind instanceof String ? variants.get(kind) : null;
    if (variant == null) {
      return Problems.of(
              kind == null
                  ? "is required (" + choices() + ") but was missing."
                  : complaint(choices(), kind)
                      + Spelling.suggestion(kind.toString(), variants.keySet()))
          .at(tag);
    }
    Object value =
        variant.bind(variant.names().contains(tag) ? object : object.without(tag), mode, depth);
    return kinds.isEmpty() ? tagged(kind, value) : value;
  }

  private String choices() {
    return "one of " + Problems.choices(variants.keySet());
  }

  private @Nullable Object tagged(@Nullable Object kind, @Nullable Object json) {
    return json instanceof JsonObject object ? JsonObject.of(tag, kind).withAll(object) : json;
  }

  @Override
  public @Nullable Object encode(@Nullable Object value, int depth) {
    String kind = value == null ? null : kinds.get(value.getClass());
    return kind == null
        ? unfit(value)
        : tagged(kind, requireNonNull(variants.get(kind)).encode(value, depth));
  }
}
