package dev.chela.mcp.server;

/** Whether a tool runs as a task: the client gets an id at once, and asks for the result later. */
public enum TaskSupport {
  /** It is an ordinary call. */
  NONE,
  /** It is a task for clients with the tasks extension, and an ordinary call for others. */
  OPTIONAL,
  /** It is a task, and clients without the extension get error -32021. */
  REQUIRED
}
