package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collection;
import java.util.Set;

/**
 * Who sent a request, as far as the transport has established.
 *
 * @param name the authenticated subject, or an empty string if there is none
 * @param scopes what it has been granted
 * @param hasEveryScope whether scopes do not apply to it
 * @param attributes what else is known, such as a token's claims
 */
public record Caller(
    String name, Set<String> scopes, boolean hasEveryScope, JsonObject attributes) {
  /** A caller over the network that has not been authenticated. It has no scope. */
  public static final Caller ANONYMOUS = named("");

  /** The user who started the process, as on stdio. Scopes do not apply. */
  public static final Caller LOCAL = new Caller("", Set.of(), true, JsonObject.EMPTY);

  /** Copies the scopes. */
  public Caller {
    requireNonNull(name);
    scopes = Set.copyOf(scopes);
  }

  /** Returns a caller with a name and these scopes alone. */
  public static Caller named(String name, String... scopes) {
    return new Caller(name, Set.copyOf(Arrays.asList(scopes)), false, JsonObject.EMPTY);
  }

  /** Returns whether the caller may do what needs all of these scopes. */
  public boolean hasScopes(Collection<String> needed) {
    return hasEveryScope || needed.isEmpty() || scopes.containsAll(needed);
  }

  /** Returns the name alone, since attributes can be private. */
  @Override
  public String toString() {
    return name.isEmpty() ? "anonymous" : name;
  }
}
