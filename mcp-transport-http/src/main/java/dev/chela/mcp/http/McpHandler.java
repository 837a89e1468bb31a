package dev.chela.mcp.http;

import static java.util.Objects.requireNonNull;

import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * An endpoint as a handler for your own Jetty. It serves every request that reaches it, so mount it
 * under a path. Jetty's authenticated user becomes the caller, and stopping it closes the endpoint.
 */
public final class McpHandler extends Handler.Abstract.NonBlocking {
  private final McpEndpoint endpoint;

  /** Makes a handler for an endpoint. */
  public McpHandler(McpEndpoint endpoint) {
    this.endpoint = requireNonNull(endpoint);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    endpoint.handle(new JettyCall(request, response, callback));
    return true;
  }

  @Override
  protected void doStop() throws Exception {
    endpoint.close();
    super.doStop();
  }
}
