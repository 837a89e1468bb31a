package dev.chela.mcp.schema.internal.validator;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.DeclarationException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the cheapest check that a schema and a value allow. {@code SchemaValidator} has the
 * contract.
 */
public final class SchemaChecker {
  private final JsonObject schema;
  private final boolean peer;
  private volatile @Nullable SchemaSurvey survey;
  private volatile @Nullable CompiledSchema compiled;
  private volatile boolean unusable;

  private SchemaChecker(JsonObject schema, boolean peer) {
    this.schema = schema;
    this.peer = peer;
  }

  public static SchemaChecker of(JsonObject schema) {
    var unused = SchemaOutline.dialect(schema);
    if (schema.containsKeyAtAnyDepth("$ref")) {
      SchemaOutline.checkReferences(schema);
    }
    return new SchemaChecker(schema, false);
  }

  public static SchemaChecker ofPeer(JsonObject schema) {
    return new SchemaChecker(schema, true);
  }

  public SchemaChecker verify() {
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
