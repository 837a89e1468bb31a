package dev.chela.mcp.schema.internal.binding;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.BindingException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The schema, binding and encoding of one type. Each kind of type is a subclass, which {@code
 * ModelBuilder} picks.
 *
 * <p>A failure is returned, as {@link Problems}, and each container adds its step to the path on
 * the way out. So good input pays nothing for paths, and a million bad elements throw nothing.
 *
 * <p>Subclasses are made by factories that return {@code Model}. Otherwise the JVM would load every
 * kind at start-up, only to verify their caller.
 */
public abstract class Model {
  /**
   * The parser's default depth limit. Each level takes several frames, so 1000 could overflow the
   * stack.
   */
  public static final int MAX_DEPTH = 256;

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

  public abstract JsonObject schema(SchemaWriter writer);

  /** Returns the Java value, or {@link Problems}. */
  public abstract @Nullable Object bind(@Nullable Object json, Mode mode, int depth);

  /** Returns the JSON value, or {@link Problems} with the first problem. Shapes never encode. */
  public @Nullable Object encode(@Nullable Object value, int depth) {
    return unfit(value);
  }

  /** Returns the schema itself and never a reference to it, so that a member can be added. */
  public JsonObject inlineSchema(SchemaWriter writer) {
    return schema(writer);
  }

  /** Returns the names of the members, if this is the shape of an object. */
  public Set<String> names() {
    return Set.of();
  }

  /** Says what binds, in a phrase such as "an integer". */
  public abstract String expected();

  /** Says why a value does not bind. */
  public String complaint(@Nullable Object json) {
    return complaint(expected(), json);
  }

  public static String complaint(String expected, @Nullable Object json) {
    return "expected " + expected + " but got " + Json.describe(json) + ".";
  }

  /** Says that the user's own code would not take a value. */
  public static String refusal(Class<?> raw, @Nullable Object json) {
    return complaint("a valid " + raw.getSimpleName(), json);
  }

  /** Returns the model of a value that is present, which differs only for an optional type. */
  public Model present() {
    return this;
  }

  public boolean isStructured() {
    return false;
  }

  /** Returns whether {@code ""} is a value of this type, and not a way to leave one out. */
  public boolean hasEmptyText() {
    return false;
  }

  /** Returns the schema of this type's values as the names in an object; null if they can't be. */
  public @Nullable JsonObject keySchema(SchemaWriter writer) {
    return null;
  }

  public final boolean isKey() {
    return keySchema(new SchemaWriter(Mode.ARGUMENTS)) != null;
  }

  public final boolean isAbsent(@Nullable Object json) {
    return json == null
        || (json instanceof String text && text.isEmpty() && !present().hasEmptyText());
  }

  /** Returns the problem with encoding a value that is not of this type. */
  public final Object unfit(@Nullable Object value) {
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
  public static @Nullable Object unquote(@Nullable Object json, Mode mode, int depth) {
    // The parser limits depth, but JSON quoted inside JSON, or a recursive default, gets past it.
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

  public static Object tooDeep() {
    return Problems.of(
        "contains itself, or nests more than "
            + MAX_DEPTH
            + " levels deep. Break the cycle, for example with an id.");
  }

  public static String article(String kind) {
    return (kind.matches("[aeiou].*") ? "an " : "a ") + kind;
  }

  /** Returns the type that a schema would give a JSON value. */
  public static String typeOf(@Nullable Object json) {
    if (json instanceof Number || json instanceof Boolean) {
      return json instanceof Number ? "number" : "boolean";
    }
    return json instanceof JsonObject
        ? "object"
        : json instanceof List ? "array" : json == null ? "null" : "string";
  }
}
