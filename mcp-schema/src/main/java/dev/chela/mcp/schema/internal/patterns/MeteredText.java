package dev.chela.mcp.schema.internal.patterns;

/** Text that a regular expression may read only so often, since backtracking can take for ever. */
public final class MeteredText implements CharSequence {
  private static final long BASE_READS = 10_000;
  private static final long READS_PER_CHARACTER = 1_000;

  /** Thrown out through the matcher. */
  public static final class Exhausted extends RuntimeException {}

  private final CharSequence text;
  private long reads;

  public MeteredText(CharSequence text) {
    this.text = text;
    reads = BASE_READS + READS_PER_CHARACTER * text.length();
  }

  @Override
  public char charAt(int index) {
    if (--reads < 0) {
      throw new Exhausted();
    }
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.subSequence(start, end);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
