package dev.chela.mcp.server.internal.serving;

import dev.chela.mcp.protocol.JsonObject;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** What came of running a request, or a step of it. */
sealed interface Outcome {
  record Result(JsonObject json) implements Outcome {}

  record Failure(Throwable cause) implements Outcome {}

  /** The handler has returned a future. */
  record Later(CompletableFuture<Outcome> next) implements Outcome {}

  /** Returns the result in the end, for a caller that waits for it. */
  default CompletableFuture<JsonObject> toFuture() {
    if (this instanceof Later later) {
      return later.next().thenCompose(Outcome::toFuture);
    }
    return this instanceof Result result
        ? CompletableFuture.completedFuture(result.json())
        : CompletableFuture.failedFuture(new CompletionException(((Failure) this).cause()));
  }
}
