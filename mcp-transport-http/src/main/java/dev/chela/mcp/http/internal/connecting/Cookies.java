package dev.chela.mcp.http.internal.connecting;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.SetCookieParser;
import org.jspecify.annotations.Nullable;

/**
 * The cookies of one connection. A cookie may sign its bearer in, and one client may act for many
 * callers, who differ only in their headers. So each set of headers has a jar of its own.
 */
final class Cookies {
  private static final int MAX_CALLERS = 1000;

  /** Many servers refuse a request with over 8 KiB of headers. */
  private static final int MAX_JAR_CHARACTERS = 6000;

  /** These only pick a node. All callers share them, so a new token reaches the same session. */
  private static final Pattern LOAD_BALANCERS =
      Pattern.compile(
          "AWSALB(TG)?(CORS)?|AWSELB(CORS)?|ARRAffinity(SameSite)?|ApplicationGatewayAffinity(CORS)?"
              + "|GCLB|GCILB|__cflb|INGRESSCOOKIE|SERVERID|ROUTEID|route|BIGipServer.*");

  /** The headers of the protocol and of tracing, which differ between one caller's requests. */
  private static final Pattern PER_REQUEST_HEADERS =
      Pattern.compile(
          "accept|last-event-id|mcp-.*|traceparent|tracestate|b3|x-b3-.*|sentry-trace"
              + "|x-(request|correlation|amzn-trace)-id");

  private final boolean signsIn;

  @GuardedBy("this")
  private final HttpCookieStore routing = new HttpCookieStore.Default();

  @GuardedBy("this")
  private final Map<Map<String, String>, HttpCookieStore> jars =
      new LinkedHashMap<>(4, 0.75f, true);

  /** Who opened the session, and the cookies that they had then. */
  @GuardedBy("this")
  private Map<String, String> opener = Map.of();

  @GuardedBy("this")
  private @Nullable HttpCookieStore ofSession;

  @GuardedBy("this")
  private URI openedAt = URI.create("");

  private volatile boolean isUsed;

  /** A transport that signs in by itself stays one caller when its token is renewed. */
  Cookies(boolean signsIn) {
    this.signsIn = signsIn;
  }

  /** Returns the {@code Cookie} header for a request, with the user's own cookies first. */
  @Nullable String header(URI uri, Map<String, String> headers) {
    String own = headers.get("Cookie");
    if (!isUsed) {
      return own;
    }
    List<String> pairs = new ArrayList<>(own == null ? List.of() : List.of(own.split("; *", -1)));
    List<String> taken = pairs.stream().map(pair -> pair.split("=", 2)[0]).toList();
    synchronized (this) {
      Stream.concat(routing.match(uri).stream(), jar(caller(headers)).match(uri).stream())
          .filter(cookie -> !taken.contains(cookie.getName()))
          .forEach(cookie -> pairs.add(cookie.getName() + "=" + cookie.getValue()));
    }
    return pairs.isEmpty() ? null : String.join("; ", pairs);
  }

  /** Keeps the cookie of a {@code Set-Cookie} field that answered a request with these headers. */
  synchronized void keep(URI uri, Map<String, String> headers, String field) {
    HttpCookie cookie = parse(field);
    if (cookie == null) {
      return;
    }
    isUsed = true;
    HttpCookieStore jar = routing;
    if (!LOAD_BALANCERS.matcher(cookie.getName()).matches()) {
      Map<String, String> caller = caller(headers);
      jar = jar(caller);
      jars.put(caller, jar);
      if (jars.size() > MAX_CALLERS) {
        jars.remove(jars.keySet().iterator().next());
      }
    }
    if (jar.add(uri, cookie)
        && jar.all().stream().mapToInt(c -> c.getName().length() + c.getValue().length() + 3).sum()
            > MAX_JAR_CHARACTERS) {
      jar.remove(uri, cookie);
    }
  }

  /**
   * Notes that a request has opened a session. The cookies that it has by now also go with calls
   * that only add to its headers, or such a call would reach a node that lacks the session.
   */
  synchronized void sessionOpened(URI uri, Map<String, String> headers) {
    opener = caller(headers);
    openedAt = uri;
    ofSession = copy(jar(opener));
  }

  /** Returns the value of every cookie that a request carries. */
  static List<String> values(@Nullable String header) {
    return header == null
        ? List.of()
        : Stream.of(header.split("; *", -1)).map(p -> p.substring(p.indexOf('=') + 1)).toList();
  }

  @GuardedBy("this")
  private HttpCookieStore jar(Map<String, String> caller) {
    HttpCookieStore jar = jars.get(caller);
    if (jar != null) {
      return jar;
    }
    return ofSession != null && caller.entrySet().containsAll(opener.entrySet())
        ? copy(ofSession)
        : new HttpCookieStore.Default();
  }

  @GuardedBy("this")
  private HttpCookieStore copy(HttpCookieStore jar) {
    HttpCookieStore copy = new HttpCookieStore.Default();
    jar.all().forEach(cookie -> copy.add(openedAt, cookie));
    return copy;
  }

  private Map<String, String> caller(Map<String, String> headers) {
    Map<String, String> caller = new HashMap<>();
    headers.forEach((name, value) -> caller.put(name.toLowerCase(Locale.ROOT), value));
    caller.keySet().removeIf(PER_REQUEST_HEADERS.asMatchPredicate());
    if (signsIn) {
      caller.remove("authorization");
    }
    return caller;
  }

  private static @Nullable HttpCookie parse(String field) {
    try {
      HttpCookie parsed = SetCookieParser.newInstance().parse(field);
      if (parsed == null) {
        return null;
      }
      // Jetty takes the quotes off a value, but the server expects it back as it gave it.
      String pair = field.split(";", 2)[0];
      return HttpCookie.from(
          parsed.getName(), pair.substring(pair.indexOf('=') + 1).strip(), parsed.getAttributes());
    } catch (RuntimeException e) {
      // As in a browser, a cookie that cannot be read costs only itself.
      return null;
    }
  }
}
