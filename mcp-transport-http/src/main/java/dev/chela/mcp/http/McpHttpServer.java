package dev.chela.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.http.internal.serving.Gate;
import dev.chela.mcp.http.internal.serving.HttpCall;
import dev.chela.mcp.http.internal.serving.JettyCall;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Dispatcher;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Service;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/**
 * Serves endpoints on a port. {@code GET /health} answers 200, and 503 once the server is stopping.
 *
 * <pre>{@code
 * McpHttpServer http = McpHttpServer.builder().port(8080).serve("/mcp", server).start();
 * }</pre>
 */
public final class McpHttpServer implements AutoCloseable {
  private static final String HEALTH = "/health";

  private final Map<String, McpEndpoint> endpoints;
  private final Server jetty;
  private final ServerConnector connector;
  private final String origin;
  private volatile boolean stopping;

  private McpHttpServer(Builder builder) {
    endpoints = Map.copyOf(builder.endpoints);
    jetty = new Server(new Pool());
    connector = connector(builder);
    jetty.addConnector(connector);
    jetty.setHandler(new Paths());
    try {
      jetty.start();
    } catch (Exception e) {
      stopJetty();
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw new TransportException(
          "Cannot listen on %s:%s: %s"
              .formatted(builder.host, builder.port, requireNonNullElse(cause.getMessage(), cause)),
          e);
    }
    boolean isBareIpv6 = builder.host.contains(":") && !builder.host.startsWith("[");
    String host = isBareIpv6 ? "[" + builder.host + "]" : builder.host;
    origin = (builder.tls == null ? "http://" : "https://") + host + ":" + connector.getLocalPort();
  }

  /** Starts describing a server. */
  public static Builder builder() {
    Http.warmUp();
    return new Builder();
  }

  /** Returns the URL of a path, with the port that is really in use. */
  public URI uri(String path) {
    return URI.create(origin + path);
  }

  /** Closes every {@linkplain McpEndpoint#close endpoint} gracefully, and then stops listening. */
  @Override
  public synchronized void close() {
    if (!stopping) {
      stopping = true;

      Stream<CompletableFuture<Void>> closing =
          endpoints.values().stream()
              .map(endpoint -> CompletableFuture.runAsync(endpoint::close, Threads::execute));
      closing.toList().forEach(CompletableFuture::join);
      stopJetty();
    }
  }

  private ServerConnector connector(Builder builder) {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // Tokens and mirrored arguments outgrow the usual 8 KiB.
    http.setRequestHeaderSize(64 << 10);
    // The cache would cost each of many open streams about 100 KiB.
    http.setHeaderCacheSize(0);
    SslContextFactory.Server tls = null;
    if (builder.tls != null) {
      tls = new SslContextFactory.Server();
      tls.setSslContext(builder.tls);
      tls.setNeedClientAuth(builder.clientCertificates);
      // Hosts are checked as without TLS. Jetty would refuse any that the certificate lacks, as in
      // a health check by address.
      http.addCustomizer(new SecureRequestCustomizer(false));
    }
    ServerConnector made = new ServerConnector(jetty, tls, new HttpConnectionFactory(http));
    made.setHost(builder.host);
    made.setPort(builder.port);
    made.setAcceptQueueSize(4096);
    // Longer than proxies and clients keep an idle connection, so that they close it and not we.
    made.setIdleTimeout(120_000);
    return made;
  }

  private void stopJetty() {
    try {
      jetty.stop();
    } catch (Exception e) {
      Log.error("The HTTP server did not stop cleanly", e);
    }
  }

  /**
   * After each response Jetty hands the connection to a thread, only to look for the next request.
   * Our handler never blocks, so the thread that finished the response can look, for far less.
   */
  private static final class Pool extends QueuedThreadPool {
    Pool() {
      // Jetty's own queue would start all of JMX, which is slow, only to size its padding.
      super(200, 2, new LinkedBlockingQueue<>());
      setName("chela-http");
      // By default one idle thread ends each minute, so a burst would be felt for hours.
      setMaxEvictCount(getMaxThreads());
    }

    @Override
    public void execute(Runnable job) {
      if (job instanceof Connection && Dispatcher.isDispatching()) {
        job.run();
      } else {
        super.execute(job);
      }
    }
  }

