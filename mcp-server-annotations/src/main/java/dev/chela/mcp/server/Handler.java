package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The body of a tool, resource or prompt that is not an annotated method. It may return and throw
 * whatever such a method may: see {@link Tool}, {@link Resource} and {@link Prompt}.
 */
@FunctionalInterface
public interface Handler {
  /**
   * Serves one request. It may block, and is interrupted if the request is cancelled.
   *
   * @param arguments a tool's or prompt's arguments, or the decoded variables of a URI template
   * @return the result; or {@link InputRequired}, to be called again with the client's answers; or
   *     a {@link CompletionStage} of either, which is cancelled with the request
   * @throws ToolException to tell the caller what went wrong
   * @throws RpcException to answer with a JSON-RPC error
   * @throws Exception for any other failure, which is logged; the caller learns only its type
   */
  @Nullable Object call(JsonObject arguments, RequestContext context) throws Exception;

  /** Returns the OAuth scopes that a caller needs, all of them. See {@link Tool#scopes}. */
  default List<String> scopes() {
    return List.of();
  }

  /**
   * Returns a handler that, like {@link Tool#scopes}, is only for callers with all these scopes.
   */
  static Handler requiring(List<String> scopes, Handler handler) {
    List<String> all =
        Stream.concat(handler.scopes().stream(), scopes.stream()).distinct().toList();
    return new ConfiguredHandler(handler, all, handler.allowsPaths());
  }

  /** Returns whether a template's values may leave a folder. See {@link Resource#allowPaths}. */
  default boolean allowsPaths() {
    return false;
  }

  /** Returns a handler that, as with {@link Resource#allowPaths}, takes any path as a value. */
  static Handler allowingPaths(Handler handler) {
    return new ConfiguredHandler(handler, handler.scopes(), true);
  }

  /**
   * Suggests values for an argument of a prompt or a variable of a template, best first.
   *
   * @param typed what the user has typed so far
   * @param others the arguments that the user has already chosen
   */
  default List<String> complete(
      String argument, String typed, JsonObject others, RequestContext context) throws Exception {
    return List.of();
  }
}
