package dev.chela.mcp.schema;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import org.jspecify.annotations.Nullable;

/**
 * A type that goes whole to a {@link Mapper}. What goes in and what comes out both pass through a
 * shape, so the schemas hold even where the library is lenient, and errors read like any others.
 */
final class MappedModel extends Model {
  private final Mapper mapper;
  private final JavaType type;
  private final Model input;
  private final Model output;
  private final BeanChecks checks;
  private final boolean holdsAnything;
  private @Nullable Model resultShape;
  private final @Nullable String unreadable;
  private final @Nullable String unwritable;

  /** Whether it is part of a method's arguments, where only what binds back is encoded. */
  private final boolean argument;

  static Model of(ModelBuilder builder, JavaType type, @Nullable String library, String place) {
    Mapper mapper;
    try {
      mapper = builder.types.mapper(library);
    } catch (DeclarationException e) {
      return builder.report(place, type + ": " + e.getMessage());
    }
    Model model = new MappedModel(builder, mapper, type, place);
    builder.register(type, model);
    builder.keepPrivate();
    return model;
  }

  private MappedModel(ModelBuilder builder, Mapper mapper, JavaType type, String place) {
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
  JsonObject schema(SchemaWriter writer) {
    if (writer.isInput() && unreadable != null) {
      throw new DeclarationException(unreadable);
    }
    return (writer.isInput() ? input : output).schema(writer);
  }

  @Override
  @Nullable JsonObject keySchema(SchemaWriter writer) {
    return (writer.isInput() ? input : output).keySchema(writer);
  }

  @Override
  Object bind(@Nullable Object json, Mode mode, int depth) {
    Object checked =
        unreadable != null
            ? Problems.of(unreadable)
            : (mode == Mode.RESULT ? resultShape() : input).bind(json, mode, depth);
    if (checked instanceof Problems && unreadable == null && mode != Mode.RESULT) {
      // No object will be made to check, so the caller would hear of constraints only next time.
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
  @Nullable Object encode(@Nullable Object value, int depth) {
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
  String expected() {
    return input.expected();
  }

  @Override
  String complaint(@Nullable Object json) {
    return input.complaint(json);
  }

  @Override
  boolean isStructured() {
    return (argument ? input : output).isStructured();
  }

  @Override
  boolean hasEmptyText() {
    return input.hasEmptyText();
  }
}