  private final class Paths extends Handler.Abstract.NonBlocking {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
      HttpCall call = new JettyCall(request, response, callback);
      String path = withoutLastSlash(call.path);
      McpEndpoint endpoint =
          path.startsWith(Gate.METADATA_PATH) ? describedAt(path) : endpoints.get(path);
      if (endpoint != null) {
        endpoint.serving.handle(call);
      } else if (path.equals(HEALTH)) {
        byte[] status =
            JsonObject.of("status", stopping ? "stopping" : "ok").toString().getBytes(UTF_8);
        call.respond(stopping ? 503 : 200, Http.JSON, status);
      } else {
        // Any other path may have been chosen so as not to be guessed.
        String hint =
            endpoints.size() == 1 && Set.of("/mcp", "/sse").containsAll(endpoints.keySet())
                ? "; use " + endpoints.keySet().iterator().next()
                : "";
        call.refuse(404, "There is no MCP endpoint at " + Json.describe(call.path) + hint);
      }
      return true;
    }
  }

  /** A proxy may have changed the path, and some clients look only at the root. */
  private @Nullable McpEndpoint describedAt(String metadataPath) {
    McpEndpoint named = endpoints.get(metadataPath.substring(Gate.METADATA_PATH.length()));
    return named != null || endpoints.size() > 1 ? named : endpoints.values().iterator().next();
  }

  private static String withoutLastSlash(String path) {
    return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  /** Describes a server. Each setter checks its value at once. */
  public static final class Builder {
    private final Map<String, McpEndpoint> endpoints = new HashMap<>();
    private String host = "127.0.0.1";
    private int port;
    private @Nullable SSLContext tls;
    private boolean clientCertificates;
    private boolean unauthenticated;

    private Builder() {}

    /** Sets the address to listen on; the default is 127.0.0.1, which only this machine reaches. */
    public Builder host(String host) {
      this.host = requireNonNull(host);
      return this;
    }

    /** Sets the port; the default is 0, for any that is free. */
    public Builder port(int port) {
      if (port < 0 || port > 65_535) {
        throw new IllegalArgumentException("port must be from 0 to 65535, but was " + port);
      }
      this.port = port;
      return this;
    }

    /** Serves HTTPS with the key that {@code context} holds. */
    public Builder tls(SSLContext context) {
      tls = requireNonNull(context);
      return this;
    }

    /**
     * Admits only clients with a certificate that the TLS context trusts. Its subject is the
     * caller.
     */
    public Builder requireClientCertificates() {
      clientCertificates = true;
      return this;
    }

    /**
     * Lets a server with no authentication listen beyond loopback, as behind a gateway that has
     * some.
     */
    public Builder allowUnauthenticated() {
      unauthenticated = true;
      return this;
    }

    /** Serves a server at a path, with the default settings. */
    public Builder serve(String path, Service server) {
      return serve(path, McpEndpoint.of(server));
    }

    /** Serves an endpoint at a path, with or without a slash at its end. */
    public Builder serve(String path, McpEndpoint endpoint) {
      if (!path.matches("/[\\w./~%-]*")) {
        throw new IllegalArgumentException(
            "A path starts with / and has no spaces or query, but got " + Json.describe(path));
      } else if (endpoints.putIfAbsent(withoutLastSlash(path), requireNonNull(endpoint)) != null) {
        throw new IllegalArgumentException("The path " + path + " is served already");
      }
      return this;
    }

    /**
     * Starts listening. The server's threads keep the JVM alive until it is closed.
     *
     * @throws IllegalStateException if the address is beyond loopback and an endpoint is
     *     unprotected
     * @throws TransportException if the address cannot be listened on
     */
    public McpHttpServer start() {
      if (endpoints.isEmpty()) {
        throw new IllegalStateException("Nothing is served; call serve() first");
      } else if (clientCertificates && tls == null) {
        throw new IllegalStateException("Client certificates need tls()");
      }
      if (!unauthenticated
          && !clientCertificates
          && endpoints.values().stream().anyMatch(endpoint -> endpoint.serving.gate.isOpen())
          && !isLoopback()) {
        throw new IllegalStateException(
            "Anyone who can reach "
                + host
                + " could call this server. Protect it with authenticate(), or say that this is meant with allowUnauthenticated() or --allow-unauthenticated");
      }
      return new McpHttpServer(this);
    }

    private boolean isLoopback() {
      try {
        return !host.isEmpty()
            && Stream.of(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
      } catch (UnknownHostException e) {
        throw new TransportException("Cannot listen on " + host + ": the host name is unknown", e);
      }
    }
  }
}
