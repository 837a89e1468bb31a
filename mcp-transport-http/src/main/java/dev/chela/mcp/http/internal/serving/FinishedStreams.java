package dev.chela.mcp.http.internal.serving;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.ArrayDeque;

/** Streams that have ended, kept within a budget for clients that missed the end. */
final class FinishedStreams {
  private static final int STREAM_OVERHEAD = 400;

  private record Kept(ResumableStream stream, long bytes, long since) {}

  private final long maxBytes;

  @GuardedBy("this")
  private final ArrayDeque<Kept> kept = new ArrayDeque<>();

  @GuardedBy("this")
  private long keptBytes;

  FinishedStreams(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  synchronized void add(ResumableStream stream, long bytes) {
    kept.add(new Kept(stream, bytes + STREAM_OVERHEAD, System.nanoTime()));
    keptBytes += bytes + STREAM_OVERHEAD;
    // The newest stays however large it is, or a large reply could never be resumed.
    while (keptBytes > maxBytes && kept.size() > 1) {
      forgetOldest();
    }
  }

  /** Forgets those of this age, and those that nobody can resume since their session is over. */
  synchronized void sweep(Duration age) {
    long now = System.nanoTime();
    for (int left = kept.size(); left > 0; left--) {
      Kept oldest = kept.element();
      if (now - oldest.since >= age.toNanos() || oldest.stream.session.isClosed()) {
        forgetOldest();
      } else {
        kept.add(kept.remove());
      }
    }
  }

  synchronized boolean isEmpty() {
    return kept.isEmpty();
  }

  @GuardedBy("this")
  private void forgetOldest() {
    Kept oldest = kept.remove();
    keptBytes -= oldest.bytes;
    oldest.stream.session.forget(oldest.stream);
  }
}
