package dev.chela.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The loopback address that the browser is sent back to. */
final class Callback implements AutoCloseable {
  final URI uri;
  private final @Nullable HttpServer server;

  private Callback(URI uri, @Nullable HttpServer server) {
    this.uri = uri;
    this.server = server;
    if (server != null) {
      server.setExecutor(Threads::execute);
      // Its thread is a daemon only if the thread that starts it is one.
      CompletableFuture.runAsync(server::start, Threads::execute).join();
    }
  }

  /**
   * Listens at the fixed URI if there is one, else at the last one or at any port. If a fixed one
   * is busy or is not on this machine, nothing listens, and the user has to paste.
   */
  static Callback listen(@Nullable URI fixed, @Nullable String last) {
    if (fixed != null) {
      return new Callback(fixed, bind(fixed));
    }
    HttpServer again = last == null ? null : bind(URI.create(last));
    if (last != null && again != null) {
      return new Callback(URI.create(last), again);
    }
    HttpServer any = bind(URI.create("http://127.0.0.1:0"));
    return new Callback(
        URI.create(
            "http://127.0.0.1:" + (any == null ? 80 : any.getAddress().getPort()) + "/callback"),
        any);
  }

  boolean isListening() {
    return server != null;
  }

  /**
   * Answers the browser.
   *
   * @param page takes the query, and returns the text to show
   * @param afterwards runs once that has been sent
   */
  void serve(UnaryOperator<String> page, Runnable afterwards) {
    if (server != null) {
      server.createContext(
          "/",
          exchange -> {
            try (exchange) {
              respond(
                  exchange,
                  page.apply(requireNonNullElse(exchange.getRequestURI().getRawQuery(), "")));
            } finally {
              afterwards.run();
            }
          });
    }
  }

  @Override
  public void close() {
    if (server != null) {
      server.stop(0);
    }
  }

  /** Plain text, because it may quote the authorization server. */
  private static void respond(HttpExchange exchange, String text) throws IOException {
    byte[] body = (text + "\n").getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
    exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
    exchange.getResponseHeaders().set("Cache-Control", "no-store");
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
  }

  private static @Nullable HttpServer bind(URI uri) {
    if (!UrlGuard.isLoopback(uri) || !uri.getScheme().equals("http")) {
      return null;
    }
    try {
      return HttpServer.create(
          new InetSocketAddress(uri.getHost(), uri.getPort() < 0 ? 80 : uri.getPort()), 0);
    } catch (IOException busy) {
      return null;
    }
  }
}
