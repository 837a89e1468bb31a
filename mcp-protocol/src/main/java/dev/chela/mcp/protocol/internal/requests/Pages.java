package dev.chela.mcp.protocol.internal.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Follows a list's cursors, but not without end. */
public final class Pages {
  /** How many pages a list may have, unless a client is told otherwise. */
  public static final int DEFAULT_MAX = 10_000;

  /** All pages together may be as large as this many messages. */
  private static final long MAX_MESSAGES = 4;

  private Pages() {}

  /**
   * Asks for each page in turn.
   *
   * @param ask takes a request's parameters, and returns the page
   * @return false if it stopped because a cursor came a second time
   * @throws McpException if the pages are too many or too large
   */
  public static boolean follow(
      String method, int maxPages, Limits limits, UnaryOperator<JsonObject> ask) {
    Set<String> cursors = new HashSet<>();
    long maxBytes = MAX_MESSAGES * limits.maxMessageBytes();
    long bytes = 0;
    JsonObject page = ask.apply(JsonObject.EMPTY);
    for (String cursor; (cursor = page.string("nextCursor")) != null; ) {
      bytes += page.toString().getBytes(UTF_8).length;
      if (!cursors.add(cursor)) {
        return false;
      } else if (cursors.size() >= maxPages) {
        throw new McpException(method + " has more than " + maxPages + " pages (maxPages)");
      } else if (bytes > maxBytes) {
        throw new McpException(
            "%s is over the limit of %s bytes for all of its pages (%s times maxMessageBytes)"
                .formatted(method, maxBytes, MAX_MESSAGES));
      }
      page = ask.apply(JsonObject.of("cursor", cursor));
    }
    return true;
  }
}
