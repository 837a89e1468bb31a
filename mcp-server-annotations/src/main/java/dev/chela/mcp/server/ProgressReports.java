package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.Meta;
import org.jspecify.annotations.Nullable;

/** Sends one call's progress, which the protocol requires to grow with every notification. */
final class ProgressReports implements Progress {
  private final Call call;
  private final @Nullable Object token;
  private double last = Double.NEGATIVE_INFINITY;

  ProgressReports(Call call) {
    this.call = call;
    token = call.meta().get(Meta.PROGRESS_TOKEN);
  }

  @Override
  public synchronized void report(double done, double total, String message) {
    if ((token instanceof String || token instanceof Number)
        && Double.isFinite(done)
        && done > last) {
      last = done;
      call.notify(
          "notifications/progress",
          JsonObject.builder()
              .put(Meta.PROGRESS_TOKEN, token)
              .put("progress", number(done))
              .putOptional("total", total > 0 && Double.isFinite(total) ? number(total) : null)
              .putOptional("message", message.isEmpty() ? null : message)
              .build());
    }
  }

  /** Counts go out as "3", not "3.0". */
  private static Number number(double value) {
    return value == (long) value ? (Number) (long) value : (Number) value;
  }
}
