package dev.chela.mcp.schema;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks values against a hand-written JSON Schema. Safe for any thread.
 *
 * <p>The dialect is 2020-12 unless {@code $schema} names 2019-09, draft-07, draft-06 or draft-04. A
 * {@code $ref} may point into the schema or at one of those meta-schemas, and is never fetched.
 */
public final class SchemaValidator {
  private final JsonObject schema;
  private final String dialect;
  private final boolean takesAnyObject;
  private volatile @Nullable CompiledSchema compiled;

  private SchemaValidator(JsonObject schema) {
    this.schema = schema;
    dialect = SchemaOutline.dialect(schema);
    if (schema.containsKeyAtAnyDepth("$ref")) {
      SchemaOutline.checkReferences(schema);
    }
    takesAnyObject = SchemaOutline.takesAnyObject(schema);
  }

  /**
   * Returns a validator, which loads its machinery and checks the schema in full on first use.
   *
   * @throws DeclarationException for an unsupported dialect, or a {@code $ref} that plainly leads
   *     nowhere
   */
  public static SchemaValidator of(JsonObject schema) {
    return new SchemaValidator(schema);
  }

  /**
   * Returns a tool's arguments, checked. Where the schema refuses a value as it was sent, a quoted
   * number, boolean, array or object is unquoted, and an optional member that is null or {@code ""}
   * is left out. Nothing else changes: a schema's {@code default} is not filled in.
   *
   * @throws BindingException with the first 20 problems
   * @throws DeclarationException if the schema is invalid
   */
  public JsonObject arguments(JsonObject arguments) {
    if (takesAnyObject) {
      return arguments;
    }
    List<Violation> found = compiled().violations(arguments, "Argument");
    return found.isEmpty() ? arguments : LooseArguments.repair(arguments, found, compiled());
  }

  /**
   * Checks a value exactly as it is.
   *
   * @param subject what each line of the error starts with, such as {@code Value}
   * @throws BindingException with the first 20 problems
   * @throws DeclarationException if the schema is invalid
   */
  public void check(@Nullable Object json, String subject) {
    if (!(takesAnyObject && json instanceof JsonObject)) {
      List<Violation> found = compiled().violations(Json.valueOf(json), subject);
      if (!found.isEmpty()) {
        throw new BindingException(Violation.describe(found, subject));
      }
    }
  }

  private CompiledSchema compiled() {
    CompiledSchema ready = compiled;
    if (ready == null) {
      ready = CompiledSchema.of(schema, dialect);
      compiled = ready;
    }
    return ready;
  }
}
