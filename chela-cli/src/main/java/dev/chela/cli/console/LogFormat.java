package dev.chela.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Prints the SDK's warnings as the command prints its own. */
public final class LogFormat extends Formatter {
  /** Called by {@code java.util.logging} when something is first logged, which is seldom. */
  public LogFormat() {}

  /** Takes effect without loading the logging classes. */
  public static void install() {
    System.setProperty("java.util.logging.config.class", Setup.class.getName());
  }

  @Override
  public String format(LogRecord entry) {
    Throwable thrown = entry.getThrown();
    return "chela: "
        + Console.oneLine(formatMessage(entry) + (thrown == null ? "" : ": " + thrown))
        + "\n";
  }

  /** The configuration class. */
  public static final class Setup {
    /** Called by {@code java.util.logging}. */
    public Setup() throws IOException {
      Handler handler = new ConsoleHandler();
      handler.setEncoding(UTF_8.name());
      handler.setFormatter(new LogFormat());
      Logger.getLogger("").addHandler(handler);
    }
  }
}
