package dev.chela.mcp.protocol;

import java.util.Map;

/**
 * What the user did with an {@link Elicitation}.
 *
 * @param json the wire form
 */
public record ElicitationResult(JsonObject json) implements JsonView {
  /** The user submitted a form. Fields that are left out take the schema's defaults. */
  public static ElicitationResult accept(Map<String, ?> content) {
    return new ElicitationResult(accept().json.with("content", content));
  }

  /** The user agreed to visit a page. */
  public static ElicitationResult accept() {
    return new ElicitationResult(JsonObject.of("action", "accept"));
  }

  /** The user said no. */
  public static ElicitationResult decline() {
    return new ElicitationResult(JsonObject.of("action", "decline"));
  }

  /** The user dismissed the question without choosing. */
  public static ElicitationResult cancel() {
    return new ElicitationResult(JsonObject.of("action", "cancel"));
  }

  /** Returns whether the user accepted. */
  public boolean isAccepted() {
    return "accept".equals(json.get("action"));
  }

  /** Returns the form's fields; empty unless one was accepted. */
  public JsonObject content() {
    return isAccepted() ? json.object("content") : JsonObject.EMPTY;
  }
}
