package dev.chela.mcp.client;

import dev.chela.mcp.protocol.Revision;

/** Every way in which the client's behaviour depends on the revision that the handshake chose. */
record RevisionRules(Revision revision) {
  /**
   * In a session the server remembers the client, and may send it requests. Without one, each
   * request says who sends it, and changes come on a stream that the client asks for.
   */
  boolean hasSession() {
    return !revision.isStateless();
  }

  /** Whether a reply that breaks off is lost, because its stream cannot be resumed. */
  boolean losesBrokenReplies() {
    return revision.isStateless();
  }

  /** Whether a tool may require that some arguments are repeated in HTTP headers. */
  boolean mirrorsArguments() {
    return revision.isStateless();
  }

  /** Whether the server may make any call a task, without being asked to. */
  boolean serverStartsTasks() {
    return revision.isStateless();
  }

  /** Whether a call becomes a task only if the client asks for that. */
  boolean clientStartsTasks() {
    return revision == Revision.V2025_11_25;
  }

  /** Whether an error may ask the user to visit pages before the request is sent again. */
  boolean asksForVisitsByError() {
    return revision == Revision.V2025_11_25;
  }

  boolean hasOutputSchemas() {
    return !revision.isBefore(Revision.V2025_06_18);
  }
}
