package dev.chela.testing.rig;

import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpHandler;
import dev.chela.mcp.http.McpServlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Jettys and a Tomcat that all tests share, as a user's own, with each endpoint under a path. */
public final class Hosts {
  private static final Map<String, McpEndpoint> MOUNTED = new ConcurrentHashMap<>();
  private static URI jetty;
  private static URI tomcat;
  private static URI jettyServlet;

  private Hosts() {}

  public static synchronized URI jetty(McpEndpoint endpoint) {
    jetty = jetty != null ? jetty : start(Hosts::startJetty);
    return jetty.resolve(mount(endpoint));
  }

  public static synchronized URI tomcat(McpEndpoint endpoint) {
    tomcat = tomcat != null ? tomcat : start(Hosts::startTomcat);
    return tomcat.resolve(mount(endpoint));
  }

  public static synchronized URI jettyServlet(McpEndpoint endpoint) {
    jettyServlet = jettyServlet != null ? jettyServlet : start(Hosts::startJettyServlet);
    return jettyServlet.resolve(mount(endpoint));
  }

  private static String mount(McpEndpoint endpoint) {
    String path = "/team/" + MOUNTED.size() + "/mcp";
    MOUNTED.put(path, endpoint);
    return path;
  }

  private static URI start(Callable<Integer> host) {
    try {
      return URI.create("http://127.0.0.1:" + host.call());
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static int startJetty() throws Exception {
    return startJetty(
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback callback) {
            return new McpHandler(MOUNTED.get(request.getHttpURI().getPath()))
                .handle(request, response, callback);
          }
        });
  }

  private static int startJettyServlet() throws Exception {
    ServletContextHandler context = new ServletContextHandler("/team");
    context.addServlet(new Mounted(), "/*").setAsyncSupported(true);
    return startJetty(context);
  }

  private static int startJetty(Handler handler) throws Exception {
    QueuedThreadPool threads = new QueuedThreadPool();
    threads.setDaemon(true);
    Server server = new Server(threads);
    var connector = new org.eclipse.jetty.server.ServerConnector(server);
    connector.setHost("127.0.0.1");
    connector.setAcceptQueueSize(1000);
    server.addConnector(connector);
    server.setHandler(handler);
    server.start();
    return connector.getLocalPort();
  }

  private static int startTomcat() throws Exception {
    Tomcat server = new Tomcat();
    server.setBaseDir("target/tomcat-" + ProcessHandle.current().pid());
    server.setPort(0);
    server.getConnector().setProperty("address", "127.0.0.1");
    server.getConnector().setProperty("acceptCount", "1000");
    // By default Tomcat says "100 Continue" before any servlet has seen the request.
    server.getConnector().setProperty("continueResponseTiming", "onRead");
    Context context = server.addContext("/team", null);
    Tomcat.addServlet(context, "mcp", new Mounted()).setAsyncSupported(true);
    context.addServletMapping("/*", "mcp");
    server.start();
    return server.getConnector().getLocalPort();
  }

  private static final class Mounted extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws ServletException, IOException {
      new McpServlet(MOUNTED.get(request.getRequestURI()))
          .service((jakarta.servlet.ServletRequest) request, response);
    }
  }
}
