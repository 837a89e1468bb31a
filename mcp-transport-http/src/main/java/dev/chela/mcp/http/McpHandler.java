package dev.chela.mcp.http;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.http.internal.serving.JettyCall;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.Graceful;

/**
 * An endpoint as a handler for your own Jetty. It serves every request that reaches it, so mount it
 * under a path. Jetty's authenticated user becomes the caller, and stopping it closes the endpoint.
 * Running calls get to finish only if the Jetty server has a stop timeout.
 */
public final class McpHandler extends Handler.Abstract.NonBlocking implements Graceful {
  private final McpEndpoint endpoint;
  private volatile boolean shutdown;

  /** Makes a handler for an endpoint. */
  public McpHandler(McpEndpoint endpoint) {
    this.endpoint = requireNonNull(endpoint);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    endpoint.serving.handle(new JettyCall(request, response, callback));
    return true;
  }

  /** Closes the endpoint while Jetty's connections are still open. */
  @Override
  public CompletableFuture<Void> shutdown() {
    shutdown = true;
    return CompletableFuture.runAsync(endpoint::close, Threads::execute);
  }

  @Override
  public boolean isShutdown() {
    return shutdown;
  }

  @Override
  protected void doStop() throws Exception {
    endpoint.close();
    super.doStop();
  }
}
