package dev.chela.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Objects;

/** Turns the fuzzer's bytes into a parser's input, so that it needs no corpus to get far. */
public final class Input {
  private static final int REPEAT = 0xfe;
  private static final int ESCAPE = 0xff;

  private final byte[] data;
  private int at;

  public Input(byte[] data) {
    this.data = data;
  }

  /** Takes a number from 0 to 255. */
  public int number() {
    return at < data.length ? data[at++] & 0xff : 0;
  }

  /**
   * Takes the rest. ASCII stands for itself, and most other bytes for a word of the grammar. One
   * escapes any byte, and one repeats the latest bytes, for long and deep input.
   */
  public byte[] bytes(int maxSize, String... words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    while (at < data.length && out.size() < maxSize) {
      int next = number();
      if (next == REPEAT) {
        byte[] sofar = out.toByteArray();
        int length = Math.min(number() % 32, sofar.length);
        for (int times = 1 << (number() % 14); times > 0 && out.size() < maxSize; times--) {
          out.write(sofar, sofar.length - length, length);
        }
      } else if (next < 0x80 || next == ESCAPE) {
        out.write(next == ESCAPE ? number() : next);
      } else {
        out.writeBytes(words[(next - 0x80) % words.length].getBytes(UTF_8));
      }
    }
    return out.toByteArray();
  }

  public String text(int maxSize, String... words) {
    return new String(bytes(maxSize, words), UTF_8);
  }

  /** Fails if the two differ. */
  public static void same(String rule, Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError(
          rule + "\nexpected: " + show(expected) + "\n but was: " + show(actual));
    }
  }

  private static String show(Object value) {
    return "%.600s".formatted(value).replace("\r", "\\r").replace("\n", "\\n");
  }
}
