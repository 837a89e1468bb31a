package dev.chela.cli.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.chela.cli.ChelaException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.websocket.server.ServerWebSocketContainer;
import org.jspecify.annotations.Nullable;

/**
 * Serves the pages on loopback. They can start programs, so every path begins with a token that is
 * made for this run. A cookie would not do: browsers send it to every port of a host.
 */
public final class PageServer implements AutoCloseable {
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
  private static final int MAX_MESSAGE_BYTES = 32 << 20;

  private final Server jetty = new Server();
  private final ServerConnector connector = new ServerConnector(jetty, 1, 1);
  private final ServerWebSocketContainer sockets = ServerWebSocketContainer.ensure(jetty);
  private final PageBackend backend;
  private final String root;

  /**
   * Starts listening; port 0 takes a free one.
   *
   * @throws ChelaException if the port cannot be had
   */
  public PageServer(PageBackend backend, int port) {
    this.backend = backend;
    byte[] token = new byte[16];
    new SecureRandom().nextBytes(token);
    root = "/" + HexFormat.of().formatHex(token) + "/";
    connector.setHost("127.0.0.1");
    connector.setPort(port);
    sockets.setIdleTimeout(Duration.ZERO);
    sockets.setMaxTextMessageSize(MAX_MESSAGE_BYTES);
    jetty.addConnector(connector);
    jetty.setHandler(
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback done)
              throws IOException {
            serve(request, response, done);
            return true;
          }
        });
    try {
      connector.open();
    } catch (IOException | IllegalArgumentException e) {
      throw new ChelaException(
          "Cannot listen on port " + port + ": " + requireNonNullElse(e.getCause(), e).getMessage(),
          e);
    }
    LifeCycle.start(jetty);
  }

  /** Returns the page's address, which is a secret. */
  public URI url() {
    return URI.create("http://127.0.0.1:" + connector.getLocalPort() + root);
  }

  @Override
  public void close() {
    LifeCycle.stop(jetty);
    Tab.closeAll();
  }

  private void serve(Request request, Response response, Callback done) throws IOException {
    String path = Request.getPathInContext(request);
    String host = requireNonNullElse(request.getHeaders().get(HttpHeader.HOST), "");
    String origin = request.getHeaders().get(HttpHeader.ORIGIN);
    HttpFields.Mutable headers = response.getHeaders();
    headers.put(
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; media-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
    headers
        .put("Referrer-Policy", "no-referrer")
        .put("X-Content-Type-Options", "nosniff")
        .put("Cache-Control", "no-store");
    // Any port, since a tunnel may have another.
    if (!host.matches("(127\\.0\\.0\\.1|localhost):\\d+")
        || (origin != null && !origin.equals("http://" + host))) {
      refuse(response, 403, "This page is only for itself, at 127.0.0.1 or localhost.", done);
    } else if (!MessageDigest.isEqual(
        root.getBytes(UTF_8),
        path.substring(0, Math.min(path.length(), root.length())).getBytes(UTF_8))) {
      refuse(
          response,
          401,
          "Open the whole address that chela printed. It changes with each run.",
          done);
    } else if (!path.equals(root + "socket")
        || !sockets.upgrade(
            (upgrade, answer, callback) -> new Tab(backend), request, response, done)) {
      file(path.equals(root) ? "index.html" : path.substring(root.length()), response, done);
    }
  }

  private void file(String name, Response response, Callback done) throws IOException {
    try (InputStream in = name.matches("[a-z]+\\.(html|css|js|svg)") ? open(name) : null) {
      if (in == null) {
        refuse(response, 404, "There is no such file.", done);
        return;
      }
      response
          .getHeaders()
          .put(
              HttpHeader.CONTENT_TYPE,
              TYPES.get(name.substring(name.indexOf('.') + 1)) + "; charset=utf-8");
      response.write(true, ByteBuffer.wrap(in.readAllBytes()), done);
    }
  }

  private @Nullable InputStream open(String name) {
    InputStream added = backend.pageFile(name);
    return added != null ? added : PageServer.class.getResourceAsStream(name);
  }

  private static void refuse(Response response, int status, String why, Callback done) {
    response.setStatus(status);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain; charset=utf-8");
    response.write(true, UTF_8.encode(why), done);
  }
}
