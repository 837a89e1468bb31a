package dev.chela.benchmarks.contest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;

/** A child's standard streams, with the times at which bytes went and came. */
final class Lines {
  private static final int PIPE_BYTES = 1 << 16;

  long sentAt;
  long receivedAt;
  private final Child child;
  private byte[] buffer = new byte[PIPE_BYTES];
  private int start;
  private int scanned;
  private int end;

  Lines(Child child) {
    this.child = child;
  }

  void send(String lines) {
    byte[] bytes = lines.getBytes(UTF_8);
    child.expectProgress();
    sentAt = System.nanoTime();
    try {
      child.process.getOutputStream().write(bytes);
      child.process.getOutputStream().flush();
    } catch (IOException e) {
      throw child.gone(1);
    }
  }

  byte[] next(int unanswered) throws IOException {
    child.expectProgress();
    while (!hasLine()) {
      if (!read()) {
        throw child.gone(unanswered);
      }
    }
    byte[] line = Arrays.copyOfRange(buffer, start, scanned);
    start = ++scanned;
    return line;
  }

  boolean hasLine() {
    while (scanned < end && buffer[scanned] != '\n') {
      scanned++;
    }
    return scanned < end;
  }

  private boolean read() throws IOException {
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, end - start);
      end -= start;
      scanned -= start;
      start = 0;
    }
    if (end == buffer.length) {
      buffer = Arrays.copyOf(buffer, end * 2);
    }
    int count =
        child.process.getInputStream().read(buffer, end, Math.min(buffer.length - end, PIPE_BYTES));
    receivedAt = System.nanoTime();
    end += Math.max(count, 0);
    return count >= 0;
  }
}
