package dev.chela.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server program that has said, in a line with "at URL", where it listens. */
public final class Listening implements AutoCloseable {
  private final Process process;
  private final BlockingQueue<Optional<String>> unread = new LinkedBlockingQueue<>();
  private final List<String> read = new ArrayList<>();
  private final URI url;

  private Listening(Process process, String urlPattern) {
    this.process = process;
    new Thread(
            () -> {
              try {
                process.inputReader(UTF_8).lines().forEach(line -> unread.add(Optional.of(line)));
              } finally {
                unread.add(Optional.empty());
              }
            })
        .start();
    url = URI.create(await(urlPattern).group(1));
  }

  /** Starts a program, and waits until it listens. */
  public static Listening start(Program program) {
    return start(program, " at (http://\\S+)");
  }

  /** Starts a program, and waits for the URL that the pattern's group matches. */
  public static Listening start(Program program, String urlPattern) {
    try {
      return new Listening(program.builder().redirectErrorStream(true).start(), urlPattern);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns where the program listens. */
  public URI url() {
    return url;
  }

  /** Returns the lines that have been waited for, and those before them. */
  public List<String> output() {
    return List.copyOf(read);
  }

  /** Returns the program's process. */
  public Process process() {
    return process;
  }

  /** Waits for the next line of output that has a match for {@code pattern}. */
  public Matcher await(String pattern) {
    try {
      while (true) {
        String line =
            unread
                .take()
                .orElseThrow(() -> new AssertionError("The server ended after printing " + read));
        read.add(line);
        Matcher matcher = Pattern.compile(pattern).matcher(line);
        if (matcher.find()) {
          return matcher;
        }
      }
    } catch (InterruptedException e) {
      close();
      throw new AssertionError("No " + pattern + " in " + read, e);
    }
  }

  @Override
  public void close() {
    // Through the handle, which leaves the pipe open for its reader to finish.
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }
}
