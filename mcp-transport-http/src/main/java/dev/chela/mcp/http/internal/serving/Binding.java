package dev.chela.mcp.http.internal.serving;

import dev.chela.mcp.protocol.Message;

/** One way of carrying MCP over HTTP. */
public interface Binding {
  /** Serves a POST. */
  void post(HttpCall call, Message message);

  /** Serves a request with any other method. */
  void serveWithoutBody(HttpCall call);

  /** Lets go of this process's sessions. */
  void close();
}
