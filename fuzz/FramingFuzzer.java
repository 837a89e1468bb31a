package dev.chela.mcp.stdio;

import static dev.chela.fuzz.Input.same;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.chela.fuzz.Input;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Each line gives one message however the bytes arrive, and a message survives being sent on. */
public final class FramingFuzzer {
  private static final String[] WORDS = {
    "\n{\"jsonrpc\":\"2.0\",\"method\":\"m\"",
    "\n{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}",
    "\n{\"jsonrpc\":\"2.0\",\"error\":{\"code\":1}",
    "\n{\"jsonrpc\":\"2.0\"",
    "}\n",
    ",\"params\":{}",
    ",\"params\":1",
    ",\"id\":\"x\"",
    ",\"id\":1.0",
    ",\"id\":1.5",
    ",\"id\":null",
    "{\"jsonrpc\":\"2.0\"",
    ",\"id\":1",
    ",\"id\":",
    ",\"method\":\"m\"",
    ",\"params\":{",
    ",\"result\":{",
    ",\"error\":{",
    "\"code\":",
    "\"message\":",
    "\"a\":",
    "}",
    "}}\n",
    "\r\n",
    "[",
    "]",
    "null",
    "true",
    "1.5",
    "e999999999",
    "-0.0",
    "\"x\"",
    "\\ud83d",
    "\\u0000",
    "😀",
    "\uFEFF",
    "99999999999",
    "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"a\":"
  };

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    Input input = new Input(data);
    int size = input.number();
    // Only the largest sizes make the reader's buffer grow, and they are slow.
    Limits limits = new Limits(size == 255 ? 70_000 : 1 + size * 8, 1 + input.number());
    int piece = 1 + input.number();
    byte[] bytes = input.bytes(size == 255 ? 150_000 : 3000, WORDS);

    List<String> expected = new ArrayList<>();
    for (String line : new String(bytes, ISO_8859_1).split("\n", -1)) {
      byte[] content = line.replaceFirst("^[ \t\r]+", "").getBytes(ISO_8859_1);
      if (content.length > 0) {
        Message message = Message.decode(content, 0, content.length, limits);
        expected.add(describe(message));
        survivesSending(message);
      }
    }
    same("Read at once", expected, read(bytes, Integer.MAX_VALUE, limits));
    same("Read in pieces", expected, read(bytes, piece, limits));
  }

  private static void survivesSending(Message message) {
    byte[] sent = message.encode();
    same("No line break is sent", -1, new String(sent, ISO_8859_1).indexOf('\n'));
    Message again = Message.decode(sent, 0, sent.length, Limits.DEFAULT);
    same("Round trip", Json.write(message.toJson()), Json.write(again.toJson()));
  }

  private static List<String> read(byte[] bytes, int piece, Limits limits) throws IOException {
    LineReader reader =
        new LineReader(
            new ByteArrayInputStream(bytes) {
              @Override
              public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, piece));
              }
            },
            limits);
    List<String> messages = new ArrayList<>();
    for (Message message; (message = reader.next()) != null; ) {
      messages.add(describe(message));
    }
    return messages;
  }

  /** A syntax error's text is Jackson's, whose columns may count from the start of the buffer. */
  private static String describe(Message message) {
    return message instanceof Message.Malformed bad
        ? "Malformed " + bad.id() + " " + bad.isResponse() + " " + bad.error().code()
        : Json.write(message.toJson());
  }
}
