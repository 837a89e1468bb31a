package dev.chela.mcp.schema.internal.mapping;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.constraints.BeanChecks;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.values.ModelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A type that goes whole to a {@link LibraryMapper}. What goes in and what comes out both pass
 * through a shape, so the schemas hold even where the library is lenient, and errors read like any
 * others.
 */
final class MappedModel extends Model {
  private final LibraryMapper mapper;
  private final JavaType type;
  private final Model input;
  private final Model output;
  private final BeanChecks checks;
  private final boolean holdsAnything;

  @GuardedBy("this")
  private @Nullable Model resultShape;

  private final @Nullable String unreadable;
  private final @Nullable String unwritable;

  /** Whether it is part of a method's arguments, where only what binds back is encoded. */
  private final boolean argument;

  MappedModel(ModelBuilder builder, LibraryMapper mapper, JavaType type, String place) {
    this.mapper = mapper;
    this.type = type;
    argument = builder.mustBind;
    Shapes in = mapper.shapes(true);
    Shapes out = mapper.shapes(false);
    input = in.root(type, place);
    output = out.root(type, place);
    checks = in.checks;
    holdsAnything = out.holdsAnything;
    unreadable = in.problems.isEmpty() ? null : String.join(" ", in.problems);
    unwritable = out.problems.isEmpty() ? null : String.join(" ", out.problems);
    (argument ? in : out).problems.forEach(problem -> builder.report("", problem));
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    if (writer.isInput() && unreadable != null) {
      throw new DeclarationException(unreadable);
    }
    return (writer.isInput() ? input : output).schema(writer);
  }

  @Override
  public @Nullable JsonObject keySchema(SchemaWriter writer) {
    return (writer.isInput() ? input : output).keySchema(writer);
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    Object checked =
        unreadable != null
            ? Problems.of(unreadable)
            : (mode == Mode.RESULT ? resultShape() : input).bind(json, mode, depth);
    if (checked instanceof Problems && unreadable == null && mode != Mode.RESULT) {
      // Constraints are checked on the finished object, and there will be none. Check the JSON
      // instead, so that the caller learns of every problem at once.
      return requireNonNull(
          input.bind(json, mode == Mode.ARGUMENTS ? Mode.REVIEW : Mode.LENIENT_REVIEW, depth));
    }
    Object value =
        checked == null || checked instanceof Problems
            ? checked
            : (mode == Mode.RESULT ? mapper.forResults() : mapper).read(type, checked, mode, depth);
    if (value == null) {
      return Problems.of(refusal(type.raw, json));
    }
    return value instanceof Problems ? value : checks.check(value, type, mode);
  }

  private synchronized Model resultShape() {
    if (resultShape == null) {
      resultShape = mapper.forResults().shapes(true).root(type, "");
    }
    return resultShape;
  }

  @Override
  public @Nullable Object encode(@Nullable Object value, int depth) {
    if (value == null || !type.raw.isInstance(value)) {
      return unfit(value);
    }
    // A subclass's own members would be lost if it were written as the declared class.
    JavaType actual =
        output instanceof ObjectShape && value.getClass() != type.raw
            ? type.subtype(value.getClass())
            : type;
    Problems refused =
        unwritable != null
            ? Problems.of(unwritable)
            : holdsAnything ? mapper.findContainer(value) : null;
    Object json = refused != null ? refused : mapper.write(actual, value, depth);
    if (json instanceof Problems) {
      return json;
    }
    Object checked =
        argument ? input.bind(json, Mode.RESULT, depth) : output.bind(json, Mode.WRITTEN, depth);
    return checked instanceof Problems ? checked : Json.valueOf(checked);
  }

  @Override
  public String expected() {
    return input.expected();
  }

  @Override
  public String complaint(@Nullable Object json) {
    return input.complaint(json);
  }

  @Override
  public boolean isStructured() {
    return (argument ? input : output).isStructured();
  }

  @Override
  public boolean hasEmptyText() {
    return input.hasEmptyText();
  }
}
