package dev.chela.mcp.schema.internal.validator;

import com.networknt.schema.Error;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.ValidationLimitExceededException;
import com.networknt.schema.regex.RegularExpression;
import com.networknt.schema.serialization.NodeReader;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.patterns.EcmaPattern;
import dev.chela.mcp.schema.internal.patterns.MeteredText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A schema in networknt's validator, which is kept from loading anything or running unbounded. */
final class CompiledSchema {
  /** Unions within a recursive schema can take time that doubles with each level of a value. */
  private static final long BASE_STEPS = 1_000_000;

  private static final long STEPS_PER_VALUE = 200;
  private static final int MAX_EVALUATION_DEPTH = 6 * Model.MAX_DEPTH;
  private static final int MAX_ERRORS = 10_000;

  /** A registry for each dialect, which keeps the meta-schemas that it has read. */
  private static final Map<String, SchemaRegistry> REGISTRIES = new ConcurrentHashMap<>();

  private final Schema schema;
  private final JsonObject source;

  private CompiledSchema(Schema schema, JsonObject source) {
    this.schema = schema;
    this.source = source;
  }

  /** Compiles a schema; one that is not known to be {@code valid} is first checked. */
  static CompiledSchema of(JsonObject source, String dialect, boolean valid) {
    SchemaRegistry registry = REGISTRIES.computeIfAbsent(dialect, CompiledSchema::registry);
    try {
      if (!valid) {
        Schema meta = registry.getSchema(SchemaLocation.of(dialect));
        Violation.refuse(new CompiledSchema(meta, JsonObject.EMPTY).violations(source, "At"), "At");
      }
      Schema schema = registry.getSchema(new JsonNodes().copy(source.without("$schema"), "At"));
      schema.initializeValidators();
      return new CompiledSchema(schema, source);
    } catch (RuntimeException e) {
      throw invalid(e);
    }
  }

  private static DeclarationException invalid(RuntimeException failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof DeclarationException)) {
      cause = cause.getCause();
    }
    if (cause instanceof DeclarationException ours) {
      return ours;
    }
    String why = String.valueOf(cause.getMessage()).replaceFirst("^\\S*: ", "").replace('\n', ' ');
    return new DeclarationException("The schema is invalid. " + why);
  }

  private static SchemaRegistry registry(String dialect) {
    return SchemaRegistry.withDefaultDialectId(
        dialect,
        registry ->
            registry
                .nodeReader(new Reader())
                .schemaRegistryConfig(
                    SchemaRegistryConfig.builder()
                        .locale(Locale.ROOT)
                        .regularExpressionFactory(CompiledSchema::pattern)
                        .preloadSchema(false)
                        .build())
                .schemaLoader(
                    loader -> loader.allow(address -> requireBundled(address.toString()))));
  }

  private static RegularExpression pattern(String source) {
    Pattern pattern = EcmaPattern.compile(source);
    return text -> pattern.matcher(new MeteredText(text)).find();
  }

  private static boolean requireBundled(String address) {
    if (!SchemaOutline.isBundled(address)) {
      throw SchemaOutline.outside(address);
    }
    return true;
  }

  /** Returns what is wrong with a value. */
  List<Violation> violations(@Nullable Object json, String subject) {
    JsonNodes nodes = new JsonNodes();
    JsonNode node = nodes.copy(json, subject);
    ExecutionContext context =
        new Evaluation(
            ExecutionConfig.builder()
                .locale(Locale.ROOT)
                .formatAssertionsEnabled(false)
                .maxEvaluationSteps(BASE_STEPS + STEPS_PER_VALUE * nodes.count)
                .maxEvaluationDepth(MAX_EVALUATION_DEPTH)
                .build());
    try {
      schema.validate(context, node);
    } catch (ValidationLimitExceededException | MeteredText.Exhausted | StackOverflowError e) {
      // Java's regular expressions recurse, so a long text can overflow the stack too.
      throw new BindingException(
          subject
              + " $: takes too much work to check. Send a smaller or flatter value, or simplify the schema.");
    } catch (RuntimeException e) {
      throw invalid(e);
    }
    return context.getErrors().isEmpty()
        ? List.of()
        : Alternatives.closest(
            context.getErrors().stream().map(error -> new Violation(error, this)).toList());
  }

  /**
   * Returns the schema that has the keyword which failed, or an empty one if it is out of reach.
   */
  JsonObject around(Error error) {
    SchemaLocation place = error.getSchemaLocation();
    String pointer = "#" + place.getFragment().toString().replace("%", "%25");
    return Objects.equals(place.getAbsoluteIri(), schema.getSchemaLocation().getAbsoluteIri())
            && Schemas.follow(source, pointer.replaceFirst("/[^/]*$", ""))
                instanceof JsonObject found
        ? found
        : JsonObject.EMPTY;
  }

  /** Returns a schema together with the local definition that it refers to. */
  JsonObject resolved(JsonObject part) {
    return Schemas.follow(source, part.string("$ref", "")) instanceof JsonObject found
        ? found.withAll(part)
        : part;
  }

  /** Millions of wrong elements must not become millions of errors. */
  private static final class Evaluation extends ExecutionContext {
    Evaluation(ExecutionConfig config) {
      super(config);
    }

    @Override
    public void addError(Error error) {
      // Like format, these only describe, but the validator has no setting for them in draft 7.
      boolean describes =
          "contentEncoding".equals(error.getKeyword())
              || "contentMediaType".equals(error.getKeyword());
      if (!describes && (isFailFast() || getErrors().size() < MAX_ERRORS)) {
        super.addError(error);
      }
    }
  }

  /** Reads the meta-schemas without an ObjectMapper, which is slow to start. */
  private static final class Reader implements NodeReader {
    @Override
    public JsonNode readTree(String text, InputFormat format) {
      return new JsonNodes().copy(Json.parse(text), "At");
    }

    @Override
    public JsonNode readTree(InputStream in, InputFormat format) {
      try {
        return new JsonNodes().copy(Json.parse(in.readAllBytes()), "At");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
