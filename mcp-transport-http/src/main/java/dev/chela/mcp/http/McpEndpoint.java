package dev.chela.mcp.http;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.http.internal.serving.Endpoint;
import dev.chela.mcp.http.internal.serving.Origins;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Service;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * One server at one URL. It serves Streamable HTTP to stateless clients and to clients with
 * sessions at once. Mount it with {@link McpHttpServer}, {@link McpHandler} or {@link McpServlet}.
 */
public final class McpEndpoint implements AutoCloseable {
  final Endpoint serving;

  private McpEndpoint(Builder builder) {
    serving = new Endpoint(builder.service, builder.settings);
  }

  /** Returns an endpoint with the default settings. */
  public static McpEndpoint of(Service server) {
    return builder(server).build();
  }

  /** Starts describing an endpoint for a server, which is usually an {@code McpServer}. */
  public static Builder builder(Service server) {
    return new Builder(server);
  }

  /**
   * Stops gracefully: new requests get 503, subscriptions end, and running calls get the server's
   * grace period to finish before they are cancelled. Returns when that is over.
   */
  @Override
  public void close() {
    serving.close();
  }

  /** Describes an endpoint. Each setter checks its value at once. */
  public static final class Builder {
    private final Service service;
    private final Endpoint.Settings settings = new Endpoint.Settings();

    private Builder(Service service) {
      this.service = requireNonNull(service);
    }

    /**
     * Accepts requests to a host name, on any port; {@code *} accepts all. By default only {@code
     * localhost} and IP addresses are accepted, which keeps web pages from rebinding a name of
     * theirs to this server.
     */
    public Builder allowHost(String name) {
      settings.hosts.add(Origins.checkedHost(name));
      return this;
    }

    /** Lets pages of an origin, such as {@code https://app.example.com}, use the server (CORS). */
    public Builder allowOrigin(String origin) {
      settings.origins.add(Origins.checkedOrigin(origin));
      return this;
    }

    /** Sets how long a session may go unused before it ends; the default is an hour. */
    public Builder sessionTimeout(Duration timeout) {
      settings.sessionTimeout = Threads.requirePositive("sessionTimeout", timeout);
      return this;
    }

    /** Sets how many sessions there may be before new ones get 503; the default is 100,000. */
    public Builder maxSessions(int sessions) {
      if (sessions < 1) {
        throw new IllegalArgumentException("maxSessions must be positive, but was " + sessions);
      }
      settings.maxSessions = sessions;
      return this;
    }

    /**
     * Sets how long a response may be silent before a comment is sent, so that proxies keep the
     * connection; the default is 15 seconds. A call that lasts so long is answered as a stream.
     */
    public Builder keepAlive(Duration period) {
      settings.keepAlive = Threads.requirePositive("keepAlive", period);
      return this;
    }

    /**
     * Carries thread-local values, such as a security context or an MDC, to handlers. {@code
     * capture} is called on the container's thread. The executor that it returns is given each
     * piece of the request's work, and must run it on the calling thread with the values in place.
     */
    public Builder threadContext(Supplier<Executor> capture) {
      settings.threadContext = requireNonNull(capture);
      return this;
    }

    /** Serves the HTTP+SSE transport of revision 2024-11-05, in place of Streamable HTTP. */
    public Builder olderSse() {
      settings.olderSse = true;
      return this;
    }

    /** Returns the endpoint. */
    public McpEndpoint build() {
      return new McpEndpoint(this);
    }
  }
}
