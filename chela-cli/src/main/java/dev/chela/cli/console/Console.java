package dev.chela.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a command has of its process: the standard streams and the environment. */
public final class Console {
  private static final String ERASE_LINE = "\r\033[K";
  private static final int MAX_STATUS_LENGTH = 78;
  private static final int MIN_SECRET_LENGTH = 8;

  private static final long TICK_MILLIS = 500;

  /** How text can stand out on a terminal. */
  public enum Style {
    HEADING(1),
    BAD(31),
    GOOD(32),
    DOUBTFUL(33);

    private final int code;

    Style(int code) {
      this.code = code;
    }

    String around(String text) {
      return "\033[" + code + "m" + text + "\033[0m";
    }
  }

  public final InputStream in;
  final BufferedReader keyboard;
  public final PrintStream out;
  public final PrintStream err;
  public final Map<String, String> environment;
  private final boolean errIsTerminal;

  /** Whether a person reads standard error and types standard input. */
  public final boolean interactive;

  /** Null until it matters, since asking is slow on some JDKs. */
  public @Nullable Boolean outIsTerminal = false;

  public boolean verbose;

  /** Set on Ctrl-C. Failures after that are not reported. */
  public volatile boolean exiting;

  @GuardedBy("this")
  private final List<String> hidden = new ArrayList<>();

  /** Hides the secrets of the saved server that is in use. */
  public volatile UnaryOperator<String> concealing = text -> text;

  /** What to add when a tool is not found, if the target's tools are filtered. */
  public String unknownToolAdvice = "";

  @GuardedBy("this")
  private boolean showsStatus;

  /** The thread that shows what {@link #busy} was last given, until that is over. */
  @GuardedBy("this")
  private @Nullable Thread ticker;

  /** What the user is typing an answer to, or an empty string. */
  @GuardedBy("this")
  private String prompt = "";

  public Console(
      InputStream in,
      OutputStream out,
      OutputStream err,
      boolean errIsTerminal,
      boolean interactive,
      Map<String, String> environment) {
    this.in = in;
    keyboard = new BufferedReader(new InputStreamReader(in, UTF_8));
    this.out = new PrintStream(out, true, UTF_8);
    this.err = new PrintStream(err, true, UTF_8);
    this.errIsTerminal = errIsTerminal;
    this.interactive = interactive;
    this.environment = environment;
  }

  public static Console system() {
    Console console =
        new Console(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            // Java cannot ask this of standard error alone, so bin/chela does.
            Boolean.getBoolean("chela.stderrIsTerminal"),
            Boolean.getBoolean("chela.interactive"),
            System.getenv());
    console.outIsTerminal = null;
    System.setErr(console.err);
    return console;
  }

  /** Returns whether output may have colour. */
  public boolean hasColour() {
    if (outIsTerminal == null) {
      outIsTerminal = systemHasTerminal();
    }
    return outIsTerminal
        && environment.getOrDefault("NO_COLOR", "").isEmpty()
        && !"dumb".equals(environment.get("TERM"));
  }

  /** Returns text for standard output, in a style if a person is looking. */
  public String styled(Style style, String text) {
    return hasColour() ? style.around(text) : text;
  }

  @SuppressWarnings("SystemConsoleNull") // It is null without a terminal, but for JDK 22 to 24.
  private static boolean systemHasTerminal() {
    java.io.Console terminal = System.console();
    try {
      return terminal != null
          && (Runtime.version().feature() < 22
              || (Boolean) java.io.Console.class.getMethod("isTerminal").invoke(terminal));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("JDK 22 and later have Console.isTerminal", e);
    }
  }

  /** Masks a header's value in messages from now on, since a server's refusal may quote it. */
  public synchronized void hide(String value) {
    // With and without a scheme such as "Bearer". Masking a short value would garble messages.
    for (String secret : List.of(value, value.substring(value.lastIndexOf(' ') + 1))) {
      if (secret.length() >= MIN_SECRET_LENGTH) {
        hidden.add(secret);
      }
    }
  }

  /** Returns a message without the values that {@link #hide} was given. */
  public synchronized String mask(String text) {
    text = concealing.apply(text);
    for (String secret : hidden) {
      text = text.replace(secret, Secrets.MASK);
    }
    return text;
  }

  /** Prints a result, whose lines may hold a server's text. */
  public void print(String text) {
    clearStatus();
    text.lines().map(Console::printable).forEach(out::println);
  }

  /** Reads a line that the user types, or an empty one at the end of the input. */
  public String ask(String question) {
    prompt(question);
    try {
      String line = keyboard.readLine();
      endPrompt(line != null);
      return requireNonNullElse(line, "").strip();
    } catch (IOException e) {
      throw ChelaException.cannotRead("standard input", e);
    }
  }

  /** Prints a message of our own, which may quote a server. */
  public void warn(String message) {
    log(errIsTerminal && hasColour() ? Style.BAD.around("chela:") + " " : "chela: ", message);
  }

  /** Prints lines on standard error, which a terminal will only display. */
  public void log(String text) {
    log("", text);
  }

  private synchronized void log(String label, String text) {
    erase();
    String lines = mask(text).lines().map(Console::printable).collect(Collectors.joining("\n"));
    err.print((prompt.isEmpty() ? "" : "\n") + label + lines + "\n" + prompt);
  }

  /** Shows a prompt, which progress does not overwrite until {@link #endPrompt}. */
  synchronized void prompt(String text) {
    clearStatus();
    prompt = oneLine(text) + " ";
    err.print(prompt);
  }

  /** Takes whether the user ended the line. */
  public synchronized void endPrompt(boolean entered) {
    if (!entered && !prompt.isEmpty()) {
      err.println();
    }
    prompt = "";
  }

  /** Shows a line that the next one replaces, if a person is watching. */
  public synchronized void status(String text) {
    ticker = null;
    draw(text);
  }

  /**
   * Shows what is going on and for how long, if a person is watching and it is not over at once.
   * Another status, a prompt, {@link #print} or {@link #clearStatus} ends it.
   */
  public synchronized void busy(String activity) {
    if (errIsTerminal) {
      erase();
      ticker = new Thread(() -> tick(activity), "chela-progress");
      ticker.setDaemon(true);
      ticker.start();
    }
  }

  private void tick(String activity) {
    try {
      for (int ticks = 1; ; ticks++) {
        Thread.sleep(TICK_MILLIS);
        synchronized (this) {
          if (!Thread.currentThread().equals(ticker)) {
            return;
          }
          long seconds = ticks * TICK_MILLIS / 1000;
          draw(activity + "..." + (seconds == 0 ? "" : " " + seconds + " s"));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @GuardedBy("this")
  private void draw(String text) {
    if (errIsTerminal && prompt.isEmpty()) {
      String line = oneLine(text);
      err.print(ERASE_LINE + line.substring(0, Math.min(line.length(), MAX_STATUS_LENGTH)));
      showsStatus = true;
    }
  }

  public synchronized void clearStatus() {
    ticker = null;
    erase();
  }

  @GuardedBy("this")
  private void erase() {
    if (showsStatus) {
      err.print(ERASE_LINE);
      showsStatus = false;
    }
  }

  /** Returns a server's text as one line that a terminal will only display. */
  public static String oneLine(String text) {
    return printable(text.strip().replaceAll("\\s+", " "));
  }

  /** Spells out the characters that a terminal would obey, or that reorder the text. */
  public static String printable(String line) {
    StringBuilder safe = new StringBuilder();
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      boolean reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
      if (reorders || (Character.isISOControl(c) && c != '\t')) {
        safe.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }
}
