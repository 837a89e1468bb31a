package dev.chela.mcp.protocol;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How severe a log message is, least first. */
public enum LogLevel {
  /** Detail for tracing. */
  DEBUG,
  /** Normal progress. */
  INFO,
  /** Normal, but worth noting. */
  NOTICE,
  /** Something may be wrong. */
  WARNING,
  /** An operation failed. */
  ERROR,
  /** A component failed. */
  CRITICAL,
  /** Someone must act now. */
  ALERT,
  /** The system is unusable. */
  EMERGENCY;

  private final String id = name().toLowerCase(Locale.ROOT);

  /** Returns the level that has this name on the wire, or null. */
  public static @Nullable LogLevel find(@Nullable Object id) {
    for (LogLevel level : values()) {
      if (level.id.equals(id)) {
        return level;
      }
    }
    return null;
  }

  /** Returns the name on the wire, such as {@code info}. */
  public String id() {
    return id;
  }
}
