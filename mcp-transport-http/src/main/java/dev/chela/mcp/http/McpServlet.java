package dev.chela.mcp.http;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.http.internal.serving.ServletCall;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/**
 * An endpoint as a servlet, for any Jakarta container. It, and every filter before it, must support
 * asynchronous requests. The container's principal becomes the caller, and destroying the servlet
 * closes the endpoint. A container that first waits for open requests would wait for subscriptions
 * too, so {@linkplain McpEndpoint#close close} the endpoint yourself as the shutdown begins.
 */
public final class McpServlet extends HttpServlet {
  private final transient McpEndpoint endpoint;

  /** Makes a servlet for an endpoint. */
  public McpServlet(McpEndpoint endpoint) {
    this.endpoint = requireNonNull(endpoint);
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws ServletException {
    if (!request.isAsyncSupported()) {
      throw new ServletException(
          "McpServlet and the filters before it must be registered with async-supported set to true");
    }
    ServletCall call = new ServletCall(request, response);
    endpoint.serving.handle(call);
    call.leaveServlet();
  }

  @Override
  public void destroy() {
    endpoint.close();
  }
}
