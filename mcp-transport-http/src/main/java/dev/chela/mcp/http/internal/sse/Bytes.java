package dev.chela.mcp.http.internal.sse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.requests.MalformedReply;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The bytes of one message, as they arrive in pieces. */
public final class Bytes extends ByteArrayOutputStream {
  private static final int MAX_IDLE = 64 << 10;

  public Bytes() {
    super(0);
  }

  /**
   * Takes {@code length} bytes from a buffer.
   *
   * @throws McpException if the message would be over the limit
   */
  public void append(ByteBuffer bytes, int length, Limits limits) {
    if (length > limits.maxMessageBytes() - count) {
      throw new McpException(
          "The answer was refused. "
              + Message.oversized(InputStream.nullInputStream(), limits).error().getMessage());
    } else if (length > buf.length - count) {
      long doubled = Math.min(2L * buf.length, limits.maxMessageBytes());
      buf = Arrays.copyOf(buf, (int) Math.max(count + length, doubled));
    }
    bytes.get(buf, count, length);
    count += length;
  }

  public Message decode(Limits limits) {
    return Message.decode(buf, 0, count, limits);
  }

  /** Decodes an event's data, and recognizes a malformed reply as a reply. */
  public Message decodeEvent(Limits limits) {
    Message message = decode(limits);
    return message instanceof Message.Malformed bad
        ? MalformedReply.recognize(bad, toString(UTF_8), false)
        : message;
  }

  /** Returns the first 16 KiB as text, for an error message. */
  public String beginning() {
    return new String(buf, 0, Math.min(count, 16 << 10), UTF_8);
  }

  boolean isBlank() {
    for (int i = 0; i < count; i++) {
      if (buf[i] < 0 || buf[i] > ' ') {
        return false;
      }
    }
    return true;
  }

  @Override
  public synchronized void reset() {
    count = 0;
    buf = buf.length > MAX_IDLE ? new byte[0] : buf;
  }
}
