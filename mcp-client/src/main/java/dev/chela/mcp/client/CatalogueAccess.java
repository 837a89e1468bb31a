package dev.chela.mcp.client;

import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.internal.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What the catalogue's package borrows from this one. It is internal, and may change. */
public final class CatalogueAccess {
  private CatalogueAccess() {}

  /** Returns what runs listeners one at a time, and once for all the reasons that are waiting. */
  public static Executor listenerQueue() {
    return new Callbacks()::runOnce;
  }

  /**
   * Waits, as long as the options allow, for work that others share and that goes on regardless.
   */
  public static <T> T await(CompletableFuture<T> shared, CallOptions options, Object server) {
    CompletableFuture<T> mine = shared.isDone() ? shared : shared.copy();
    Cancellation cancellation = options.cancellation;
    try (Registration ignored =
        cancellation == null ? null : cancellation.onCancel(() -> mine.cancel(false))) {
      return options.timeout == null
          ? mine.get()
          : mine.get(Threads.nanos(options.timeout), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new McpException("Cannot connect to " + server + ": " + e.getCause(), e.getCause());
    } catch (TimeoutException e) {
      throw new McpTimeoutException(
          server + " was not ready within " + Threads.describe(options.timeoutOrDefault()));
    } catch (InterruptedException e) {
      throw Threads.interrupted("Connecting");
    }
  }
}
