package dev.chela.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One HTTP/1.1 request on a socket of its own, written by hand. */
public final class RawHttp implements AutoCloseable {
  public static final String JSON = "Content-Type: application/json";
  public static final String BOTH = "Accept: application/json, text/event-stream";

  private final Socket socket;
  private final InputStream in;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private int status;
  private int leftInChunk;
  private int bytesRead;

  /** Sends a body that is written with single quotes. A Host header replaces the usual one. */
  public RawHttp(String method, URI uri, String body, String... headerLines) {
    this(uri);
    send(request(method, uri, body, headerLines));
  }

  /** Connects, and sends nothing yet. */
  public RawHttp(URI uri) {
    try {
      socket = new Socket(uri.getHost(), uri.getPort());
      socket.setSoTimeout(20_000);
      in = new java.io.BufferedInputStream(socket.getInputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String request(String method, URI uri, String body, String... headerLines) {
    List<String> lines = new ArrayList<>(List.of(headerLines));
    lines.add("Content-Length: " + body.getBytes(UTF_8).length);
    return head(method, uri, lines.toArray(String[]::new)) + body.replace('\'', '"');
  }

  public static String head(String method, URI uri, String... headerLines) {
    List<String> lines = new ArrayList<>(List.of(headerLines));
    if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
      lines.add("Host: " + uri.getAuthority());
    }
    String target = uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
    return method + " " + target + " HTTP/1.1\r\n" + String.join("\r\n", lines) + "\r\n\r\n";
  }

  public RawHttp send(String text) {
    try {
      socket.getOutputStream().write(text.getBytes(UTF_8));
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Goes on to the connection's next response, once this one has been read whole. */
  public RawHttp next() {
    if (leftInChunk < 0) {
      line(this::rawByte);
    }
    status = 0;
    leftInChunk = 0;
    bytesRead = 0;
    headers.clear();
    return this;
  }

  public int status() {
    if (status == 0) {
      status = Integer.parseInt(line(this::rawByte).substring(9, 12));
      for (String line = line(this::rawByte); !line.isEmpty(); line = line(this::rawByte)) {
        headers.put(line.split(":", 2)[0], line.split(":", 2)[1].strip());
      }
    }
    return status;
  }

  public String header(String name) {
    status();
    return headers.get(name);
  }

  public JsonObject json() {
    byte[] body = new byte[Integer.parseInt(header("Content-Length"))];
    for (int i = 0; i < body.length; i++) {
      body[i] = (byte) rawByte();
    }
    return (JsonObject) Json.parse(body);
  }

  public JsonObject error() {
    return json().object("error");
  }

  /** Returns the next event's fields, passing over comments; or null at the end. */
  public Map<String, String> event() {
    status();
    Map<String, String> fields = new HashMap<>();
    for (String line; (line = line(this::chunkedByte)) != null; ) {
      if (Thread.currentThread().isInterrupted()) {
        // Comments keep the socket from timing out, so the test's own timeout has to end this.
        throw new AssertionError("No event came");
      } else if (line.isEmpty() && !fields.isEmpty()) {
        return fields;
      } else if (line.indexOf(':') > 0) {
        fields.put(line.split(":", 2)[0], line.split(":", 2)[1].strip());
      }
    }
    return null;
  }

  public JsonObject message() {
    return JsonObject.parse(event().get("data"));
  }

  /** Returns the messages up to the end of the response, whether it is a stream or JSON. */
  public List<JsonObject> rest() {
    if (!header("Content-Type").startsWith("text/event-stream")) {
      return List.of(json());
    }
    List<JsonObject> messages = new ArrayList<>();
    for (Map<String, String> event; (event = event()) != null; ) {
      if (!event.getOrDefault("data", "").isEmpty()) {
        messages.add(JsonObject.parse(event.get("data")));
      }
    }
    return messages;
  }

  /** Returns whether a stream stays open, and brings no event, for a moment. */
  public boolean isSilent() throws IOException {
    socket.setSoTimeout(300);
    try {
      event();
      return false;
    } catch (UncheckedIOException e) {
      return e.getCause() instanceof SocketTimeoutException;
    } finally {
      socket.setSoTimeout(20_000);
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private int chunkedByte() {
    if (header("Content-Length") != null) {
      return bytesRead++ < Integer.parseInt(header("Content-Length")) ? rawByte() : -1;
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
