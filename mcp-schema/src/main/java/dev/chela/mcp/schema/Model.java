package dev.chela.mcp.schema;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The schema, binding and encoding of one type. Each kind of type is a subclass, which {@link
 * ModelBuilder} picks.
 *
 * <p>A failure is returned, as {@link Problems}, and each container adds its step to the path on
 * the way out. So good input pays nothing for paths, and a million bad elements throw nothing.
 *
 * <p>Subclasses are made by factories that return {@code Model}. Otherwise the JVM would load every
 * kind at start-up, only to verify their caller.
 */
public abstract class Model {
  /** A message's default limit. A level takes several frames, so 1000 can overflow a stack. */
  static final int MAX_DEPTH = 256;

  /** Which way a value travels, and so how strictly it is bound and described. */
  public enum Mode {
    ARGUMENTS("Argument"),
    LENIENT_ARGUMENTS("Argument"),

    /** Arguments that a shape has refused, on a second pass that also checks constraints. */
    REVIEW("Argument"),
    LENIENT_REVIEW("Argument"),
    RESULT("Result"),
    /** What a mapper wrote, on its way through the shape of the output. */
    WRITTEN("Value");

    public final String subject;

    Mode(String subject) {
      this.subject = subject;
    }
  }

  abstract JsonObject schema(SchemaWriter writer);

  /** Returns the Java value, or {@link Problems}. */
  abstract @Nullable Object bind(@Nullable Object json, Mode mode, int depth);

  /**
   * Returns the JSON value, or {@link Problems} with the first problem. Shapes have no use for it.
   */
  @Nullable Object encode(@Nullable Object value, int depth) {
    return unfit(value);
  }

  /** Returns the schema itself and never a reference to it, so that a member can be added. */
  JsonObject inlineSchema(SchemaWriter writer) {
    return schema(writer);
  }

  /** Returns the names of the members, if this is the shape of an object. */
  Set<String> names() {
    return Set.of();
  }

  /** Says what binds, in a phrase such as "an integer". */
  abstract String expected();

  /** Says why a value does not bind. */
  String complaint(@Nullable Object json) {
    return complaint(expected(), json);
  }

  static String complaint(String expected, @Nullable Object json) {
    return "expected " + expected + " but got " + Json.describe(json) + ".";
  }

  /** Says that the user's own code would not take a value. */
  static String refusal(Class<?> raw, @Nullable Object json) {
    return complaint("a valid " + raw.getSimpleName(), json);
  }

  /** Returns the model of a value that is present, which differs only for an optional type. */
  Model present() {
    return this;
  }

  boolean isStructured() {
    return false;
  }

  /** Returns whether {@code ""} is a value of this type, and not a way to leave one out. */
  boolean hasEmptyText() {
    return false;
  }

  /** Returns the schema of this type's values as the names in an object; null if they can't be. */
  @Nullable JsonObject keySchema(SchemaWriter writer) {
    return null;
  }

  final boolean isKey() {
    return keySchema(new SchemaWriter(Mode.ARGUMENTS)) != null;
  }

  final boolean isAbsent(@Nullable Object json) {
    return json == null
        || (json instanceof String text && text.isEmpty() && !present().hasEmptyText());
  }

  /** Returns the problem with encoding a value that is not of this type. */
  final Object unfit(@Nullable Object value) {
    return Problems.of(
        value == null
            ? "is null, which its type does not allow. Give it a value, or mark the type @Nullable."
            : "expected "
                + expected()
                + " but got a "
                + value.getClass().getTypeName()
                + ". Correct the value or its declared type.");
  }

  /** Returns the array or object that a caller sent as JSON text, or else the value as it is. */
  static @Nullable Object unquote(@Nullable Object json, Mode mode, int depth) {
    // Text within text, or a default that needs itself, can go deeper than any one message.
    if (depth > MAX_DEPTH) {
      throw new BindingException(
          mode.subject + " $: nests more than " + MAX_DEPTH + " levels deep.");
    }
    try {
      return json instanceof String text ? Json.parse(text) : json;
    } catch (JsonException e) {
      return json;
    }
  }

  static Object tooDeep() {
    return Problems.of(
        "contains itself, or nests more than "
            + MAX_DEPTH
            + " levels deep. Break the cycle, for example with an id.");
  }
}
