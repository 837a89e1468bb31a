package dev.chela.mcp.schema.internal.values;

import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.reflect.JavaType;

/** A library that binds whole types: Jackson's databind, or JSON-B. */
public interface Mapper {
  /** Returns whether its settings give this class a form that no annotation tells of. */
  boolean customizes(Class<?> raw);

  /**
   * Returns the model of a type that the library binds, and reports its problems to the builder.
   */
  Model model(ModelBuilder builder, JavaType type, String place);
}
