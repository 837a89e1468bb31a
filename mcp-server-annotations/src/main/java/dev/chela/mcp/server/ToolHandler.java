package dev.chela.mcp.server;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolResult;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The body of a tool that is not an annotated method. */
@FunctionalInterface
public interface ToolHandler {
  /**
   * Runs the tool. It may block, and is interrupted if the call is cancelled.
   *
   * @return a string, number or other scalar, sent as text; a record, map or collection, sent as
   *     structured content; a {@link Content} or a collection of them; a {@link ToolResult}; null
   *     for no content; or a {@link CompletionStage} of any of these, which is cancelled with the
   *     call
   * @throws ToolException to tell the model what went wrong
   * @throws RpcException to answer with a JSON-RPC error
   * @throws Exception for any other failure, which is logged; the caller learns only its type
   */
  @Nullable Object call(JsonObject arguments, RequestContext context) throws Exception;
}
