package dev.chela.mcp.protocol;

import java.util.Collection;
import java.util.List;

/** The caller may not make this request. HTTP answers it with 401 or 403, and a challenge. */
public final class AccessException extends RpcException {
  /** The JSON-RPC code, for where there is no status to carry the refusal. It is Chela's own. */
  public static final int CODE = -31001;

  private final List<String> neededScopes;

  private AccessException(String message, List<String> neededScopes) {
    super(CODE, message);
    this.neededScopes = neededScopes;
  }

  /** The credentials are missing or not valid. The message must not quote them. */
  public static AccessException unauthenticated(String message) {
    return new AccessException(message, List.of());
  }

  /** The caller is known, but the request needs all of these scopes. */
  public static AccessException insufficientScope(Collection<String> needed) {
    return new AccessException(
        "This needs the scope: " + String.join(" ", needed), List.copyOf(needed));
  }

  /** Returns the scopes that the request needs; none if the caller is not known. */
  public List<String> neededScopes() {
    return neededScopes;
  }
}
