package dev.chela.mcp.client.catalogue;

import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A catalogue's timeouts, and its back-off after failures.
 *
 * @param idleTimeout null if connections are kept
 */
record Timeouts(
    Duration listWait,
    @Nullable Duration idleTimeout,
    int failuresToPause,
    Duration firstPause,
    Duration longestPause) {
  /** Returns how long a server is left alone after so many failures in a row. */
  Duration pause(int failures) {
    double nanos =
        Math.scalb((double) Threads.nanos(firstPause), Math.max(0, failures - failuresToPause));
    return Duration.ofNanos((long) Math.min(nanos, (double) Threads.nanos(longestPause)));
  }
}
