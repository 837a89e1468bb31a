package dev.chela.mcp.protocol;

import java.util.List;

/**
 * Suggested values for an argument of a prompt, or a variable of a resource template.
 *
 * @param json the wire form
 */
public record Completion(JsonObject json) implements JsonView {
  private static final int MAX_VALUES = 100;

  /** Makes a completion from all the matches, best first. The protocol carries the first 100. */
  public static Completion of(List<String> matches) {
    List<String> sent = matches.subList(0, Math.min(matches.size(), MAX_VALUES));
    return new Completion(
        JsonObject.of(
            "values", sent, "total", matches.size(), "hasMore", matches.size() > MAX_VALUES));
  }

  /** Returns the suggestions, best first. */
  public List<String> values() {
    return json.strings("values");
  }

  /** Returns whether the server left some out. */
  public boolean hasMore() {
    return json.isTrue("hasMore");
  }
}
