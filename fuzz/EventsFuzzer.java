package dev.chela.mcp.http.internal.sse;

import static dev.chela.fuzz.Input.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.fuzz.Input;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The reader agrees with a plain reading of the HTML standard, however the bytes arrive. */
public final class EventsFuzzer {
  private static final String[] WORDS = {
    "data", "data: ", "event:", "id:", "retry:", "\n", "\n\n", "\r", "\r\n", ":", "\uFEFF", "é",
    "250"
  };

  public static void fuzzerTestOneInput(byte[] data) {
    Input input = new Input(data);
    Limits small = Limits.DEFAULT.withMaxMessageBytes(1 + input.number());
    int piece = 1 + input.number();
    byte[] bytes = input.bytes(4000, WORDS);

    List<String> expected = standard(new String(bytes, UTF_8));
    same("Read at once", expected, read(bytes, bytes.length, Limits.DEFAULT));
    same("Read in pieces", expected, read(bytes, piece, Limits.DEFAULT));
    same("Under a limit", read(bytes, bytes.length, small), read(bytes, piece, small));
  }

  private static List<String> read(byte[] bytes, int piece, Limits limits) {
    List<String> seen = new ArrayList<>();
    EventReader reader =
        new EventReader(
            limits,
            (type, data) -> {
              same("The limit holds", true, data.size() <= limits.maxMessageBytes());
              seen.add(type + "=" + data.toString(UTF_8));
            });
    try {
      for (int at = 0; at < bytes.length; at += piece) {
        reader.read(ByteBuffer.wrap(bytes, at, Math.min(piece, bytes.length - at)));
      }
    } catch (McpException e) {
      seen.add(e.getMessage());
    }
    seen.add(reader.lastEventId + " " + reader.retry);
    return seen;
  }

  /** Leaves out what the reader ignores on purpose: blank events, and waits of over 11 days. */
  private static List<String> standard(String stream) {
    List<String> seen = new ArrayList<>();
    StringBuilder data = new StringBuilder();
    String type = "";
    String id = "";
    String lastId = null;
    Duration retry = null;
    String[] lines = stream.substring(stream.startsWith("\uFEFF") ? 1 : 0).split("\r\n|\r|\n", -1);
    for (String line : List.of(lines).subList(0, lines.length - 1)) {
      if (line.isEmpty()) {
        lastId = id.isEmpty() ? null : id;
        if (!data.toString().trim().isEmpty()) {
          seen.add((type.isEmpty() ? "message" : type) + "=" + data.substring(1));
        }
        data.setLength(0);
        type = "";
      }
      String[] field = line.split(": ?", 2);
      String value = field.length == 2 ? field[1] : "";
      switch (field[0]) {
        case "data" -> data.append('\n').append(value);
        case "event" -> type = value;
        case "id" -> id = value.contains("\0") ? id : value;
        case "retry" ->
            retry = value.matches("[0-9]{1,9}") ? Duration.ofMillis(Long.parseLong(value)) : retry;
        default -> {}
      }
    }
    seen.add(lastId + " " + retry);
    return seen;
  }
}
