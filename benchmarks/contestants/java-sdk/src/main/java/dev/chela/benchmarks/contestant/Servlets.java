package dev.chela.benchmarks.contestant;

import jakarta.servlet.Servlet;
import java.net.InetSocketAddress;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/** A class of its own, so that a server on stdio loads nothing of Jetty. */
final class Servlets {
  private Servlets() {}

  static void serve(Object servlet, String port) throws Exception {
    ServletHolder holder = new ServletHolder((Servlet) servlet);
    holder.setAsyncSupported(true);
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(holder, "/mcp");
    @SuppressWarnings("AddressSelection") // The driver knows this one address.
    Server jetty = new Server(new InetSocketAddress("127.0.0.1", Integer.parseInt(port)));
    jetty.setHandler(context);
    jetty.start();
  }
}
