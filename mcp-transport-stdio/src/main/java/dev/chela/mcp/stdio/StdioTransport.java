package dev.chela.mcp.stdio;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.secrets.SecretVariables;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.secrets.SentSecrets;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reaches a server by starting it as a child process. Immutable; each connection starts a process
 * of its own, and closing the connection ends that process and its descendants.
 */
@CheckReturnValue
public final class StdioTransport implements ClientTransport {
  private static final int MAX_QUOTED = 500;

  private final List<String> command;
  private final @Nullable Path directory;
  private final Map<String, String> environment;
  private final @Nullable Consumer<String> stderr;
  private final @Nullable String displayName;
  final boolean quotesOutput;
  private final UnaryOperator<String> concealing;
  private volatile @Nullable SentSecrets secrets;

  private StdioTransport(
      List<String> command,
      @Nullable Path directory,
      Map<String, String> environment,
      @Nullable Consumer<String> stderr,
      @Nullable String displayName,
      boolean quotesOutput,
      UnaryOperator<String> concealing) {
    this.concealing = concealing;
    this.command = command;
    this.directory = directory;
    this.environment = environment;
    this.stderr = stderr;
    this.displayName = displayName;
    this.quotesOutput = quotesOutput;
  }

  /** Returns a transport that runs a program with arguments. No shell is involved. */
  public static StdioTransport command(String... command) {
    return command(List.of(command));
  }

  /**
   * Returns a transport that runs a program with arguments. No shell is involved. A bare name is
   * looked up on the child's {@code PATH}, with {@code PATHEXT} on Windows.
   *
   * @throws IllegalArgumentException if no program is named
   */
  public static StdioTransport command(List<String> command) {
    if (command.isEmpty() || command.get(0).isBlank()) {
      throw new IllegalArgumentException("The command is empty");
    }
    Map<String, String> inherited = new LinkedHashMap<>(System.getenv());
    SecretVariables.withhold(inherited, command);
    return new StdioTransport(
        List.copyOf(command), null, inherited, null, null, true, line -> line);
  }

  /** Returns a copy that runs in {@code directory}; the default is this process's. */
  public StdioTransport directory(Path directory) {
    requireNonNull(directory);
    return new StdioTransport(
        command, directory, environment, stderr, displayName, quotesOutput, concealing);
  }

  /** Returns a copy that sets one more environment variable. */
  public StdioTransport env(String name, String value) {
    Map<String, String> variables = new LinkedHashMap<>(environment);
    variables.put(name, value);
    return onlyEnv(variables);
  }

  /**
   * Returns a copy that passes on these variables alone; the default is this process's, less
   * Chela's own secrets. The child also gets one named {@code CHELA_CHILD_...}, by which closing
   * finds its descendants.
   */
  public StdioTransport onlyEnv(Map<String, String> variables) {
    return new StdioTransport(
        command, directory, Map.copyOf(variables), stderr, displayName, quotesOutput, concealing);
  }

  /**
   * Returns a copy that hands each line of the child's standard error to {@code listener}; the
   * default logs it at the debug level. A very long line comes in pieces.
   */
  public StdioTransport onStderr(Consumer<String> listener) {
    requireNonNull(listener);
    return new StdioTransport(
        command, directory, environment, listener, displayName, quotesOutput, concealing);
  }

  /** Returns a copy that messages call by this name; the default is the command. */
  public StdioTransport named(String name) {
    return new StdioTransport(
        command, directory, environment, stderr, requireNonNull(name), quotesOutput, concealing);
  }

  /**
   * Returns a copy whose failures do not quote the child's last output, for when {@link #onStderr}
   * has shown it already.
   */
  public StdioTransport withoutQuotedOutput() {
    return new StdioTransport(
        command, directory, environment, stderr, displayName, false, concealing);
  }

  /** Returns a copy that passes the child's output through {@code mask} before quoting it. */
  public StdioTransport concealing(UnaryOperator<String> mask) {
    return new StdioTransport(
        command, directory, environment, stderr, displayName, quotesOutput, requireNonNull(mask));
  }

  @Override
  public Channel open(Receiver receiver, Limits limits) {
    if (directory != null && !Files.isDirectory(directory)) {
      throw new TransportException(
          "Cannot start " + this + ": the working directory " + directory + " does not exist");
    }
    try {
      Path base = directory == null ? Path.of("") : directory;
      ProcessBuilder builder =
          new ProcessBuilder(
                  Executables.resolve(command, environment, base, File.separatorChar == '\\'))
              .directory(directory == null ? null : directory.toFile());
      // Inherited variables are left alone, since their bytes may not survive a round trip as text.
      builder.environment().keySet().retainAll(environment.keySet());
      environment.forEach(
          (name, value) -> {
            if (!value.equals(System.getenv(name))) {
              builder.environment().put(name, value);
            }
          });
      ProcessMark mark = new ProcessMark();
      builder.environment().put(mark.variable, "1");
      OutputTail tail =
          new OutputTail(stderr != null ? stderr : line -> Log.debug(() -> quote(line)));
      return new ChildProcess(builder.start(), mark, this, tail, receiver, limits);
    } catch (IOException | IllegalArgumentException e) {
      throw new TransportException("Cannot start " + this + ": " + e.getMessage(), e);
    }
  }

  /** Returns a line that the child printed, short and with no secret in it. */
  String quote(String line) {
    String masked = secrets().mask(concealing.apply(line));
    return Secrets.mask(
        masked.length() > MAX_QUOTED ? masked.substring(0, MAX_QUOTED) + "..." : masked);
  }

  /** Returns the secrets that the child is given. */
  SentSecrets secrets() {
    SentSecrets known = secrets;
    if (known == null) {
      List<String> values = Secrets.hiddenIn(command);
      environment.forEach(
          (name, value) ->
              values.addAll(
                  Secrets.isSecret(name, value)
                      ? value.lines().toList()
                      : Secrets.hiddenIn(List.of(value.contains("://") ? value : ""))));
      known = new SentSecrets(values);
      secrets = known;
    }
    return known;
  }

  /** Returns the name, or else the command with what looks like a secret masked. */
  @Override
  public String toString() {
    return displayName != null
        ? displayName
        : Secrets.mask(command).stream()
            .map(word -> word.isEmpty() || word.contains(" ") ? "'" + word + "'" : word)
            .collect(Collectors.joining(" ", "`", "`"));
  }
}
