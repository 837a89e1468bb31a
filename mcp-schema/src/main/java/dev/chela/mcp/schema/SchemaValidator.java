package dev.chela.mcp.schema;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks values against a hand-written JSON Schema. Safe for any thread. */
public final class SchemaValidator {
  private final JsonObject schema;
  private volatile @Nullable Schema compiled;

  private SchemaValidator(JsonObject schema) {
    this.schema = schema;
  }

  /** Returns a validator, which does no work until it is first used. */
  public static SchemaValidator of(JsonObject schema) {
    return new SchemaValidator(schema);
  }

  /**
   * Returns a tool's arguments, checked.
   *
   * @throws BindingException with every problem found
   */
  public JsonObject arguments(JsonObject arguments) {
    check(arguments, "Argument");
    return arguments;
  }

  /**
   * Checks a value.
   *
   * @param subject what each line of the error starts with, such as {@code Value}
   * @throws BindingException with every problem found
   */
  public void check(@Nullable Object json, String subject) {
    Schema ready = compiled;
    if (ready == null) {
      ready =
          SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
              .getSchema(schema.toString());
      compiled = ready;
    }
    String problems =
        ready.validate(Json.write(json), InputFormat.JSON).stream()
            .map(problem -> subject + " " + problem)
            .collect(Collectors.joining("\n"));
    if (!problems.isEmpty()) {
      throw new BindingException(problems);
    }
  }
}
