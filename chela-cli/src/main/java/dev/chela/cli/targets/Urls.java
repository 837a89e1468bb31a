package dev.chela.cli.targets;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Targets that are URLs. No message here quotes a header's value, which is often a secret. */
public final class Urls {
  private Urls() {}

  /** Returns whether a target is written as a URL, of any scheme. */
  public static boolean isUrl(String target) {
    return target.contains("://") && target.matches("(?s)\\p{Alpha}[\\p{Alnum}+.-]+://.*");
  }

  /**
   * Reads headers that are written as {@code Name: value} or {@code Name=value}.
   *
   * @throws ChelaException if one has another form, has no value, or is given twice
   */
  public static Map<String, String> headers(List<String> lines) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line : lines) {
      Matcher parts = Pattern.compile("(?s)\\s*([\\w!#$%&'*+.^`|~-]+) *[:=](.*)").matcher(line);
      if (!parts.matches()) {
        throw new ChelaException("--header takes 'Name: value'");
      }
      String name = parts.group(1);
      String value = parts.group(2).strip();
      if (value.matches("(?i)|bearer")) {
        throw new ChelaException(
            "The "
                + name
                + " header has no value. Put the whole header in quotes, and check that any variable in it is set.");
      } else if (headers.put(name, value) != null) {
        throw new ChelaException(
            "The " + name + " header is given twice. Join its values with a comma.");
      }
    }
    return headers;
  }

  /**
   * Returns the transport to a URL, through the proxy that the environment names for it.
   *
   * @throws ChelaException if the URL, a header or the proxy cannot be used
   */
  public static ClientTransport transport(
      String url, Map<String, String> headers, Map<String, String> environment) {
    Matcher variable = Pattern.compile("\\$\\{\\w+}").matcher(url);
    if (variable.find()) {
      throw new ChelaException(
          "The URL holds " + variable.group() + ", which has not been given a value");
    }
    try {
      HttpTransport transport = HttpTransport.to(url);
      for (Map.Entry<String, String> header : headers.entrySet()) {
        transport = transport.header(header.getKey(), header.getValue());
      }
      URI proxy = new ProxyVariables(environment).proxyFor(transport.uri());
      return proxy == null ? transport : transport.proxy(proxy);
    } catch (IllegalArgumentException e) {
      throw new ChelaException(String.valueOf(e.getMessage()), e);
    }
  }
}
