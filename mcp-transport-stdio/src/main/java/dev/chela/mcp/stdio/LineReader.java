package dev.chela.mcp.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one message a line, in time linear in its size. For one thread at a time. */
final class LineReader {
  /** A pipe gives no more at once, and a larger read makes the JVM allocate native memory. */
  private static final int READ_SIZE = 1 << 16;

  private static final int MAX_IDLE_BUFFER = 4 << 20;
  private static final int MAX_QUOTED = 8192;

  private final InputStream in;
  private final Limits limits;
  private byte[] buffer = new byte[READ_SIZE];

  /** The next line begins at start, has no line break before scanned, and is read up to end. */
  private int start;

  private int scanned;
  private int end;
  private String malformedLine = "";

  LineReader(InputStream in, Limits limits) {
    this.in = in;
    this.limits = limits;
  }

  /** Returns whether {@link #next} has a message without reading. */
  boolean hasLine() {
    while (start < end && isBlank(buffer[start])) {
      start++;
    }
    scanned = lineEnd(Math.max(start, scanned), end);
    return scanned < end;
  }

  /** Returns the next message, or null at the end. The last line needs no line break. */
  @Nullable Message next() throws IOException {
    while (!hasLine()) {
      if (end - start > limits.maxMessageBytes()) {
        return skipOversized();
      } else if (!fill()) {
        return start == end ? null : take();
      }
    }
    return take();
  }

  /** Returns the last line that was not a message, without its middle if it is long. */
  String malformedLine() {
    return malformedLine;
  }

  private Message take() {
    Message message = Message.decode(buffer, start, scanned - start, limits);
    if (message instanceof Message.Malformed) {
      noteMalformed();
    }
    start = scanned;
    return message;
  }

  private void noteMalformed() {
    int head = Math.min(scanned - start, MAX_QUOTED);
    int tail = Math.min(scanned - start - head, MAX_QUOTED);
    malformedLine =
        (new String(buffer, start, head, UTF_8) + new String(buffer, scanned - tail, tail, UTF_8))
            .strip();
  }

  private Message skipOversized() throws IOException {
    noteMalformed();
    InputStream line = new RestOfLine();
    Message message = Message.oversized(line, limits);
    line.transferTo(OutputStream.nullOutputStream());
    return message;
  }

  private boolean fill() throws IOException {
    int kept = end - start;
    if (start > 0) {
      byte[] old = buffer;
      if (buffer.length > MAX_IDLE_BUFFER && kept < READ_SIZE) {
        buffer = new byte[READ_SIZE];
      }
      System.arraycopy(old, start, buffer, 0, kept);
      scanned -= start;
      start = 0;
      end = kept;
    }
    if (end == buffer.length) {
      buffer = Arrays.copyOf(buffer, (int) Math.min(2L * end, limits.maxMessageBytes() + 1L));
    }
    int count = in.read(buffer, end, Math.min(buffer.length - end, READ_SIZE));
    end += Math.max(count, 0);
    return count >= 0;
  }

  private int lineEnd(int from, int to) {
    byte[] bytes = buffer;
    for (int i = from; i < to; i++) {
      if (bytes[i] == '\n') {
        return i;
      }
    }
    return to;
  }

  private static boolean isBlank(byte b) {
    return b == '\n' || b == '\r' || b == ' ' || b == '\t';
  }

  /** The current line, consumed as it is read so that it never has to fit in memory. */
  private final class RestOfLine extends InputStream {
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (start == end && !fill()) {
        return -1;
      }
      int count = lineEnd(start, Math.min(end, start + length)) - start;
      System.arraycopy(buffer, start, into, offset, count);
      start += count;
      scanned = start;
      return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }
  }
}
