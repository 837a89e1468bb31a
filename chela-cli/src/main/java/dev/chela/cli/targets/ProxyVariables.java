package dev.chela.cli.targets;

import static java.util.Objects.requireNonNullElse;

import dev.chela.cli.ChelaException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.jetty.util.InetAddressPattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, of which Java knows nothing.
 */
record ProxyVariables(Map<String, String> environment) {
  private static final String LOOPBACK = "(.*\\.)?localhost|127(\\.\\d+){3}|0\\.0\\.0\\.0|\\[::1?]";
  private static final String ADDRESS = "\\d+(\\.\\d+){3}|\\[?[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*]?";

  /** Returns the proxy for a URL, or null if it is to be reached without one. */
  @Nullable URI proxyFor(URI url) {
    boolean secure = "https".equalsIgnoreCase(url.getScheme());
    String variable = spelling(secure ? "HTTPS_PROXY" : "HTTP_PROXY");
    String proxy = value(variable);
    if (proxy.isEmpty() || isExempt(url, url.getPort() >= 0 ? url.getPort() : secure ? 443 : 80)) {
      return null;
    }
    try {
      URI uri = new URI(proxy.contains("://") ? proxy : "http://" + proxy).parseServerAuthority();
      if (uri.getHost() != null && String.valueOf(uri.getScheme()).matches("(?i)https?")) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // Its message would quote the proxy's password.
    }
    throw new ChelaException(
        variable
            + " must be an http or https URL, such as http://proxy.example.com:3128, with any password percent-encoded");
  }

  private boolean isExempt(URI url, int port) {
    // The JDK finds no host in a name with an underscore.
    String host =
        requireNonNullElse(url.getHost(), url.getRawAuthority().replaceAll(".*@|:\\d*$", ""))
            .toLowerCase(Locale.ROOT)
            .replaceFirst("\\.$", "");
    return host.matches(LOOPBACK)
        || Stream.of(value(spelling("NO_PROXY")).toLowerCase(Locale.ROOT).split("[,\\s]+", -1))
            .anyMatch(entry -> covers(entry, host, port));
  }

  private static boolean covers(String entry, String host, int port) {
    if (entry.contains("/")) {
      return isInRange(host, entry);
    }
    String name = entry.replaceFirst("^\\*?\\.", "");
    return entry.equals("*")
        || host.equals("[" + name + "]")
        || Stream.of(host, host + ":" + port)
            .anyMatch(form -> form.equals(name) || form.endsWith("." + name));
  }

  private static boolean isInRange(String host, String range) {
    // Only addresses are compared, so that no name is looked up.
    if (!host.matches(ADDRESS) || !range.matches("(" + ADDRESS + ")/\\d+")) {
      return false;
    }
    try {
      return InetAddressPattern.from(range).test(InetAddress.getByName(host));
    } catch (UnknownHostException | IllegalArgumentException e) {
      throw new ChelaException("NO_PROXY has " + range + ", which is not a range of addresses", e);
    }
  }

  /** The lower-case variable wins, as in curl. */
  private String spelling(String name) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    return value(lowerCase).isEmpty() ? name : lowerCase;
  }

  private String value(String name) {
    return environment.getOrDefault(name, "").strip();
  }
}
