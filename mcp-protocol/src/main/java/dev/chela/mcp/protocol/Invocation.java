package dev.chela.mcp.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A request as an {@link Interceptor} sees it.
 *
 * @param method such as {@code tools/call}
 * @param params the request's parameters, {@code _meta} included
 * @param revision the revision in use
 */
public record Invocation(String method, JsonObject params, Revision revision) {
  /** Returns the tool, prompt or resource that the request names, or null. */
  public @Nullable String target() {
    return params.string(params.containsKey("name") ? "name" : "uri");
  }

  /** Returns the same request with other parameters. */
  public Invocation withParams(JsonObject params) {
    return new Invocation(method, params, revision);
  }
}
