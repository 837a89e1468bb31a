package dev.chela.mcp.http.internal.sse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.Message;
import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes server-sent events. */
public final class EventWriter {
  private EventWriter() {}

  /** Returns a message as an event. Its JSON has no line break in it, so it is one data line. */
  public static byte[] event(@Nullable String id, Message message) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(256);
    out.writeBytes(
        ((id == null ? "" : "id: " + id + "\n") + "event: message\ndata: ").getBytes(UTF_8));
    Json.write(message.toJson(), out);
    out.write('\n');
    out.write('\n');
    return out.toByteArray();
  }

  /** Returns an event with no data, which gives a client an id to resume from. */
  public static byte[] empty(String id, int retryMillis) {
    return ("id: " + id + "\nretry: " + retryMillis + "\ndata:\n\n").getBytes(UTF_8);
  }
}
