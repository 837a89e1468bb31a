package dev.chela.mcp.schema;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A type with validation constraints. They bear on arguments, and on no other value. */
final class ConstrainedModel extends Model {
  private final Class<?> raw;
  private final Model content;
  private final List<Constraint> rules;
  private final boolean notNull;
  private final boolean enforced;

  static Model of(ModelBuilder builder, JavaType type, Model content, String place) {
    return new ConstrainedModel(type, content, true, problem -> builder.report(place, problem));
  }

  /** Makes a model for a mapper's type, whose finished values {@link BeanChecks} checks. */
  static Model published(JavaType type, Model content) {
    return new ConstrainedModel(type, content, false, problem -> {});
  }

  private ConstrainedModel(
      JavaType type, Model content, boolean enforced, Consumer<String> report) {
    this.raw = type.raw;
    this.content = content;
    this.rules = Constraint.of(type, report);
    this.notNull = Constraint.requires(type);
    this.enforced = enforced;
  }

  @Override
  JsonObject schema(SchemaWriter writer) {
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
  @Nullable JsonObject keySchema(SchemaWriter writer) {
    JsonObject schema = content.keySchema(writer);
    return schema != null && writer.isInput() ? constrain(schema) : schema;
  }

  @Override
  @Nullable Object bind(@Nullable Object json, Mode mode, int depth) {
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
    Object value = enforced ? bound : standIn(bound);
    return value == null || value instanceof Problems ? null : Constraint.broken(rules, value);
  }

  /** Returns what rules can check in place of the value that a mapper would make, if anything. */
  private @Nullable Object standIn(Object json) {
    if (content == LeafShape.OPEN) {
      return null;
    } else if (json instanceof List || json instanceof Map) {
      return json;
    }
    Model plain = Shapes.plain(raw);
    return plain == null ? null : plain.bind(json, Mode.ARGUMENTS, 0);
  }

  @Override
  String complaint(@Nullable Object json) {
    Object value = content.bind(json, Mode.ARGUMENTS, 0);
    String broken = value == null || value instanceof Problems ? null : broken(value);
    return broken != null ? broken : content.complaint(json);
  }

  @Override
  @Nullable Object encode(@Nullable Object value, int depth) {
    return content.encode(value, depth);
  }

  @Override
  String expected() {
    return content.expected();
  }

  @Override
  boolean isStructured() {
    return content.isStructured();
  }

  @Override
  boolean hasEmptyText() {
    return content.hasEmptyText();
  }
}
