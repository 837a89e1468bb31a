package dev.chela.mcp.server.internal.calls;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.protocol.transport.Session;
import dev.chela.mcp.server.TaskContext;

/** A request in flight, as the rooms see it. Only {@code serving} can end or cancel one. */
public interface Call extends TaskContext {
  Object id();

  String method();

  /** Returns the parameters before any interceptor changed them. */
  JsonObject sentParams();

  Revision revision();

  /** Returns false if the request stands alone, and so carries all that is known of its client. */
  boolean hasSession();

  Session session();

  Exchange exchange();

  /** Sends a notification that belongs to this request, unless the request has ended. */
  void notify(String method, JsonObject params);

  /** Sends the client a request that belongs to this one, and waits for its result. */
  JsonObject request(String method, JsonObject params);

  /**
   * Keeps the reply back until the connection ends, without holding a thread. The call's {@link
   * #cancellation} is given however it ends.
   */
  void holdOpen();

  /** Throws an {@link RpcException} unless the client has declared the tasks extension. */
  void requireTasks();
}
