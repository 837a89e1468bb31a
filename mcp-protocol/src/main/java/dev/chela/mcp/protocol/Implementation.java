package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNull;

/**
 * What a server or client says about itself. Nothing verifies it.
 *
 * @param json the wire form
 */
public record Implementation(JsonObject json) implements JsonView {
  /** Makes a description from the two parts that every revision requires. */
  public static Implementation of(String name, String version) {
    return new Implementation(
        JsonObject.of("name", requireNonNull(name), "version", requireNonNull(version)));
  }

  /** Returns the program's name, or an empty string. */
  public String name() {
    return json.string("name", "");
  }

  /** Returns the program's version, or an empty string. */
  public String version() {
    return json.string("version", "");
  }
}
