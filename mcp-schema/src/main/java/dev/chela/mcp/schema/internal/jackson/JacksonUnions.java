package dev.chela.mcp.schema.internal.jackson;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.mapping.LeafShape;
import dev.chela.mcp.schema.internal.mapping.ObjectShape;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.values.UnionModel;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.jsontype.TypeSerializer;

/** Shapes of the types whose subtypes Jackson tells apart. */
final class JacksonUnions {
  private final JacksonShapes shapes;

  JacksonUnions(JacksonShapes shapes) {
    this.shapes = shapes;
  }

  Model of(JacksonSite site, TypeSerializer typing) {
    JsonTypeInfo.As inclusion = typing.getTypeInclusion();
    AnnotatedMember member = site.member();
    AnnotatedClass base = shapes.writing.introspectClassAnnotations(site.type());
    JsonTypeInfo onMember = member == null ? null : member.getAnnotation(JsonTypeInfo.class);
    JsonTypeInfo info = onMember != null ? onMember : base.getAnnotation(JsonTypeInfo.class);
    // Jackson writes no tag of its own for an EXISTING_PROPERTY, so its serializer has no name.
    String tag =
        typing.getPropertyName() != null || info == null
            ? String.valueOf(typing.getPropertyName())
            : info.property().isEmpty()
                ? String.valueOf(info.use().getDefaultPropertyName())
                : info.property();
    Object key = List.of(site.type(), site.declared().key(), String.valueOf(inclusion), tag);
    if (shapes.known.containsKey(key)) {
      return shapes.known.get(key);
    }
    String name = site.raw().getSimpleName();
    if (inclusion == JsonTypeInfo.As.WRAPPER_ARRAY
        || inclusion == JsonTypeInfo.As.EXTERNAL_PROPERTY) {
      return shapes.report(
          site.place(),
          "%s is told apart by %s, which has no schema here. Use PROPERTY or WRAPPER_OBJECT, or JsonTypes.withCodec."
              .formatted(name, inclusion));
    }
    UnionModel.Style style =
        typing.getTypeIdResolver() == null
            ? UnionModel.Style.DEDUCED
            : inclusion == JsonTypeInfo.As.WRAPPER_OBJECT
                ? UnionModel.Style.WRAPPED
                : UnionModel.Style.TAGGED;
    UnionModel union = new UnionModel(site.raw(), style, tag);
    shapes.known.put(key, union);
    Set<Class<?>> classes = new TreeSet<>(Comparator.comparing(Class::getName));
    var resolver = shapes.config.getSubtypeResolver();
    for (NamedType subtype :
        resolver.collectAndResolveSubtypesByClass(shapes.config, member, site.type())) {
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
              : typing.getTypeIdResolver().idFromValueAndType(shapes.writing, null, raw);
      var type = shapes.config.getTypeFactory().constructSpecializedType(site.type(), raw);
      JacksonSite subtype = new JacksonSite(type, site.scope().subtype(raw), null, site.place());
      Model variant = shapes.untagged(subtype, null);
      boolean repeated = union.variants.put(kind, variant) != null;
      union.fallback = info != null && info.defaultImpl() == raw ? kind : union.fallback;
      shapes.later.add(
          () -> {
            if (style == UnionModel.Style.TAGGED
                && !(variant instanceof ObjectShape)
                && variant != LeafShape.OPEN) {
              shapes.report(
                  site.place(),
                  "%s is not an object, so it cannot say which %2$s it is. Give %2$s a codec with JsonTypes.withCodec."
                      .formatted(raw.getSimpleName(), name));
            } else if (info == null && (repeated || variant.names().contains(UnionModel.TAG))) {
              shapes.report(site.place(), UnionModel.clash(site.raw(), raw));
            }
          });
    }
    return union.variants.isEmpty()
        ? shapes.report(
            site.place(),
            name + " has no known subtypes. Seal it, or name them with @JsonSubTypes.")
        : union;
  }
}
