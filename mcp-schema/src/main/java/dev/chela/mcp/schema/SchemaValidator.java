package dev.chela.mcp.schema;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.validator.SchemaChecker;
import org.jspecify.annotations.Nullable;

/**
 * Checks values against a hand-written JSON Schema. Safe for any thread.
 *
 * <p>The dialect is 2020-12 unless {@code $schema} names 2019-09, draft-07, draft-06 or draft-04. A
 * {@code $ref} may point into the schema or at one of those meta-schemas, and is never fetched. In
 * every dialect {@code format} only describes, patterns are ECMAScript's, and {@code "nullable":
 * true} allows null.
 */
public final class SchemaValidator {
  private final SchemaChecker checker;

  private SchemaValidator(SchemaChecker checker) {
    this.checker = checker;
  }

  /**
   * Returns a validator, which checks the schema in full on first use or in {@link #verify}.
   *
   * @throws DeclarationException for an unsupported dialect, or a {@code $ref} that plainly leads
   *     nowhere
   */
  public static SchemaValidator of(JsonObject schema) {
    return new SchemaValidator(SchemaChecker.of(schema));
  }

  /**
   * Returns a validator for someone else's schema, which changes nothing and refuses only what that
   * schema surely forbids. Every value passes a schema that is invalid or unsupported, and so does
   * a value that takes too much work to check. Nothing is examined before the first use.
   */
  public static SchemaValidator ofPeer(JsonObject schema) {
    return new SchemaValidator(SchemaChecker.ofPeer(schema));
  }

  /**
   * Checks the schema now, and returns this validator. That is quick for an ordinary schema.
   *
   * @throws DeclarationException if the schema is invalid, or plainly contradicts itself so that no
   *     value can pass
   */
  public SchemaValidator verify() {
    checker.verify();
    return this;
  }

  /**
   * Returns a tool's arguments, checked. Where the schema refuses a value as it was sent, a quoted
   * number, boolean, array or object is unquoted, and an optional property that is null or {@code
   * ""} is left out. Nothing else changes: a schema's {@code default} is not filled in. A {@link
   * #ofPeer peer's} validator lets the same arguments pass, but returns them as they were sent.
   *
   * @throws BindingException with the first 20 problems
   * @throws DeclarationException if the schema is invalid
   */
  public JsonObject arguments(JsonObject arguments) {
    return checker.arguments(arguments);
  }

  /**
   * Checks a value exactly as it is.
   *
   * @param subject what each line of the error starts with, such as {@code Value}
   * @throws BindingException with the first 20 problems
   * @throws DeclarationException if the schema is invalid
   */
  public void check(@Nullable Object json, String subject) {
    checker.check(json, subject);
  }
}
