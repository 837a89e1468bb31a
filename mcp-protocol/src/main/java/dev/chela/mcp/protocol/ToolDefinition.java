package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.Nullable;

/**
 * A tool as {@code tools/list} shows it.
 *
 * @param json the wire form
 */
@CheckReturnValue
public record ToolDefinition(JsonObject json) implements Definition {
  private static final JsonObject NO_ARGUMENTS =
      JsonObject.of(
          "type", "object", "properties", JsonObject.EMPTY, "additionalProperties", false);

  /** Defines a tool that takes no arguments. An empty description is left out. */
  public static ToolDefinition of(String name, String description) {
    return new ToolDefinition(
        JsonObject.builder()
            .put("name", requireNonNull(name))
            .putOptional("description", description.isEmpty() ? null : description)
            .put("inputSchema", NO_ARGUMENTS)
            .build());
  }

  /** Returns the JSON Schema of the arguments. */
  public JsonObject inputSchema() {
    return json.object("inputSchema");
  }

  /** Returns the JSON Schema of the structured result, or null if the tool declares none. */
  public @Nullable JsonObject outputSchema() {
    return json.get("outputSchema") instanceof JsonObject schema ? schema : null;
  }

  /** Returns what the tool says of one hint, or the protocol's cautious default. */
  public boolean is(Hint hint) {
    if (hint == Hint.DESTRUCTIVE && is(Hint.READ_ONLY)) {
      return false;
    }
    return json.object("annotations").get(hint.field) instanceof Boolean value
        ? value
        : hint.assumed;
  }

  /** Returns a copy that takes the arguments that {@code schema} describes. */
  public ToolDefinition withInputSchema(JsonObject schema) {
    return new ToolDefinition(json.with("inputSchema", schema));
  }

  /** Returns a copy that promises a structured result. */
  public ToolDefinition withOutputSchema(JsonObject schema) {
    return new ToolDefinition(json.with("outputSchema", schema));
  }

  /** Returns a copy with a name to show people. */
  public ToolDefinition withTitle(String title) {
    return new ToolDefinition(json.with("title", title));
  }

  /** Returns a copy with one hint set. */
  public ToolDefinition withHint(Hint hint, boolean value) {
    return new ToolDefinition(
        json.with("annotations", json.object("annotations").with(hint.field, value)));
  }

  /** What a tool says of its behaviour, so that a host can decide when to ask the user. */
  public enum Hint {
    /** It changes nothing. Assumed false. */
    READ_ONLY("readOnlyHint", false),
    /** It may delete or overwrite. Assumed true, unless the tool is read-only. */
    DESTRUCTIVE("destructiveHint", true),
    /** Repeating a call has no further effect. Assumed false. */
    IDEMPOTENT("idempotentHint", false),
    /** It reaches things outside the server, such as the web. Assumed true. */
    OPEN_WORLD("openWorldHint", true);

    private final String field;
    private final boolean assumed;

    Hint(String field, boolean assumed) {
      this.field = field;
      this.assumed = assumed;
    }
  }
}
