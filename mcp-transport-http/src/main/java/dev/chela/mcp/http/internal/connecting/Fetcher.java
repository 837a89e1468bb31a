package dev.chela.mcp.http.internal.connecting;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.internal.web.WebUrls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.HttpProxy;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.ProxyAuthenticationProtocolHandler;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.WWWAuthenticationProtocolHandler;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.util.IO;
import org.eclipse.jetty.util.MemoryUtils;
import org.eclipse.jetty.util.Promise;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;

/** One connection's HTTP client: its sockets, proxy and trust. */
public final class Fetcher implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 10_000;

  static {
    // Jetty's client starts JMX to size the padding of a queue. Begin that early, on another core.
    Threads.execute(MemoryUtils::getCacheLineBytes);
  }

  final Target target;
  final Limits limits;
  final Supplier<Registration> pauseTimeouts;

  /** What the credentials last gave, so that a list which was cached for others is not used. */
  volatile String lastAuthorization = "";

  final Cookies cookies;
  private final HttpClient client;
  final @Nullable Address proxy;
  private final Address server;
  volatile boolean closed;

  Fetcher(
      Target target, Target.Lookup lookup, Limits limits, Supplier<Registration> pauseTimeouts) {
    Http.warmUp();
    this.pauseTimeouts = pauseTimeouts;
    this.target = target;
    this.limits = limits;
    server = Address.of(target.uri);
    cookies = new Cookies(target.credentials != null);
    proxy = target.proxy != null ? Address.of(target.proxy) : systemProxy();
    boolean secure = server.isSecure() || (proxy != null && proxy.isSecure());
    ClientConnector connector = new TrackingConnector();
    connector.setSelectors(1);
    connector.setExecutor(Threads::execute);
    connector.setScheduler(new ScheduledExecutorScheduler("chela-http-timer", true));
    connector.setSslContextFactory(secure ? new SslContextFactory.Client() : new UnusedTls());
    if (secure && target.tls != null) {
      connector.getSslContextFactory().setSslContext(target.tls);
    }
    client = new HttpClient(new HttpClientTransportOverHTTP(connector));
    client.setFollowRedirects(false);
    client.setHttpCookieStore(new HttpCookieStore.Empty());
    client.setMaxConnectionsPerDestination(MAX_CONNECTIONS);
    client.setMaxRequestsQueuedPerDestination(MAX_CONNECTIONS);
    client.setMaxRequestHeadersSize(64 << 10);
    client.setMaxResponseHeadersSize(64 << 10);
    client.setUserAgentField(new HttpField(HttpHeader.USER_AGENT, "Chela"));
    if (proxy != null) {
      useProxy(proxy);
    } else {
      client.setSocketAddressResolver(
          (host, port, context, found) -> Threads.execute(() -> lookUp(lookup, port, found)));
    }
    try {
      client.start();
    } catch (Exception e) {
      close();
      throw new TransportException("Cannot set up HTTP for " + target + ": " + e, e);
    }
    // Jetty would turn a challenge that it cannot read into an error that hides the status.
    client.getProtocolHandlers().remove(WWWAuthenticationProtocolHandler.NAME);
    client.getProtocolHandlers().remove(ProxyAuthenticationProtocolHandler.NAME);
  }

  /** Returns the headers that the user wants on a request. Call it on the requester's thread. */
  Map<String, String> headers(Map<String, String> ofThisCall) {
    if (ofThisCall instanceof UserHeaders settled) {
      return settled;
    } else if (target.credentials != null
        && ofThisCall.keySet().stream().anyMatch("Authorization"::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "This transport signs in by itself, so a call cannot set Authorization");
    }
    Map<String, String> headers = new UserHeaders();
    headers.putAll(target.headers);
    if (!lastAuthorization.isEmpty()) {
      headers.put("Authorization", lastAuthorization);
    }
    for (Map<String, String> more : List.of(target.changingHeaders.get(), ofThisCall)) {
      more.forEach((name, value) -> headers.put(name, Target.checkedHeader(name, value)));
    }
    return headers;
  }

  /** Starts a request to a URL of the server's origin. */
  Request newRequest(URI uri) {
    Request request = client.newRequest(withHost(uri));
    // Gzip is read, but not asked for: middleware that compresses often holds events back.
    return (uri.getHost() != null ? request : request.host(server.host()))
        .headers(fields -> fields.put(HttpHeader.ACCEPT_ENCODING, "identity"));
  }

  /** Returns a URL of the server's origin in a form that Jetty takes. */
  URI withHost(URI uri) {
    return uri.getHost() != null ? uri : server.withPlainHost(uri);
  }

  /**
   * Resolves a reference that the server gave.
   *
   * @throws TransportException if it leads to another origin, where credentials must not go
   */
  URI resolve(URI base, String reference, String what) {
    URI resolved;
    boolean isSameOrigin;
    try {
      // The JDK would drop the path's last segment for a reference that is only a query.
      resolved =
          reference.startsWith("?")
              ? WebUrls.parse(base.toString().split("[?#]", 2)[0] + reference)
              : base.resolve(WebUrls.parse(reference));
      isSameOrigin = Address.of(resolved).origin().equals(server.origin());
    } catch (IllegalArgumentException e) {
      throw new TransportException(
          "%s %s %s, which is not an http or https URL"
              .formatted(target, what, Json.describe(Address.masked(reference))));
    }
    if (!isSameOrigin) {
      throw new TransportException(
          "%s %s another origin, %s. Use that URL if you trust it"
              .formatted(target, what, Address.masked(resolved.toString())));
    }
    return resolved;
  }

  @Override
  public void close() {
    closed = true;
    boolean interrupted = Thread.interrupted();
    try {
      client.stop();
    } catch (Exception e) {
      Log.error("The HTTP client did not stop cleanly", e);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void lookUp(Target.Lookup lookup, int port, Promise<List<InetSocketAddress>> found) {
    try {
      List<InetAddress> addresses = lookup.resolve(target.uri);
      if (addresses.isEmpty()) {
        throw new UnknownHostException();
      }
      found.succeeded(addresses.stream().map(each -> new InetSocketAddress(each, port)).toList());
    } catch (UnknownHostException | RuntimeException e) {
      found.failed(e);
    }
  }

  private void useProxy(Address proxy) {
    client
        .getProxyConfiguration()
        .addProxy(new HttpProxy(new Origin.Address(proxy.host(), proxy.port()), proxy.isSecure()));
    if (proxy.user() == null) {
      return;
    }
    String credentials = Target.basic(proxy.user());
    client
        .getRequestListeners()
        .addBeginListener(
            request -> {
              // What goes through a tunnel is read by the server, which must not see this.
              if (!server.isSecure() || request.getMethod().equals("CONNECT")) {
                request.headers(fields -> fields.put(HttpHeader.PROXY_AUTHORIZATION, credentials));
              }
            });
  }

  private @Nullable Address systemProxy() {
    ProxySelector selector = ProxySelector.getDefault();
    for (java.net.Proxy proxy :
        selector == null || target.uri.getHost() == null
            ? List.<java.net.Proxy>of()
            : selector.select(target.uri)) {
      if (proxy.type() == java.net.Proxy.Type.HTTP
          && proxy.address() instanceof InetSocketAddress address) {
        return new Address(false, null, address.getHostString(), address.getPort());
      }
    }
    return null;
  }

  /** All of the user's headers for a request, so that the supplier is not asked again. */
  private static final class UserHeaders extends TreeMap<String, String> {
    UserHeaders() {
      super(String.CASE_INSENSITIVE_ORDER);
    }
  }

  /** Jetty forgets to close a socket that is still connecting when it stops. */
  private static final class TrackingConnector extends ClientConnector {
    @GuardedBy("itself")
    private final Set<SelectableChannel> sockets = Collections.newSetFromMap(new WeakHashMap<>());

    @Override
    protected void configure(SelectableChannel socket) throws IOException {
      synchronized (sockets) {
        if (!isRunning()) {
          throw new ClosedChannelException();
        }
        sockets.add(socket);
      }
      super.configure(socket);
    }

    @Override
    protected void doStop() throws Exception {
      super.doStop();
      synchronized (sockets) {
        sockets.forEach(IO::close);
      }
    }
  }

  /** Keeps Jetty from loading the JVM's trust store for plain HTTP, which is slow. */
  private static final class UnusedTls extends SslContextFactory.Client {
    @Override
    protected void doStart() {}

    @Override
    protected void doStop() {}
  }
}
