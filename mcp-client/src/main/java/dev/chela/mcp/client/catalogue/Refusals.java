package dev.chela.mcp.client.catalogue;

import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.transport.SessionEndedException;
import org.jspecify.annotations.Nullable;

/** Tells a request that the server turned down from a server that has failed. */
final class Refusals {
  private Refusals() {}

  /** Returns whether the fault may lie with this request or its caller's credentials. */
  static boolean isRefusal(@Nullable Throwable failure) {
    return failure != null && (isDirect(failure) || isRefusal(failure.getCause()));
  }

  /**
   * Returns whether a call was turned down before its tool could run. A refusal that came later, to
   * resume the reply or to report on a task, has a suppressed exception that says so.
   */
  static boolean didNotRun(McpException failure) {
    return isDirect(failure) && failure.getSuppressed().length == 0;
  }

  /** Marks the failure of a request about a task, whose tool is already running. */
  static JsonObject markTasks(Invocation call, Interceptor.Chain next) {
    try {
      return next.proceed(call);
    } catch (McpException e) {
      if (call.method().startsWith("tasks/")) {
        e.addSuppressed(new McpException("The call had become a task"));
      }
      throw e;
    }
  }

  private static boolean isDirect(Throwable failure) {
    return (failure instanceof HttpStatusException http && http.status() / 100 == 4)
        || failure instanceof SessionEndedException
        // By name, since this module does not depend on mcp-oauth.
        || failure.getClass().getSimpleName().equals("SignInRequiredException");
  }
}
