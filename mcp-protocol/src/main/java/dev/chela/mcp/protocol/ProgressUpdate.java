package dev.chela.mcp.protocol;

import java.util.OptionalDouble;

/**
 * How far a running request has got.
 *
 * @param json the wire form
 */
public record ProgressUpdate(JsonObject json) implements JsonView {
  /** Returns the work done so far, which only grows. */
  public double done() {
    return json.get("progress") instanceof Number done ? done.doubleValue() : 0;
  }

  /** Returns the work there is in all, if the server knows. */
  public OptionalDouble total() {
    return json.get("total") instanceof Number total
        ? OptionalDouble.of(total.doubleValue())
        : OptionalDouble.empty();
  }

  /** Returns what is being done, or an empty string. */
  public String message() {
    return json.string("message", "");
  }
}
