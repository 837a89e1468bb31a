package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * A message that a server logged for its client.
 *
 * @param json the wire form
 */
public record LogMessage(JsonObject json) implements JsonView {
  /** Returns the level; one that is unknown counts as {@link LogLevel#INFO}. */
  public LogLevel level() {
    return requireNonNullElse(LogLevel.find(json.get("level")), LogLevel.INFO);
  }

  /** Returns the name of the logger, or an empty string. */
  public String logger() {
    return json.string("logger", "");
  }

  /** Returns what was logged, as a {@linkplain Json JSON value}. */
  public @Nullable Object data() {
    return json.get("data");
  }
}
