package dev.chela.mcp.schema.internal.constraints;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A type with validation constraints. They bear on arguments, and on no other value. */
public final class ConstrainedModel extends Model {
  private final Model content;
  private final List<Constraint> rules;
  private final boolean notNull;
  private final boolean enforced;
  private final Function<Object, @Nullable Object> checkedValue;

  public static Model of(
      JavaType type, Model content, String place, BiConsumer<String, String> report) {
    return new ConstrainedModel(
        type, content, true, value -> value, problem -> report.accept(place, problem));
  }

  /**
   * Makes a model for a mapper's type, whose finished values {@link BeanChecks} checks.
   *
   * @param standIn gives what rules can check in place of the value that the mapper would make
   */
  public static Model published(
      JavaType type, Model content, Function<Object, @Nullable Object> standIn) {
    return new ConstrainedModel(type, content, false, standIn, problem -> {});
  }

  private ConstrainedModel(
      JavaType type,
      Model content,
      boolean enforced,
      Function<Object, @Nullable Object> checkedValue,
      Consumer<String> report) {
    this.content = content;
    this.rules = Constraint.of(type, report);
    this.notNull = Constraint.requires(type);
    this.enforced = enforced;
    this.checkedValue = checkedValue;
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    JsonObject schema = content.schema(writer);
    return writer.isInput() ? constrain(schema) : schema;
  }

  private JsonObject constrain(JsonObject schema) {
    for (Constraint rule : rules) {
      schema = rule.addTo(schema);
    }
    return schema;
  }

  @Override
  public @Nullable JsonObject keySchema(SchemaWriter writer) {
    JsonObject schema = content.keySchema(writer);
    return schema != null && writer.isInput() ? constrain(schema) : schema;
  }

  @Override
  public @Nullable Object bind(@Nullable Object json, Mode mode, int depth) {
    Object value = content.bind(json, mode, depth);
    boolean checked =
        enforced ? mode != Mode.RESULT : mode == Mode.REVIEW || mode == Mode.LENIENT_REVIEW;
    if (!checked || value instanceof Problems) {
      return value;
    } else if (value == null) {
      return enforced && notNull ? Problems.of("cannot be null.") : null;
    }
    String broken = broken(value);
    return broken == null ? value : Problems.of(broken);
  }

  private @Nullable String broken(Object bound) {
    Object value = checkedValue.apply(bound);
    return value == null || value instanceof Problems ? null : Constraint.broken(rules, value);
  }

  @Override
  public String complaint(@Nullable Object json) {
    Object value = content.bind(json, Mode.ARGUMENTS, 0);
    String broken = value == null || value instanceof Problems ? null : broken(value);
    return broken != null ? broken : content.complaint(json);
  }

  @Override
  public @Nullable Object encode(@Nullable Object value, int depth) {
    return content.encode(value, depth);
  }

  @Override
  public String expected() {
    return content.expected();
  }

  @Override
  public boolean isStructured() {
    return content.isStructured();
  }

  @Override
  public boolean hasEmptyText() {
    return content.hasEmptyText();
  }
}
