package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNull;

/**
 * Who sent a request, as far as the transport has established.
 *
 * @param name the authenticated subject, or an empty string if there is none
 * @param attributes what else is known, such as a token's claims
 */
public record Caller(String name, JsonObject attributes) {
  /** A caller that has not been authenticated, as on stdio. */
  public static final Caller ANONYMOUS = new Caller("", JsonObject.EMPTY);

  /** Returns a caller of whom only the name is known. */
  public static Caller named(String name) {
    return new Caller(requireNonNull(name), JsonObject.EMPTY);
  }

  /** Returns the name alone, since attributes can be private. */
  @Override
  public String toString() {
    return name.isEmpty() ? "anonymous" : name;
  }
}
