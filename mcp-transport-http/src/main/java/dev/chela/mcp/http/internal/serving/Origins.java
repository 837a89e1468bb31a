package dev.chela.mcp.http.internal.serving;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Keeps web pages out, unless their origin has been named. */
public final class Origins {
  private static final Pattern HOST =
      Pattern.compile("\\*|[\\w.-]+|\\[?[0-9a-f]*:[0-9a-f.]*:[0-9a-f:.]*]?");
  private static final Pattern ORIGIN = Pattern.compile("[a-z][a-z0-9+.-]*://[^/?#*\\s]+");
  private static final Pattern ADDRESS = Pattern.compile("\\d+(\\.\\d+){3}|\\[[0-9a-f:.]+]");
  private static final Pattern LOOPBACK_ORIGIN =
      Pattern.compile("https?://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

  private final Set<String> hosts;
  private final Set<String> origins;

  /** Nearly every request repeats this one. */
  private volatile String lastAllowedHost = "localhost";

  Origins(Set<String> hosts, Set<String> origins) {
    this.hosts = Set.copyOf(hosts);
    this.origins = Set.copyOf(origins);
  }

  public static String checkedHost(String name) {
    String host = name.toLowerCase(Locale.ROOT);
    if (!HOST.matcher(host).matches()) {
      throw new IllegalArgumentException(
          "allowHost takes a name with no scheme or port, but got " + Json.describe(name));
    }
    return host;
  }

  public static String checkedOrigin(String name) {
    // As a browser would write it.
    String origin =
        name.toLowerCase(Locale.ROOT)
            .replaceFirst("/$", "")
            .replaceFirst("^(https://.*):443$|^(http://.*):80$", "$1$2");
    if (!ORIGIN.matcher(origin).matches()) {
      throw new IllegalArgumentException(
          "allowOrigin takes one origin, such as https://app.example.com, but got "
              + Json.describe(name));
    }
    return origin;
  }

  /** Returns whether the request is to be served. If not, it has been answered. */
  boolean admit(HttpCall call) {
    String host = call.host;
    if (!host.equals(lastAllowedHost)) {
      if (!allows(host.toLowerCase(Locale.ROOT))) {
        return refuse(call, "host", host, "allowHost, or --allow-host");
      }
      lastAllowedHost = host;
    }
    String origin = call.header("Origin");
    if (origin == null) {
      return true;
    }
    String lowerCase = origin.toLowerCase(Locale.ROOT);
    if (origins.contains(lowerCase)) {
      return share(call, origin);
    } else if (LOOPBACK_ORIGIN.matcher(lowerCase).matches()) {
      // With no CORS headers, a browser still lets only the server's own pages through.
      return true;
    }
    return refuse(call, "origin", origin, "allowOrigin, or --allow-origin");
  }

  private static boolean refuse(HttpCall call, String what, String value, String setting) {
    String name = what + " " + Json.describe(value);
    call.refuse(403, "The " + name + " is not allowed. The server can allow it with " + setting);
    return false;
  }

  /** IP addresses are allowed, since DNS rebinding needs a host name. */
  private boolean allows(String host) {
    return host.equals("localhost")
        || hosts.contains(host)
        || hosts.contains("*")
        || ADDRESS.matcher(host).matches();
  }

  private static boolean share(HttpCall call, String origin) {
    call.setHeader("Access-Control-Allow-Origin", origin);
    call.setHeader("Vary", "Origin");
    call.setHeader(
        "Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate, Retry-After");
    if (!call.method.equals("OPTIONS")) {
      return true;
    }
    call.setHeader("Access-Control-Allow-Methods", "GET, POST, DELETE");
    call.setHeader(
        "Access-Control-Allow-Headers",
        requireNonNullElse(call.header("Access-Control-Request-Headers"), "*"));
    call.setHeader("Access-Control-Max-Age", "600");
    call.respond(204);
    return false;
  }
}
