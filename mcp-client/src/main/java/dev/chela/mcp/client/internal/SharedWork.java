package dev.chela.mcp.client.internal;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Waits for work that several callers share. One that gives up does not cancel it. */
public final class SharedWork {
  private SharedWork() {}

  /** Waits for a connection to a server, with no limit if the timeout is null. */
  public static <T> T await(
      CompletableFuture<T> shared,
      @Nullable Duration timeout,
      @Nullable Cancellation cancellation,
      Object server) {
    CompletableFuture<T> mine = shared.isDone() ? shared : shared.copy();

    try (Registration ignored =
        cancellation == null ? null : cancellation.onCancel(() -> mine.cancel(false))) {
      return timeout == null ? mine.get() : mine.get(Threads.nanos(timeout), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new McpException("Cannot connect to " + server + ": " + e.getCause(), e.getCause());
    } catch (TimeoutException e) {
      throw new McpTimeoutException(
          server + " was not ready within " + Threads.describe(requireNonNull(timeout)));
    } catch (InterruptedException e) {
      throw Threads.interrupted("Connecting");
    }
  }
}
