package dev.chela.mcp.protocol.transport;

import dev.chela.mcp.protocol.Caller;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What a transport knows of who sent a request. A session tells of the one that listens. */
public interface Sender {
  /** Returns who sent it. */
  default Caller caller() {
    return Caller.ANONYMOUS;
  }

  /** Returns the request's HTTP headers, by a name in any case; or null on another transport. */
  default @Nullable Map<String, String> headers() {
    return null;
  }

  /**
   * Returns what runs work on the calling thread with the request's thread-local values, or null.
   */
  default @Nullable Executor threadContext() {
    return null;
  }
}
