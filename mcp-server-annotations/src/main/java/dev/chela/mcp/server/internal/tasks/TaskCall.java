package dev.chela.mcp.server.internal.tasks;

import dev.chela.mcp.protocol.Message;
import java.util.concurrent.CompletableFuture;

/** The call that runs a task's body. It has been admitted, so it must be run even if cancelled. */
public interface TaskCall extends Runnable {
  void cancel();

  /** Passes on the client's response to one of the body's questions. */
  void answer(Message response);

  /** Returns what completes when the body has returned. */
  CompletableFuture<Void> stopped();
}
