package dev.chela.mcp.http.internal.sse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads server-sent events as the HTML standard defines them, in time linear in their size. */
public final class EventReader {
  private static final int MAX_NAME = 16;

  /** As it stands in a name, which has one character for each byte. */
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  private final Limits limits;
  private final BiConsumer<String, Bytes> listener;
  private final StringBuilder name = new StringBuilder();
  private final Bytes data = new Bytes();
  private final Bytes value = new Bytes();

  /** Where the current line's value goes, or null while its name is being read. */
  private @Nullable Bytes target;

  private boolean atStreamStart = true;
  private boolean atValueStart;
  private boolean afterCarriageReturn;
  private boolean hasData;
  private String type = "";
  private @Nullable String pendingId;

  /** The id of the last whole event, or null. */
  public @Nullable String lastEventId;

  /** How long the server wants a client to wait before it reconnects, or null. */
  public @Nullable Duration retry;

  /** The listener takes each event's type and data, which is valid only during the call. */
  public EventReader(Limits limits, BiConsumer<String, Bytes> listener) {
    this.limits = limits;
    this.listener = listener;
  }

  /**
   * Reads a piece of the stream.
   *
   * @throws McpException if an event is over the limit
   */
  public void read(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      byte next = bytes.get(bytes.position());
      if (next == '\n' || next == '\r') {
        bytes.get();
        if (next == '\r' || !afterCarriageReturn) {
          endLine();
        }
      } else if (target == null) {
        readName(bytes.get());
      } else if (atValueStart && next == ' ') {
        bytes.get();
        atValueStart = false;
      } else {
        target.append(bytes, lineLength(bytes), limits);
        atValueStart = false;
      }
      afterCarriageReturn = next == '\r';
    }
  }

  private void readName(byte next) {
    if (next == ':') {
      startValue();
    } else if (name.length() < MAX_NAME) {
      name.append((char) (next & 0xff));
      if (atStreamStart && BYTE_ORDER_MARK.contentEquals(name)) {
        name.setLength(0);
        atStreamStart = false;
      }
    }
  }

  private void startValue() {
    atValueStart = true;
    target = "data".contentEquals(name) ? data : value;
    if (target == data && hasData) {
      data.append(ByteBuffer.wrap(new byte[] {'\n'}), 1, limits);
    }
    hasData |= target == data;
  }

  private void endLine() {
    atStreamStart = false;
    if (target == null && name.isEmpty()) {
      dispatch();
      return;
    } else if (target == null) {
      startValue();
    }
    String text = value.toString(UTF_8);
    switch (name.toString()) {
      case "event" -> type = text;
      case "id" -> pendingId = text.indexOf('\0') < 0 ? text : pendingId;
      case "retry" ->
          retry = text.matches("\\d{1,9}") ? Duration.ofMillis(Long.parseLong(text)) : retry;
      default -> {}
    }
    name.setLength(0);
    value.reset();
    target = null;
  }

  private void dispatch() {
    lastEventId = pendingId == null || pendingId.isEmpty() ? null : pendingId;
    if (!data.isBlank()) {
      listener.accept(type.isEmpty() ? "message" : type, data);
    }
    data.reset();
    hasData = false;
    type = "";
  }

  private static int lineLength(ByteBuffer bytes) {
    int end = bytes.position();
    while (end < bytes.limit() && bytes.get(end) != '\n' && bytes.get(end) != '\r') {
      end++;
    }
    return end - bytes.position();
  }
}
