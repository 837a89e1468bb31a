package dev.chela.mcp.server;

import org.jspecify.annotations.Nullable;

/**
 * What a tool's {@link Handler} returns to go on as a task. {@link Tool#task} does this for
 * annotated methods.
 *
 * @param support what happens for a client without the tasks extension
 * @param body the rest of the tool, which runs once
 */
public record TaskWork(TaskSupport support, Body body) {
  /** The part of a tool that runs in the task. */
  @FunctionalInterface
  public interface Body {
    /** Returns and throws what a {@link Tool} method may. */
    @Nullable Object run(TaskContext context) throws Exception;
  }
}
