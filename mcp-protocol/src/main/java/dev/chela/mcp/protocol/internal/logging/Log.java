package dev.chela.mcp.protocol.internal.logging;

import java.lang.System.Logger.Level;
import java.util.function.Supplier;

/** Logs through {@link System.Logger}, which is looked up late because that takes time. */
public final class Log {
  private Log() {}

  /** Logs what helps only when something is being traced. */
  public static void debug(Supplier<String> message) {
    logger().log(Level.DEBUG, message);
  }

  /** Logs a fault of a peer that was worked around. */
  public static void warn(String message) {
    logger().log(Level.WARNING, message);
  }

  public static void error(String message, Throwable failure) {
    logger().log(Level.ERROR, message, failure);
  }

  /** Runs a user's callback, whose failure must not stop the thread that calls it. */
  public static void guard(String messageOnFailure, Runnable callback) {
    try {
      callback.run();
    } catch (Throwable e) {
      error(messageOnFailure, e);
    }
  }

  private static System.Logger logger() {
    return System.getLogger("dev.chela.mcp");
  }
}
