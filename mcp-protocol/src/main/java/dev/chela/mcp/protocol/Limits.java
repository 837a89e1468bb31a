package dev.chela.mcp.protocol;

import com.google.errorprone.annotations.CheckReturnValue;

/**
 * Bounds on the messages that a server or client takes in. A message beyond one is refused with an
 * error that names it, and the connection carries on.
 *
 * @param maxMessageBytes the size of one message
 * @param maxDepth how deep arrays and objects may nest, 1,000 at most
 */
@CheckReturnValue
public record Limits(int maxMessageBytes, int maxDepth) {
  /** 32 MiB a message, and 256 levels of nesting. */
  public static final Limits DEFAULT = new Limits(32 << 20, 256);

  /**
   * Checks the bounds.
   *
   * @throws IllegalArgumentException if one is out of range
   */
  public Limits {
    if (maxMessageBytes < 1 || maxMessageBytes > 1 << 30) {
      throw new IllegalArgumentException(
          "maxMessageBytes must be from 1 to 1 GiB, but was " + maxMessageBytes);
    }
    if (maxDepth < 1 || maxDepth > Json.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "maxDepth must be from 1 to " + Json.MAX_DEPTH + ", but was " + maxDepth);
    }
  }

  /** Returns these limits with another message size. */
  public Limits withMaxMessageBytes(int bytes) {
    return new Limits(bytes, maxDepth);
  }

  /** Returns these limits with another depth. */
  public Limits withMaxDepth(int levels) {
    return new Limits(maxMessageBytes, levels);
  }
}
