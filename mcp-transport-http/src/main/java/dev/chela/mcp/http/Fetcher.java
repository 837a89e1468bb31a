package dev.chela.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.Log;
import dev.chela.mcp.protocol.internal.Secrets;
import dev.chela.mcp.protocol.internal.Threads;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.eclipse.jetty.client.Authentication;
import org.eclipse.jetty.client.BasicAuthentication;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.HttpProxy;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.ProxyAuthenticationProtocolHandler;
import org.eclipse.jetty.client.WWWAuthenticationProtocolHandler;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;

/** One connection's HTTP client: its sockets, proxy and trust. */
final class Fetcher implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 10_000;

  final HttpTransport transport;
  final Limits limits;
  final HttpClient client;
  volatile boolean closed;

  Fetcher(HttpTransport transport, Limits limits) {
    this.transport = transport;
    this.limits = limits;
    URI proxy = transport.proxy != null ? transport.proxy : systemProxy(transport.uri);
    boolean secure = isSecure(transport.uri) || (proxy != null && isSecure(proxy));
    ClientConnector connector = new ClientConnector();
    connector.setSelectors(1);
    connector.setExecutor(Threads::execute);
    connector.setScheduler(new ScheduledExecutorScheduler("chela-http-timer", true));
    connector.setSslContextFactory(secure ? new SslContextFactory.Client() : new UnusedTls());
    if (secure && transport.tls != null) {
      connector.getSslContextFactory().setSslContext(transport.tls);
    }
    client = new HttpClient(new HttpClientTransportOverHTTP(connector));
    client.setFollowRedirects(false);
    client.setMaxConnectionsPerDestination(MAX_CONNECTIONS);
    client.setMaxRequestsQueuedPerDestination(MAX_CONNECTIONS);
    client.setMaxRequestHeadersSize(64 << 10);
    client.setMaxResponseHeadersSize(64 << 10);
    client.setUserAgentField(new HttpField(HttpHeader.USER_AGENT, "Chela"));
    if (proxy != null) {
      useProxy(proxy);
    }
    try {
      client.start();
    } catch (Exception e) {
      close();
      throw new TransportException("Cannot set up HTTP for " + transport + ": " + e, e);
    }
    // Jetty would turn a challenge that it cannot read into an error that hides the status.
    client.getProtocolHandlers().remove(WWWAuthenticationProtocolHandler.NAME);
    client.getProtocolHandlers().remove(ProxyAuthenticationProtocolHandler.NAME);
    client.getContentDecoderFactories().clear();
  }

  /** Returns the headers that the user wants on a request. Call it on the requester's thread. */
  Map<String, String> headers(Map<String, String> ofThisCall) {
    Map<String, String> headers = new LinkedHashMap<>(transport.headers);
    for (Map<String, String> more : List.of(transport.changingHeaders.get(), ofThisCall)) {
      more.forEach((name, value) -> headers.put(name, HttpTransport.checkedHeader(name, value)));
    }
    return headers;
  }

  /**
   * Resolves a reference that the server gave.
   *
   * @throws TransportException if it leads to another origin, where credentials must not go
   */
  URI resolve(URI base, String reference, String what) {
    URI target;
    try {
      // The JDK would drop the path's last segment for a reference that is only a query.
      target =
          reference.startsWith("?")
              ? URI.create(base.toString().split("[?#]", 2)[0] + reference)
              : base.resolve(reference);
    } catch (IllegalArgumentException e) {
      throw new TransportException(
          transport
              + " "
              + what
              + " "
              + Json.describe(Secrets.mask(reference))
              + ", which is not a URL");
    }
    if (!origin(target).equals(origin(transport.uri))) {
      throw new TransportException(
          transport
              + " "
              + what
              + " another origin, "
              + Secrets.mask(target.toString())
              + ". Use that URL if you trust it");
    }
    return target;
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

  private void useProxy(URI proxy) {
    client
        .getProxyConfiguration()
        .addProxy(new HttpProxy(new Origin.Address(proxy.getHost(), port(proxy)), isSecure(proxy)));
    if (proxy.getUserInfo() != null) {
      String[] parts = proxy.getUserInfo().split(":", 2);
      Authentication.Result credentials =
          new BasicAuthentication.BasicResult(
              proxy,
              HttpHeader.PROXY_AUTHORIZATION,
              parts[0],
              parts.length == 1 ? "" : parts[1],
              UTF_8);
      client.getAuthenticationStore().addAuthenticationResult(credentials);
    }
  }

  private static @Nullable URI systemProxy(URI target) {
    ProxySelector selector = ProxySelector.getDefault();
    for (java.net.Proxy proxy :
        selector == null || target.getHost() == null
            ? List.<java.net.Proxy>of()
            : selector.select(target)) {
      if (proxy.type() == java.net.Proxy.Type.HTTP
          && proxy.address() instanceof InetSocketAddress address) {
        return HttpURI.from("http", address.getHostString(), address.getPort(), "").toURI();
      }
    }
    return null;
  }

  private static String origin(URI uri) {
    String host = requireNonNullElse(uri.getHost(), uri.getRawAuthority() + "");
    return (uri.getScheme() + "://" + host + ":" + port(uri)).toLowerCase(Locale.ROOT);
  }

  private static int port(URI uri) {
    return uri.getPort() >= 0 ? uri.getPort() : isSecure(uri) ? 443 : 80;
  }

  private static boolean isSecure(URI uri) {
    return "https".equalsIgnoreCase(uri.getScheme());
  }

  /**
   * Jetty would load the JVM's trust store even for plain HTTP, which takes longer than connecting.
   */
  private static final class UnusedTls extends SslContextFactory.Client {
    @Override
    protected void doStart() {}

    @Override
    protected void doStop() {}
  }
}
