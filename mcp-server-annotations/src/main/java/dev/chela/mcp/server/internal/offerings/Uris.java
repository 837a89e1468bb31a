package dev.chela.mcp.server.internal.offerings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.RpcException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Brings the many spellings of a resource's URI to one. */
public final class Uris {
  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*+:");
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++|%");
  private static final Pattern SLASH = Pattern.compile("[/\\\\]");
  private static final Pattern ROOT = Pattern.compile("[/\\\\]|[a-zA-Z]:");
  private static final Pattern HALF_PAIR = Pattern.compile("\\p{Cs}");
  private static final HexFormat HEX = HexFormat.of().withPrefix("%").withUpperCase();

  /** What gives every URI its structure, so that an escape of it means something else. */
  private static final String DELIMITERS = "/?#&={}";

  private Uris() {}

  /**
   * Returns the spelling by which URIs are compared: the scheme in lower case, and in upper case
   * only those escapes that are needed.
   */
  public static String normal(String uri) {
    return lowerScheme(normalEscapes(uri, ""));
  }

  static String lowerScheme(String uri) {
    Matcher scheme = SCHEME.matcher(uri);
    return scheme.lookingAt()
        ? scheme.group().toLowerCase(Locale.ROOT) + uri.substring(scheme.end())
        : uri;
  }

  /**
   * Escapes what a URI cannot hold, and unescapes the rest, but for delimiters and {@code kept}.
   */
  static String normalEscapes(String text, String kept) {
    StringBuilder normal = new StringBuilder(text.length());
    // Half a surrogate pair would be encoded as "?", and so start a query.
    byte[] bytes = HALF_PAIR.matcher(text).replaceAll("\uFFFD").getBytes(UTF_8);
    for (int at = 0; at < bytes.length; at++) {
      int next = bytes[at] & 0xff;
      boolean escaped =
          next == '%'
              && at + 2 < bytes.length
              && HexFormat.isHexDigit(bytes[at + 1])
              && HexFormat.isHexDigit(bytes[at + 2]);
      if (escaped) {
        next = HexFormat.fromHexDigit(bytes[at + 1]) * 16 + HexFormat.fromHexDigit(bytes[at + 2]);
        at += 2;
      }
      if (next <= ' '
          || next > '~'
          || "%\"<>\\^`|".indexOf(next) >= 0
          || (escaped && (DELIMITERS.indexOf(next) >= 0 || kept.indexOf(next) >= 0))) {
        HEX.toHexDigits(normal.append('%'), (byte) next);
      } else {
        normal.append((char) next);
      }
    }
    return normal.toString();
  }

  /**
   * Returns a URI as the most lenient file system would take it, which is how access is decided. It
   * is decoded and in lower case, with no query, fragment, empty or dot segments, or dots and
   * spaces at the end of a segment. Only delimiters stay escaped.
   */
  static String folded(String uri) {
    String path = normal(uri.split("[?#]", 2)[0]);
    String decoded =
        ESCAPES
            .matcher(path)
            .replaceAll(
                run ->
                    Matcher.quoteReplacement(
                        new String(HEX.parseHex(run.group()), UTF_8)
                            .replace("%", "%25")
                            .replace("?", "%3F")
                            .replace("#", "%23")
                            .replace("{", "%7B")
                            .replace("}", "%7D")));
    String folded =
        Normalizer.normalize(decoded, Normalizer.Form.NFC)
            .toUpperCase(Locale.ROOT)
            .toLowerCase(Locale.ROOT);
    List<String> segments = new ArrayList<>();
    for (String segment : SLASH.split(folded, -1)) {
      int end = segment.length();
      while (end > 0 && ". ".indexOf(segment.charAt(end - 1)) >= 0) {
        end--;
      }
      if (isParent(segment) && segments.size() > 1) {
        segments.remove(segments.size() - 1);
      } else if (end > 0) {
        segments.add(segment.substring(0, end));
      }
    }
    return String.join("/", segments);
  }

  /** Returns a URI's query parameters and its fragment, each {@link #folded}. */
  static List<String> foldedEndings(String uri) {
    String ending = normal(uri).replaceFirst("^[^?#]*+", "");
    return Stream.of(ending.split("[?#&]", -1)).skip(1).map(Uris::folded).toList();
  }

  /** Returns whether {@code folder.resolve(value)} could lie outside the folder, on any system. */
  static boolean leavesFolder(String value) {
    return ROOT.matcher(value).lookingAt()
        || (value.contains("..") && Stream.of(SLASH.split(value)).anyMatch(Uris::isParent));
  }

  /** Windows ignores spaces at the end of a name. */
  private static boolean isParent(String segment) {
    return segment.stripTrailing().equals("..");
  }

  /**
   * Decodes every escape.
   *
   * @throws RpcException if one is malformed, or is not UTF-8
   */
  static String decode(String raw) {
    return ESCAPES
        .matcher(raw)
        .replaceAll(run -> Matcher.quoteReplacement(unescape(run.group(), raw)));
  }

  /** URLDecoder would take "%-0" for an escape, and replace bytes that are not UTF-8. */
  private static String unescape(String escapes, String raw) {
    if (escapes.equals("%")) {
      throw RpcException.invalidParams(
          "The URI " + Json.describe(raw) + " has a % that starts no escape; write it as %25");
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(HEX.parseHex(escapes))).toString();
    } catch (CharacterCodingException e) {
      throw RpcException.invalidParams(
          "The URI " + Json.describe(raw) + " has escapes that are not UTF-8");
    }
  }
}
