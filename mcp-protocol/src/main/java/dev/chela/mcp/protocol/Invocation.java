package dev.chela.mcp.protocol;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.Nullable;

/**
 * A request as an {@link Interceptor} sees it.
 *
 * @param method such as {@code tools/call}
 * @param params the request's parameters, {@code _meta} included
 * @param revision the revision in use
 * @param id the JSON-RPC id, for information only, or null if an interceptor made the request. A
 *     client that sends the request again, as with answers to questions, takes a new id each time.
 */
@CheckReturnValue
public record Invocation(String method, JsonObject params, Revision revision, @Nullable Object id) {
  /** Makes a request of an interceptor's own. */
  public Invocation(String method, JsonObject params, Revision revision) {
    this(method, params, revision, null);
  }

  /** Returns the tool, prompt or resource that the request names, or null. */
  public @Nullable String target() {
    return params.string(params.containsKey("name") ? "name" : "uri");
  }

  /** Returns the same request with other parameters. */
  public Invocation withParams(JsonObject params) {
    return new Invocation(method, params, revision, id);
  }
}
