package dev.chela.openclaw.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.internal.Secrets;
import dev.chela.openclaw.ChelaException;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.config.SecretReferences;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a command has of its process: the standard streams and the environment. */
final class Console {
  private static final String ERASE_LINE = "\r\033[K";
  private static final int MAX_STATUS_LENGTH = 78;
  private static final int MIN_SECRET_LENGTH = 8;

  final InputStream in;
  final BufferedReader keyboard;
  final PrintStream out;
  final PrintStream err;
  final Map<String, String> environment;
  private final boolean errIsTerminal;

  /** Whether a person reads standard error and types standard input. */
  final boolean interactive;

  boolean verbose;

  /** The OpenClaw profile that the command line names. */
  @Nullable String profile;

  /** Set on Ctrl-C. What fails from then on is no news to the user. */
  volatile boolean exiting;

  private final List<String> hidden = new ArrayList<>();

  /** Hides the secrets of the saved server that is in use. */
  volatile UnaryOperator<String> concealing = text -> text;

  /** What to add when a tool is not found, if the target's tools are filtered. */
  String unknownToolAdvice = "";

  private boolean showsStatus;

  /** What the user is typing an answer to, or an empty string. */
  private String prompt = "";

  Console(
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

  static Console system() {
    Console console =
        new Console(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            // Java cannot ask this of standard error alone, so bin/chela does.
            Boolean.getBoolean("chela.stderrIsTerminal"),
            Boolean.getBoolean("chela.interactive"),
            System.getenv());
    System.setErr(console.err);
    return console;
  }

  /** Masks a header's value in messages from now on, since a server's refusal may quote it. */
  synchronized void hide(String value) {
    // With and without a scheme such as "Bearer". Masking a short value would garble messages.
    for (String secret : List.of(value, value.substring(value.lastIndexOf(' ') + 1))) {
      if (secret.length() >= MIN_SECRET_LENGTH) {
        hidden.add(secret);
      }
    }
  }

  /** Returns a message without the values that {@link #hide} was given. */
  synchronized String mask(String text) {
    text = concealing.apply(text);
    for (String secret : hidden) {
      text = text.replace(secret, Secrets.MASK);
    }
    return text;
  }

  /**
   * Reads a secret from the file that a flag names. A wrong name may be the secret, so is not
   * shown.
   */
  static String secretIn(Path file, String flag) {
    if (!Files.exists(file)) {
      throw new ChelaException(flag + " names a file that does not exist");
    }
    String secret = SecretReferences.inFile(file);
    if (secret.lines().count() > 1) {
      throw new ChelaException(
          file + " has several lines, but " + flag + " takes the secret alone");
    }
    return secret;
  }

  Installation installation() {
    return Installation.find(environment, profile);
  }

  /** Prints a result, whose lines may hold a server's text. */
  void print(String text) {
    text.lines().map(Console::printable).forEach(out::println);
  }

  /** Reads a line that the user types, or an empty one at the end of the input. */
  String ask(String question) {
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
  void warn(String message) {
    log("chela: " + message);
  }

  /** Prints lines on standard error, which a terminal will only display. */
  synchronized void log(String text) {
    clearStatus();
    String lines = mask(text).lines().map(Console::printable).collect(Collectors.joining("\n"));
    err.print((prompt.isEmpty() ? "" : "\n") + lines + "\n" + prompt);
  }

  /** Shows a prompt, which progress does not overwrite until {@link #endPrompt}. */
  synchronized void prompt(String text) {
    clearStatus();
    prompt = oneLine(text) + " ";
    err.print(prompt);
  }

  /** Takes whether the user ended the line. */
  synchronized void endPrompt(boolean entered) {
    if (!entered && !prompt.isEmpty()) {
      err.println();
    }
    prompt = "";
  }

  /** Shows a line that the next one replaces, if a person is watching. */
  synchronized void status(String text) {
    if (errIsTerminal && prompt.isEmpty()) {
      String line = oneLine(text);
      err.print(ERASE_LINE + line.substring(0, Math.min(line.length(), MAX_STATUS_LENGTH)));
      showsStatus = true;
    }
  }

  synchronized void clearStatus() {
    if (showsStatus) {
      err.print(ERASE_LINE);
      showsStatus = false;
    }
  }

  /** Returns a server's text as one line that a terminal will only display. */
  static String oneLine(String text) {
    return printable(text.strip().replaceAll("\\s+", " "));
  }

  /** Spells out the characters that a terminal would obey, or that reorder the text. */
  static String printable(String line) {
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
