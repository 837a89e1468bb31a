package dev.chela.mcp.schema;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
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
  private final JsonObject schema;
  private final boolean peer;
  private volatile @Nullable SchemaSurvey survey;
  private volatile @Nullable CompiledSchema compiled;
  private volatile boolean unusable;

  private SchemaValidator(JsonObject schema, boolean peer) {
    this.schema = schema;
    this.peer = peer;
  }

  /**
   * Returns a validator, which checks the schema in full on first use or in {@link #verify}.
   *
   * @throws DeclarationException for an unsupported dialect, or a {@code $ref} that plainly leads
   *     nowhere
   */
  public static SchemaValidator of(JsonObject schema) {
    var unused = SchemaOutline.dialect(schema);
    if (schema.containsKeyAtAnyDepth("$ref")) {
      SchemaOutline.checkReferences(schema);
    }
    return new SchemaValidator(schema, false);
  }

  /**
   * Returns a validator for someone else's schema, which changes nothing and refuses only what that
   * schema surely forbids. Every value passes a schema that is invalid or unsupported, and so does
   * a value that takes too much work to check. Nothing is examined before the first use.
   */
  public static SchemaValidator ofPeer(JsonObject schema) {
    return new SchemaValidator(schema, true);
  }

  /**
   * Checks the schema now, and returns this validator. That is quick for an ordinary schema.
   *
   * @throws DeclarationException if the schema is invalid, or plainly contradicts itself so that no
   *     value can pass
   */
  public SchemaValidator verify() {
    SchemaSurvey known = survey();
    if (!known.ordinary) {
      // The validator follows a $dynamicRef only when a value gets there.
      SchemaOutline.checkReferences(schema);
      var unused = compiled();
    }
    if (known.restrictive) {
      Contradictions.refuse(known.root, known.dialect);
    }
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
    LooseArguments.Outcome outcome;
    try {
      if (passesAtOnce(arguments)) {
        return arguments;
      }
      outcome = LooseArguments.repair(arguments, compiled());
    } catch (BindingException | DeclarationException e) {
      leaveToPeer(e);
      return arguments;
    }
    Violation.refuse(outcome.violations(), "Argument");
    return peer ? arguments : outcome.arguments();
  }

  /**
   * Checks a value exactly as it is.
   *
   * @param subject what each line of the error starts with, such as {@code Value}
   * @throws BindingException with the first 20 problems
   * @throws DeclarationException if the schema is invalid
   */
  public void check(@Nullable Object json, String subject) {
    Object value = Json.valueOf(json);
    List<Violation> found;
    try {
      if (passesAtOnce(value)) {
        return;
      }
      found = compiled().violations(value, subject);
    } catch (BindingException | DeclarationException e) {
      leaveToPeer(e);
      return;
    }
    Violation.refuse(found, subject);
  }

  private boolean passesAtOnce(@Nullable Object json) {
    return unusable
        || (json instanceof JsonObject && SchemaOutline.takesAnyObject(schema))
        || (survey().ordinary && QuickCheck.passes(survey().root, json));
  }

  /** Throws the reason why a value could not be judged, unless the schema's owner will judge it. */
  private void leaveToPeer(RuntimeException reason) {
    if (!peer) {
      throw reason;
    } else if (reason instanceof DeclarationException) {
      unusable = true;
    }
  }

  private SchemaSurvey survey() {
    SchemaSurvey ready = survey;
    if (ready == null) {
      ready = new SchemaSurvey(schema);
      survey = ready;
    }
    return ready;
  }

  private CompiledSchema compiled() {
    CompiledSchema ready = compiled;
    if (ready == null) {
      ready = CompiledSchema.of(survey().root, survey().dialect, survey().ordinary);
      compiled = ready;
    }
    return ready;
  }
}
