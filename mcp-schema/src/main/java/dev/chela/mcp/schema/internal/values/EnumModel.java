package dev.chela.mcp.schema.internal.values;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.reflect.SourceNotes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An enum, as the name of a constant. */
final class EnumModel extends Model {
  private final Class<?> raw;
  private final Map<String, Object> constants = new LinkedHashMap<>();
  private final JsonObject schema;

  static Model of(ModelBuilder builder, JavaType type) {
    Model model = new EnumModel(type.raw);
    builder.register(type, model);
    return model;
  }

  private EnumModel(Class<?> raw) {
    this.raw = raw;
    SourceNotes notes = SourceNotes.of(raw);
    List<String> meanings = new ArrayList<>();
    for (Object constant : raw.getEnumConstants()) {
      String name = ((Enum<?>) constant).name();
      constants.put(name, constant);
      String meaning = notes.get(name, SourceNotes.DOC);
      if (!meaning.isEmpty()) {
        meanings.add(name + ": " + meaning);
      }
    }
    schema =
        JsonObject.of("type", "string", "enum", constants.keySet())
            .withOptional("description", meanings.isEmpty() ? null : String.join("\n", meanings));
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    return schema;
  }

  @Override
  public JsonObject keySchema(SchemaWriter writer) {
    return schema;
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    Object constant = json instanceof String name ? constants.get(name) : null;
    return constant != null ? constant : Problems.mismatch(this, json);
  }

  @Override
  public Object encode(@Nullable Object value, int depth) {
    return value instanceof Enum<?> constant && raw.isInstance(value)
        ? constant.name()
        : unfit(value);
  }

  @Override
  public String expected() {
    return "one of " + Problems.choices(constants.keySet());
  }

  @Override
  public String complaint(@Nullable Object json) {
    return super.complaint(json)
        + (json instanceof String name ? Spelling.suggestion(name, constants.keySet()) : "");
  }
}
