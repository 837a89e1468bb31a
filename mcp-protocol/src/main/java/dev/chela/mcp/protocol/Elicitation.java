package dev.chela.mcp.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A server's question for the user: a form to fill in, or a page to visit.
 *
 * @param json the wire form
 */
public record Elicitation(JsonObject json) implements JsonView {
  /** Returns what to tell the user. */
  public String message() {
    return json.string("message", "");
  }

  /** Returns the address to visit, or null if this is a form. Show it whole before opening it. */
  public @Nullable String url() {
    return "url".equals(json.get("mode")) ? json.string("url", "") : null;
  }

  /** Returns the form's JSON Schema, an object of scalars and lists of choices. */
  public JsonObject schema() {
    return json.object("requestedSchema");
  }
}
