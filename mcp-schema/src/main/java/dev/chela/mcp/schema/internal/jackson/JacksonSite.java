package dev.chela.mcp.schema.internal.jackson;

import dev.chela.mcp.schema.internal.reflect.JavaType;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.introspect.AnnotatedMember;

/** A value: as Jackson resolved its type, as it was declared, and the property that holds it. */
record JacksonSite(
    tools.jackson.databind.JavaType type,
    JavaType declared,
    @Nullable BeanProperty property,
    String place) {
  Class<?> raw() {
    return type.getRawClass();
  }

  JacksonSite part(tools.jackson.databind.JavaType part, JavaType written) {
    return new JacksonSite(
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
