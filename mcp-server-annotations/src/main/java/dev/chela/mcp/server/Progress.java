package dev.chela.mcp.server;

/**
 * Tells the caller how far a handler has got. Safe for any thread.
 *
 * <p>A report is dropped if the caller did not ask for progress, if the request has ended, or if
 * {@code done} is no greater than in the report before.
 */
@FunctionalInterface
public interface Progress {
  /**
   * Reports progress.
   *
   * @param total the work there is in all, or 0 if that is unknown
   * @param message what is being done, or an empty string
   */
  void report(double done, double total, String message);

  /** Reports progress with no message. */
  default void report(double done, double total) {
    report(done, total, "");
  }
}
