package dev.chela.benchmarks.contest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The least of HTTP/1.1 that the workloads need, since a real client would cost more than the
 * servers do.
 */
final class HttpConnection {
  private final InetSocketAddress address;
  private final Selector selector;
  private final Era era;
  private final byte[] input = new byte[1 << 16];
  private @Nullable SocketChannel channel;
  private String sessionHeaders = "";
  private String received = "";
  private String head = "";
  private String lowerHead = "";
  private String body = "";
  private boolean waiting;

  HttpConnection(InetSocketAddress address, Selector selector, Era era) {
    this.address = address;
    this.selector = selector;
    this.era = era;
  }

  /** Goes on in the session that the last response opened. */
  void joinSession() {
    String session = header("mcp-session-id");
    sessionHeaders =
        "MCP-Protocol-Version: "
            + era.revision
            + "\r\n"
            + (session == null ? "" : "Mcp-Session-Id: " + session + "\r\n");
  }

  SocketChannel reconnect() throws IOException {
    close();
    channel = SocketChannel.open(address).setOption(StandardSocketOptions.TCP_NODELAY, true);
    channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
    return channel;
  }

  void close() throws IOException {
    if (channel != null) {
      channel.close();
      channel = null;
    }
  }

  /** Sends a message. The only tool that is called over HTTP is {@code add}. */
  void send(String method, String json) throws IOException {
    SocketChannel open = channel == null ? reconnect() : channel;
    String headers =
        era == Era.SESSION
            ? sessionHeaders
            : "MCP-Protocol-Version: "
                + era.revision
                + "\r\nMcp-Method: "
                + method
                + (method.equals("tools/call") ? "\r\nMcp-Name: add\r\n" : "\r\n");
    String request =
        "POST /mcp HTTP/1.1\r\nHost: 127.0.0.1:"
            + address.getPort()
            + "\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"
            + headers
            + "Content-Length: "
            + json.length()
            + "\r\n\r\n"
            + json;
    ByteBuffer bytes = ByteBuffer.wrap(request.getBytes(ISO_8859_1));
    waiting = true;
    while (bytes.hasRemaining()) {
      open.write(bytes);
    }
  }

  boolean isWaiting() {
    return waiting;
  }

  /** Reads what has arrived, and returns whether that completes the response. */
  boolean read() throws IOException {
    int count = requireNonNull(channel).read(ByteBuffer.wrap(input));
    if (count < 0) {
      close();
      Failure.unless(!waiting, "it closed a connection before its response was complete");
      return false;
    }
    received = received.concat(new String(input, 0, count, ISO_8859_1));
    int bodyStart = received.indexOf("\r\n\r\n") + 4;
    if (bodyStart < 4) {
      return false;
    }
    head = received.substring(0, bodyStart);
    lowerHead = head.toLowerCase(Locale.ROOT);
    String whole =
        header("transfer-encoding") != null ? chunkedBody(bodyStart) : sizedBody(bodyStart);
    if (whole == null) {
      return false;
    }
    Failure.unless(waiting, "a response to no request");
    if ("close".equalsIgnoreCase(header("connection"))) {
      close();
    }
    body = whole;
    waiting = false;
    received = "";
    return true;
  }

  boolean isOk() {
    return head.startsWith("200", 9);
  }

  JsonObject reply() {
    if (!isOk()) {
      throw new Failure("HTTP " + head.substring(9, 12), body);
    } else if (!lowerHead.contains("text/event-stream")) {
      return parse(body);
    }
    for (String line : body.split("\n", -1)) {
      JsonObject message =
          line.startsWith("data:") && line.contains("{")
              ? parse(line.substring(5))
              : JsonObject.EMPTY;
      if (message.containsKey("id")) {
        return message;
      }
    }
    throw new Failure("a stream ended without a reply", body);
  }

  private static JsonObject parse(String text) {
    return (JsonObject) requireNonNull(Json.parse(text.getBytes(ISO_8859_1)));
  }

  private @Nullable String sizedBody(int from) {
    int length = Integer.parseInt(requireNonNullElse(header("content-length"), "0"));
    return received.length() < from + length ? null : received.substring(from);
  }

  private @Nullable String chunkedBody(int from) {
    StringBuilder chunks = new StringBuilder();
    for (int at = from, end; (end = received.indexOf("\r\n", at)) >= 0; ) {
      int size = Integer.parseInt(received, at, end, 16);
      at = end + 2 + size + 2;
      if (at > received.length()) {
        break;
      } else if (size == 0) {
        return chunks.toString();
      }
      chunks.append(received, end + 2, end + 2 + size);
    }
    return null;
  }

  private @Nullable String header(String name) {
    int at = lowerHead.indexOf("\n" + name + ":");
    return at < 0 ? null : head.substring(at + name.length() + 2, head.indexOf('\r', at)).trim();
  }
}
