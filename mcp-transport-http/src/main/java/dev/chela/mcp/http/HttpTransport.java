package dev.chela.mcp.http;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.chela.mcp.http.internal.connecting.Address;
import dev.chela.mcp.http.internal.connecting.Target;
import dev.chela.mcp.protocol.Credentials;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.internal.web.WebUrls;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Reaches a server at a URL, by Streamable HTTP or, if the server turns that away, by the older SSE
 * transport. Each connection keeps its own cookies, apart for each caller. Immutable: each method
 * returns a changed copy.
 */
@CheckReturnValue
public final class HttpTransport implements ClientTransport {
  /** Finds the addresses to connect to. It may block, and is called from any thread. */
  public interface Resolver {
    /**
     * Returns the addresses of a URL's host, to be tried in order. To refuse them, throw an {@link
     * dev.chela.mcp.protocol.McpException}.
     */
    List<InetAddress> resolve(URI url) throws UnknownHostException;
  }

  private final Target target;
  private final Resolver resolver;

  private HttpTransport(Target target, Resolver resolver) {
    this.target = target;
    this.resolver = resolver;
  }

  /**
   * Returns a transport to a URL, which is used exactly as given. A name and password in it are
   * sent as Basic authentication.
   *
   * @throws IllegalArgumentException if it is not an http or https URL
   */
  public static HttpTransport to(URI uri) {
    HttpTransport transport =
        new HttpTransport(
            new Target(uri), url -> List.of(InetAddress.getAllByName(Address.of(url).host())));
    String user = Address.of(uri).user();
    return user == null ? transport : transport.header("Authorization", Target.basic(user));
  }

  /**
   * Returns a transport to a URL as people write it. What {@link URI} refuses but browsers take,
   * such as a {@code |} in the query, is percent-encoded.
   *
   * @throws IllegalArgumentException if it is not an http or https URL
   */
  public static HttpTransport to(String url) {
    return to(WebUrls.parse(url));
  }

  /**
   * Returns a copy that sends a header with every request.
   *
   * @throws IllegalArgumentException if the name or value cannot be sent as it is
   */
  public HttpTransport header(String name, String value) {
    Map<String, String> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    more.putAll(target.headers);
    more.put(name, Target.checkedHeader(name, value));
    return with(copy -> copy.headers = more);
  }

  /** Returns a copy that asks for more headers before each request, as for a changing token. */
  public HttpTransport headers(Supplier<Map<String, String>> headers) {
    return with(copy -> copy.changingHeaders = requireNonNull(headers));
  }

  /**
   * Returns a copy that goes through an HTTP proxy, with the name and password in its URL if there
   * are any. The default is the JVM's {@link java.net.ProxySelector}.
   */
  public HttpTransport proxy(URI proxy) {
    var unused = Address.of(proxy);
    return with(copy -> copy.proxy = proxy);
  }

  /** Returns the proxy that was set, or null. */
  public @Nullable URI proxy() {
    return target.proxy;
  }

  /** Returns a copy that takes its trust and any client certificate from {@code context}. */
  public HttpTransport tls(SSLContext context) {
    return with(copy -> copy.tls = requireNonNull(context));
  }

  /** Returns the TLS context that was set, or null. */
  public @Nullable SSLContext tls() {
    return target.tls;
  }

  /**
   * Returns a copy that asks {@code resolver} before each connection; the default asks the system.
   * A proxy looks up the server's name by itself.
   */
  public HttpTransport resolver(Resolver resolver) {
    return new HttpTransport(target, requireNonNull(resolver));
  }

  /** Returns the resolver. */
  public Resolver resolver() {
    return resolver;
  }

  /**
   * Returns a copy that takes its {@code Authorization} header from credentials that can be
   * renewed.
   */
  public HttpTransport credentials(Credentials credentials) {
    return with(copy -> copy.credentials = requireNonNull(credentials));
  }

  /** Returns a copy that messages call by this name; the default is the URL, secrets masked. */
  public HttpTransport named(String name) {
    return with(copy -> copy.displayName = requireNonNull(name));
  }

  /** Returns the URL. */
  public URI uri() {
    return target.uri;
  }

  /** Returns a copy that uses Streamable HTTP, with no fallback. */
  public HttpTransport streamableHttp() {
    return with(copy -> copy.kind = Target.Kind.STREAMABLE);
  }

  /** Returns a copy that uses the HTTP+SSE transport of revision 2024-11-05. */
  public HttpTransport olderSse() {
    return with(copy -> copy.kind = Target.Kind.OLDER_SSE);
  }

  @Override
  public Channel open(Receiver receiver, Limits limits) {
    return target.open(resolver::resolve, receiver, limits);
  }

  /** Returns the URL, with what looks like a secret masked. */
  @Override
  public String toString() {
    return target.toString();
  }

  private HttpTransport with(Consumer<Target> change) {
    Target copy = target.copy();
    change.accept(copy);
    return new HttpTransport(copy, resolver);
  }
}
