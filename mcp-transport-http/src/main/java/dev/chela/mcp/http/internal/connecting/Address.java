package dev.chela.mcp.http.internal.connecting;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a URL leads. {@link URI} gives no host, port or user for a host name with an underscore,
 * which containers often have.
 *
 * @param user the decoded name and password
 */
public record Address(boolean isSecure, @Nullable String user, String host, int port) {
  private static final Pattern START =
      Pattern.compile("(?i)http(s)?://(?:(.*)@)?([\\w.~-]+|\\[.+\\])(?::(\\d{1,5})?)?");

  /** Throws IllegalArgumentException for anything but an http or https URL. */
  public static Address of(URI uri) {
    Matcher parts = START.matcher(uri.getScheme() + "://" + uri.getRawAuthority());
    if (uri.getRawAuthority() == null || !parts.matches()) {
      throw new IllegalArgumentException(
          "Expected an http or https URL, but got " + Json.describe(masked(uri.toString())));
    }
    boolean secure = parts.group(1) != null;
    String user = parts.group(2);
    return new Address(
        secure,
        user == null ? null : URLDecoder.decode(user.replace("+", "%2B"), UTF_8),
        parts.group(3),
        parts.group(4) != null ? Integer.parseInt(parts.group(4)) : secure ? 443 : 80);
  }

  /** Returns a URL without its secrets. A user's name with no password is a token. */
  static String masked(String url) {
    return Secrets.mask(url.replaceFirst("://[^/:@]+@", "://" + Secrets.MASK + "@"));
  }

  String origin() {
    return (isSecure ? "https://" : "http://") + host.toLowerCase(Locale.ROOT) + ":" + port;
  }

  /** Returns a URL of this origin with a stand-in for the host, so that Jetty takes it. */
  URI withPlainHost(URI uri) {
    String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
    return URI.create(uri.getScheme() + "://localhost:" + port + uri.getRawPath() + query);
  }

  @Override
  public String toString() {
    return origin();
  }
}
