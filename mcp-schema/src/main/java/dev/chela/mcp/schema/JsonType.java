package dev.chela.mcp.schema;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of one Java type. It is immutable and safe to share between threads.
 *
 * @param <T> the Java type
 */
public final class JsonType<T extends @Nullable Object> {
  private final Model model;

  JsonType(Model model) {
    this.model = model;
  }

  /** Returns a self-contained schema of what to send to {@link #bind}. */
  public JsonObject inputSchema() {
    SchemaWriter writer = new SchemaWriter(Model.Mode.ARGUMENTS);
    return writer.root(model.present().schema(writer));
  }

  /** Returns a self-contained schema that accepts everything {@link #encode} returns. */
  public JsonObject outputSchema() {
    SchemaWriter writer = new SchemaWriter(Model.Mode.RESULT);
    return writer.root(model.schema(writer));
  }

  /**
   * Binds an argument. An unknown or missing member is an error. The value is null only if the type
   * is {@code @Nullable} or {@code Object}.
   *
   * @throws BindingException with every problem found
   */
  public T bind(@Nullable Object json) {
    return bind(json, Model.Mode.ARGUMENTS);
  }

  /**
   * Binds a result from a server. Unknown members are ignored, and an absent record component is
   * null or empty unless it is a primitive.
   *
   * @throws BindingException with every problem found
   */
  public T read(@Nullable Object json) {
    return bind(json, Model.Mode.RESULT);
  }

  // The model was built from T, and gives null only where T allows it.
  @SuppressWarnings({"unchecked", "NullAway"})
  private T bind(@Nullable Object json, Model.Mode mode) {
    return (T) Problems.check(model.bind(Json.valueOf(json), mode, 0), mode.subject);
  }

  /**
   * Returns the JSON value. A record's null and empty {@code Optional} components are left out.
   *
   * @throws BindingException for a null that the type does not declare, a number that is not
   *     finite, a cycle, or a value with no JSON form
   */
  public @Nullable Object encode(@Nullable T value) {
    return Problems.check(model.encode(value, 0), "Value");
  }

  /**
   * Returns whether a value that is present is always a JSON object or array. That is false for
   * {@code Object}, whose form is known only at run time.
   */
  public boolean isStructured() {
    return model.present().isStructured();
  }
}
