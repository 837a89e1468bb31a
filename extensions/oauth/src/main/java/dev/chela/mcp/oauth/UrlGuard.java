package dev.chela.mcp.oauth;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.web.WebUrls;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks each URL that discovery turns up, so that a server cannot send the client to plain HTTP,
 * or to an address more private than its own. It is also the transport's resolver, since a name may
 * lead elsewhere by the time of the connection than it did when its URL was checked.
 */
final class UrlGuard implements HttpTransport.Resolver {
  private enum Reach {
    /** Where clouds serve their machines' credentials. */
    LINK_LOCAL,
    LOOPBACK,
    PRIVATE,
    PUBLIC
  }

  private final URI server;
  private final HttpTransport.Resolver resolver;
  private volatile @Nullable Reach own;
  private final Set<String> trustedOrigins = new HashSet<>();

  /** The user chose both URLs, so their origins may be at any address. */
  UrlGuard(HttpTransport transport, @Nullable URI issuer) {
    server = transport.uri();
    resolver = transport.resolver();
    trustedOrigins.add(origin(server));
    if (issuer != null) {
      trustedOrigins.add(origin(issuer));
    }
  }

  static String origin(URI uri) {
    String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
    String authority = uri.getRawAuthority().replaceFirst(".*@", "").toLowerCase(Locale.ROOT);
    return scheme + "://" + authority.replaceFirst(scheme.equals("https") ? ":443$" : ":80$", "");
  }

  /** Goes by the name alone, since whoever owns any other name decides where it leads. */
  static boolean isLoopback(URI uri) {
    return uri.getHost() != null && uri.getHost().matches("(?i)localhost|127(\\.\\d+){3}|\\[::1]");
  }

  /**
   * Returns the URL if it may be used.
   *
   * @param role what the URL is, such as "token endpoint"
   */
  URI check(@Nullable String url, String role) {
    URI uri;
    try {
      uri = WebUrls.parse(requireNonNullElse(url, ""));
    } catch (IllegalArgumentException e) {
      throw refusal(url, role, "is not a URL");
    }
    if (uri.getRawAuthority() == null
        || uri.getScheme() == null
        || !uri.getScheme().matches("(?i)https?")) {
      throw refusal(url, role, url == null ? "is missing" : "is not an https URL");
    }
    boolean isTrusted = trustedOrigins.contains(origin(uri));
    if (isLoopback(uri) && (isTrusted || isLoopback(server))) {
      return uri;
    } else if (!uri.getScheme().equalsIgnoreCase("https")) {
      throw refusal(
          url,
          role,
          "is not an https URL, so OAuth's secrets would travel in the clear. "
              + (isTrusted
                  ? "Use its https URL, or a tunnel to it on 127.0.0.1"
                  : "It must be published with https"));
    } else if (isTrusted) {
      return uri;
    } else if (uri.getHost() == null) {
      throw refusal(url, role, "has no valid host name");
    }
    requireReachable(reaches(uri), url, role);
    return uri;
  }

  @Override
  public List<InetAddress> resolve(URI url) throws UnknownHostException {
    List<InetAddress> addresses = resolver.resolve(url);
    List<Reach> reaches = addresses.stream().map(UrlGuard::reach).toList();
    if (origin(url).equals(origin(server))) {
      reaches.forEach(this::noteOwn);
    } else if (!trustedOrigins.contains(origin(url))) {
      requireReachable(reaches, origin(url), "host of");
    }
    return addresses;
  }

  private void requireReachable(List<Reach> target, @Nullable String url, String role) {
    if (target.stream().anyMatch(to -> to == Reach.LINK_LOCAL || to.compareTo(own()) < 0)) {
      throw refusal(
          url,
          role,
          "is at a more private address than the server is. If you trust it, name it as the issuer");
    }
  }

  /** Keeps the server's most public address, so that rebinding its name cannot widen its reach. */
  private synchronized void noteOwn(Reach seen) {
    own = own == null || seen.compareTo(own) > 0 ? seen : own;
  }

  private Reach own() {
    if (own == null) {
      (isLoopback(server) ? List.of(Reach.LOOPBACK) : reaches(server)).forEach(this::noteOwn);
    }
    return requireNonNullElse(own, Reach.PUBLIC);
  }

  private static OAuthException refusal(@Nullable String url, String role, String problem) {
    return new OAuthException(
        "The "
            + role
            + (url == null ? "" : " " + Json.describe(Secrets.mask(url)))
            + " "
            + problem);
  }

  private List<Reach> reaches(URI uri) {
    try {
      return resolver.resolve(uri).stream().map(UrlGuard::reach).toList();
    } catch (UnknownHostException e) {
      // Only a proxy can resolve it, if anything can.
      return List.of(Reach.PUBLIC);
    }
  }

  private static Reach reach(InetAddress address) {
    byte[] bytes = address.getAddress();
    boolean isShared = bytes.length == 4 && bytes[0] == 100 && (bytes[1] & 0xc0) == 64;
    boolean isUniqueLocal = bytes.length == 16 && (bytes[0] & 0xfe) == 0xfc;
    if (address.isLoopbackAddress() || address.isAnyLocalAddress()) {
      return Reach.LOOPBACK;
    } else if (address.isLinkLocalAddress()) {
      return Reach.LINK_LOCAL;
    }
    return address.isSiteLocalAddress() || isShared || isUniqueLocal ? Reach.PRIVATE : Reach.PUBLIC;
  }
}
