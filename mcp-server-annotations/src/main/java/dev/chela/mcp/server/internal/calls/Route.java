package dev.chela.mcp.server.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.threads.LatencyTracker;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** What answers one kind of request. */
public abstract class Route {
  public final LatencyTracker latency = new LatencyTracker();

  /** Runs the handler, and returns its value or a {@link CompletionStage} of that. */
  public abstract @Nullable Object start(Call call) throws Exception;

  /** Makes the handler's value into a result, in the newest revision. */
  public JsonObject result(@Nullable Object value, Call call) {
    return (JsonObject) requireNonNull(value);
  }

  /**
   * Makes the handler's failure into a result.
   *
   * @throws RpcException if the failure is to be a JSON-RPC error
   */
  public JsonObject failure(Throwable failure, Call call) {
    throw Failures.toError(failure, call.method());
  }

  /** Makes the changes for an older revision that only this route knows to be needed. */
  public JsonObject adapt(JsonObject result, Revision revision) {
    return result;
  }
}
