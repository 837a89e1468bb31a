package dev.chela.mcp.http;

import dev.chela.mcp.protocol.Message;

/** One way of carrying MCP over HTTP. */
interface Binding {
  /** Serves a POST. */
  void post(HttpCall call, Message message);

  /** Serves a request with any other method. */
  void bodiless(HttpCall call);

  /** Lets go of this process's sessions. */
  void close();
}
