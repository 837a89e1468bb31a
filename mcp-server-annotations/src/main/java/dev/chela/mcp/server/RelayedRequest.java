package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * A request as a {@link Relay} sees it, and the way back to its client. If the client has a
 * session, that way stays open after the request has been answered. Safe for any thread.
 */
public final class RelayedRequest {
  private final Call call;

  RelayedRequest(Call call) {
    this.call = call;
  }

  /** Returns the method, such as {@code tools/call}. */
  public String method() {
    return call.method();
  }

  /** Returns the client's revision. */
  public Revision revision() {
    return call.revision();
  }

  /** Returns the parameters, and all else that a handler knows of its request. */
  public RequestContext context() {
    return call.context();
  }

  /** Returns a key that is the same for all requests of one session. */
  public Object session() {
    return call.connection;
  }

  /** Passes the session's notifications to {@code listener}, and runs {@code onEnd} at its end. */
  public void watchSession(Consumer<Message.Notification> listener, Runnable onEnd) {
    call.connection.listener = listener;
    var unused = call.connection.closed.onCancel(onEnd);
  }

  /** Returns whether the client has asked for log messages of this level. */
  public boolean hears(LogLevel level) {
    return call.context().hears(level);
  }

  /** Sends the client a notification. */
  public void tell(String method, JsonObject params) {
    call.sendOrPost(
        new Message.Notification(method, Dialect.notification(method, params, revision())));
  }

  /**
   * Checks that the client's capabilities and revision allow a question.
   *
   * @throws RpcException naming what it lacks
   */
  public void requireAskable(String method, JsonObject params) {
    try {
      Rounds.requireCapabilities(
          call, JsonObject.of("question", JsonObject.of("method", method, "params", params)));
    } catch (ToolException e) {
      throw new RpcException(RpcException.METHOD_NOT_FOUND, String.valueOf(e.getMessage()));
    }
  }

  /**
   * Sends a request to a client that has a session, and waits for its result.
   *
   * @throws RpcException if the client answers with an error, or cannot be asked this
   */
  public JsonObject ask(String method, JsonObject params) {
    requireAskable(method, params);
    Duration patience = call.connection.engine.settings.answerTimeout;
    return call.connection
        .questions()
        .send(
            UUID.randomUUID().toString(),
            method,
            Dialect.request(method, params, revision()),
            call::sendOrPost)
        .await(patience, patience, null, null);
  }

  /**
   * Keeps the reply to {@code subscriptions/listen} back until the connection ends. The request's
   * cancellation is given however the stream ends.
   *
   * @return what the result and each of the stream's notifications must include
   */
  public JsonObject holdOpen() {
    call.holdOpen();
    return Changes.tag(call);
  }
}
