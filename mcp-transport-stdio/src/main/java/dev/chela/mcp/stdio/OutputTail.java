package dev.chela.mcp.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.internal.logging.Log;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Drains a child's standard error, and keeps the last lines for when it fails. */
final class OutputTail {
  private static final int MAX_LINE = 8192;
  private static final int MAX_KEPT_LINES = 20;

  private final Consumer<String> listener;

  @GuardedBy("this")
  private final Deque<String> lastLines = new ArrayDeque<>();

  OutputTail(Consumer<String> listener) {
    this.listener = listener;
  }

  /** Reads to the end. A child whose pipe filled up would stop. */
  void drain(InputStream stderr) {
    StringBuilder line = new StringBuilder();
    char[] chars = new char[MAX_LINE];
    try (Reader reader = new InputStreamReader(stderr, UTF_8)) {
      for (int count; (count = reader.read(chars)) >= 0; ) {
        for (int i = 0; i < count; i++) {
          if (chars[i] == '\n' || line.append(chars[i]).length() == MAX_LINE) {
            emit(line);
          }
        }
      }
    } catch (IOException e) {
      // The child has been ended.
    }
    if (!line.isEmpty()) {
      emit(line);
    }
  }

  synchronized void keep(String line) {
    if (line.isBlank()) {
      return;
    } else if (lastLines.size() == MAX_KEPT_LINES) {
      lastLines.removeFirst();
    }
    lastLines.add(line);
  }

  synchronized List<String> lastLines() {
    return List.copyOf(lastLines);
  }

  private void emit(StringBuilder line) {
    String text = line.toString().stripTrailing();
    line.setLength(0);
    keep(text);
    Log.guard("The stderr listener failed", () -> listener.accept(text));
  }
}
