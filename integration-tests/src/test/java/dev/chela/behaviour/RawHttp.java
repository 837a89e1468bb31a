package dev.chela.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One HTTP/1.1 request on a socket of its own, written by hand. */
final class RawHttp implements AutoCloseable {
  static final String JSON = "Content-Type: application/json";
  static final String BOTH = "Accept: application/json, text/event-stream";

  private final Socket socket;
  private final InputStream in;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private int status;
  private int leftInChunk;

  /** Sends a body that is written with single quotes. A Host header replaces the usual one. */
  RawHttp(String method, URI uri, String body, String... headerLines) {
    try {
      socket = new Socket(uri.getHost(), uri.getPort());
      socket.setSoTimeout(20_000);
      in = new java.io.BufferedInputStream(socket.getInputStream());
      byte[] bytes = body.replace('\'', '"').getBytes(UTF_8);
      List<String> lines = new ArrayList<>(List.of(headerLines));
      if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
        lines.add("Host: " + uri.getAuthority());
      }
      lines.add("Content-Length: " + bytes.length);
      String target = uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
      socket
          .getOutputStream()
          .write(
              (method + " " + target + " HTTP/1.1\r\n" + String.join("\r\n", lines) + "\r\n\r\n")
                  .getBytes(UTF_8));
      socket.getOutputStream().write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int status() {
    if (status == 0) {
      status = Integer.parseInt(line(this::rawByte).substring(9, 12));
      for (String line = line(this::rawByte); !line.isEmpty(); line = line(this::rawByte)) {
        headers.put(line.split(":", 2)[0], line.split(":", 2)[1].strip());
      }
    }
    return status;
  }

  String header(String name) {
    status();
    return headers.get(name);
  }

  JsonObject json() {
    byte[] body = new byte[Integer.parseInt(header("Content-Length"))];
    for (int i = 0; i < body.length; i++) {
      body[i] = (byte) rawByte();
    }
    return (JsonObject) Json.parse(body);
  }

  JsonObject error() {
    return json().object("error");
  }

  /** Returns the next event's fields, passing over comments; or null at the end. */
  Map<String, String> event() {
    status();
    Map<String, String> fields = new HashMap<>();
    for (String line; (line = line(this::chunkedByte)) != null; ) {
      if (line.isEmpty() && !fields.isEmpty()) {
        return fields;
      } else if (line.indexOf(':') > 0) {
        fields.put(line.split(":", 2)[0], line.split(":", 2)[1].strip());
      }
    }
    return null;
  }

  JsonObject message() {
    return JsonObject.parse(event().get("data"));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private int chunkedByte() {
    if (header("Content-Length") != null) {
      return rawByte();
    }
    while (leftInChunk == 0) {
      String size = line(this::rawByte);
      leftInChunk =
          size == null || size.equals("0") ? -1 : size.isEmpty() ? 0 : Integer.parseInt(size, 16);
    }
    if (leftInChunk < 0) {
      return -1;
    }
    leftInChunk--;
    return rawByte();
  }

  private int rawByte() {
    try {
      return in.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String line(java.util.function.IntSupplier source) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next; (next = source.getAsInt()) != '\n'; ) {
      if (next < 0) {
        return null;
      }
      line.write(next);
    }
    return line.toString(UTF_8).stripTrailing();
  }
}
