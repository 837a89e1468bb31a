package dev.chela.mcp.protocol.internal.requests;

import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A request's answer came, but cannot be used. */
public final class MalformedReply extends McpException {
  /** The TypeScript SDK writes the id last, where a parser that met a fault does not get. */
  private static final Pattern ID_AT_END =
      Pattern.compile("\"jsonrpc\": ?\"2.0\", ?\"id\": ?(\\d{1,9}) ?}$");

  /** Takes a sentence that says what is wrong. */
  public MalformedReply(String cause) {
    super("The answer was refused. " + cause);
  }

  /**
   * Judges whether what a server sent was meant as a reply, and to which request. A line of a JSON
   * log may have an id or an error too, and must not fail a request.
   *
   * @param text what was sent; the middle of a long text may be left out
   * @param amidLogs whether the channel may carry logs as well as messages
   */
  public static Message.Malformed recognize(Message.Malformed bad, String text, boolean amidLogs) {
    if (bad.isResponse() && bad.id() != null) {
      return bad;
    }
    String line = text.replace("\ufeff", "").strip();
    try {
      JsonObject json = JsonObject.parse(line);
      // Some servers answer a notification, with an empty result and no id.
      boolean isReply =
          json.containsKey("jsonrpc")
              && !json.containsKey("method")
              && (bad.id() != null || !json.object("result").isEmpty());
      return new Message.Malformed(bad.id(), isReply, bad.error());
    } catch (JsonException e) {
      boolean isReply =
          line.startsWith("{")
              && (bad.isResponse() || !line.contains("\"method\""))
              && (amidLogs
                  ? line.contains("\"jsonrpc\"") && (bad.isResponse() || bad.id() != null)
                  : bad.isResponse() || bad.error().code() == RpcException.PARSE_ERROR);
      Matcher last = ID_AT_END.matcher(line);
      return new Message.Malformed(
          bad.id() == null && last.find() ? Integer.valueOf(last.group(1)) : bad.id(),
          isReply,
          bad.error());
    }
  }
}
