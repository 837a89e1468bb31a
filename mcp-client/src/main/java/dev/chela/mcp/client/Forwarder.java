package dev.chela.mcp.client;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;

/** Takes, as they came, the messages of a server that are meant for another client. */
public interface Forwarder {
  /**
   * Returns the answer to a request of the server's, or to a task's question. It may block, and is
   * interrupted if the question is withdrawn.
   *
   * @throws RpcException to refuse
   */
  JsonObject ask(String method, JsonObject params);

  /**
   * Takes a notification other than progress or a cancellation. The server's next message is not
   * read until this returns.
   */
  void tell(String method, JsonObject params);
}
