package dev.chela.benchmarks.contest;

import dev.chela.mcp.protocol.Json;
import org.jspecify.annotations.Nullable;

/** A contestant has hung, exited, or given a wrong reply. */
class Failure extends RuntimeException {
  /** It does not offer what the workload needs, which is no fault. */
  static final class NotOffered extends Failure {
    NotOffered() {
      super("not offered");
    }
  }

  Failure(String cause) {
    super(cause);
  }

  Failure(String cause, @Nullable Object reply) {
    super(cause + ": " + Json.write(reply).replaceFirst("(?s)(.{200}).+", "$1…"));
  }

  static void unless(boolean condition, String cause) {
    if (!condition) {
      throw new Failure(cause);
    }
  }
}
