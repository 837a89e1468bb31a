package dev.chela.mcp.protocol.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads URLs as browsers and Node take them, with characters that {@link URI} refuses. */
public final class WebUrls {
  /** The scheme, the user, the host and port, the path, the query, and the fragment. */
  private static final Pattern PARTS =
      Pattern.compile(
          "(?s)(?:((?:\\p{Alpha}[\\p{Alnum}+.-]*+:)?//)(?:([^/?#]*)@)?([^/?#]*+))?"
              + "([^?#]*+)([^#]*+)(?:#(.*))?");

  private static final String PLAIN = "\\w.~!$&'()*+,;=:%-";
  private static final String STRAY_PERCENT = "%(?!\\p{XDigit}{2})|";
  private static final Pattern ODD_IN_USER = Pattern.compile(STRAY_PERCENT + "[^" + PLAIN + "]");
  private static final Pattern ODD_IN_PATH = Pattern.compile(STRAY_PERCENT + "[^/@" + PLAIN + "]");
  private static final Pattern ODD_IN_QUERY =
      Pattern.compile(STRAY_PERCENT + "[^/@?\\[\\]" + PLAIN + "]");

  private WebUrls() {}

  /**
   * Reads a URL or a relative reference. What may not stand in one, such as {@code |}, a space or a
   * lone {@code %}, is percent-encoded; escapes that it has are left alone.
   *
   * @throws IllegalArgumentException if it is no URL even so. The message does not quote it.
   */
  public static URI parse(String url) {
    Matcher parts = PARTS.matcher(url.strip());
    var unused = parts.matches(); // Every part may be empty, so every text matches.
    String user = parts.group(2) == null ? "" : encode(ODD_IN_USER, parts.group(2)) + "@";
    try {
      return new URI(
          (parts.group(1) == null ? "" : parts.group(1) + user + parts.group(3))
              + encode(ODD_IN_PATH, parts.group(4))
              + encode(ODD_IN_QUERY, parts.group(5))
              + (parts.group(6) == null ? "" : "#" + encode(ODD_IN_QUERY, parts.group(6))));
    } catch (URISyntaxException e) {
      // Its message, and so a stack trace, would quote the URL with its secrets.
      throw new IllegalArgumentException("The URL is not valid: " + e.getReason());
    }
  }

  private static String encode(Pattern odd, String part) {
    HexFormat escapes = HexFormat.of().withPrefix("%").withUpperCase();
    return odd.matcher(part).replaceAll(found -> escapes.formatHex(found.group().getBytes(UTF_8)));
  }
}
