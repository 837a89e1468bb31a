package dev.chela.mcp.server.internal.calls;

import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.requests.PeerError;
import dev.chela.mcp.server.ToolException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.HexFormat;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;

/** Decides what a caller learns of a failure. */
public final class Failures {
  private Failures() {}

  /** Returns the exception that a future or a reflective call has wrapped. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure;
    while ((cause instanceof CompletionException
            || cause instanceof ExecutionException
            || cause instanceof InvocationTargetException
            || cause instanceof UndeclaredThrowableException)
        && cause.getCause() != null) {
      cause = cause.getCause();
    }
    return cause;
  }

  /** Returns whether a failure is an error for this request, and not one that a peer sent us. */
  public static boolean isAnswer(Throwable failure) {
    return failure instanceof RpcException && !(failure instanceof PeerError);
  }

  public static RpcException toError(Throwable failure, String what) {
    return isAnswer(failure)
        ? (RpcException) failure
        : new RpcException(RpcException.INTERNAL_ERROR, explain(failure, what));
  }

  public static RpcException overloaded(int limit, String what) {
    return new RpcException(
        RpcException.OVERLOADED, "The server is at its limit of " + limit + " " + what);
  }

  /** Logs a failure in full. Its message may hold a secret, so the caller gets a reference. */
  public static String explain(Throwable failure, String what) {
    if (failure instanceof ToolException) {
      return String.valueOf(failure.getMessage());
    }
    String reference = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    Log.error(
        "%s failed (reference %s). Only a ToolException's message reaches the caller"
            .formatted(what, reference),
        failure);
    Class<?> type = failure instanceof PeerError ? RpcException.class : failure.getClass();
    return "%s failed with %s. The server's log has the details under reference %s."
        .formatted(what, type.getName(), reference);
  }
}
