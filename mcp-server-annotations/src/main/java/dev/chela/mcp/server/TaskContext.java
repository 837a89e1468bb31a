package dev.chela.mcp.server;

import java.util.concurrent.CancellationException;

/** The request that a task is serving. Unlike an ordinary call, a task can stop and ask. */
public interface TaskContext extends RequestContext {
  /**
   * Asks the client, and waits for an answer that fits. Several threads may ask at once.
   *
   * @throws ToolException if the client cannot be asked, or does not answer in time
   * @throws CancellationException if the task is cancelled meanwhile
   */
  <T> Answer<T> ask(Question<T> question);
}
