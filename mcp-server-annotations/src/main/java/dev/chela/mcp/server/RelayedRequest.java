package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import java.util.function.Consumer;

/**
 * A request as a {@link Relay} sees it, and the way back to its client. If the client has a
 * session, that way stays open after the request has been answered. Safe for any thread.
 */
public interface RelayedRequest {
  /** Returns the method, such as {@code tools/call}. */
  String method();

  /** Returns the client's revision. */
  Revision revision();

  /** Returns the parameters, and all else that a handler knows of its request. */
  RequestContext context();

  /** Returns a key that is the same for all requests of one session. */
  Object session();

  /** Passes the session's notifications to {@code listener}, and runs {@code onEnd} at its end. */
  void watchSession(Consumer<Message.Notification> listener, Runnable onEnd);

  /** Returns whether the client has asked for log messages of this level. */
  boolean hears(LogLevel level);

  /** Sends the client a notification. */
  void tell(String method, JsonObject params);

  /**
   * Checks that the client's capabilities and revision allow a question.
   *
   * @throws RpcException naming what it lacks
   */
  void requireAskable(String method, JsonObject params);

  /**
   * Sends a request to a client that has a session, and waits for its result.
   *
   * @throws RpcException if the client answers with an error, or cannot be asked this
   */
  JsonObject ask(String method, JsonObject params);

  /**
   * Keeps the reply to {@code subscriptions/listen} back until the connection ends. The request's
   * cancellation is given however the stream ends.
   *
   * @return what the result and each of the stream's notifications must include
   */
  JsonObject holdOpen();
}
