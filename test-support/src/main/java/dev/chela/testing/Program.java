package dev.chela.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.stdio.StdioTransport;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A command with its working directory and its whole environment: to run to its end, or to talk to
 * as a server.
 */
public record Program(List<String> command, Path directory, Map<String, String> environment) {
  /** How a program ended, and what it printed. */
  public record Output(int exitCode, String stdout, String stderr) {}

  /**
   * Returns a program whose home, working and temporary directory is {@code home}. It inherits only
   * {@code PATH}, so it finds none of the developer's settings or keys.
   */
  public static Program isolated(Path home, List<String> command) {
    return new Program(
        command,
        home,
        Map.of(
            "PATH", System.getenv("PATH"),
            "HOME", home.toString(),
            "TMPDIR", home.toString(),
            "NO_COLOR", "1",
            "DO_NOT_TRACK", "1"));
  }

  /** Returns a copy with more arguments. */
  public Program with(String... arguments) {
    return new Program(
        Stream.concat(command.stream(), Stream.of(arguments)).toList(), directory, environment);
  }

  /** Returns a copy with one more environment variable. */
  public Program env(String name, String value) {
    Map<String, String> variables = new HashMap<>(environment);
    variables.put(name, value);
    return new Program(command, directory, variables);
  }

  /** Returns a copy that looks for commands in {@code folder} first. */
  public Program firstOnPath(Path folder) {
    return env("PATH", folder + File.pathSeparator + environment.get("PATH"));
  }

  /** Returns a transport that starts the program as a server. */
  public StdioTransport transport() {
    return StdioTransport.command(command).directory(directory).onlyEnv(environment);
  }

  /** Returns what starts the program, for a test that watches it run. */
  public ProcessBuilder builder() {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder;
  }

  /** Runs the program with no input. If the test times out, the program is ended. */
  public Output run() {
    ProcessBuilder builder = builder();
    try {
      Path stdout = Files.createTempFile("chela", ".out");
      Path stderr = Files.createTempFile("chela", ".err");
      try {
        builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile());
        return new Output(
            await(builder.start()), Files.readString(stdout), Files.readString(stderr));
      } finally {
        Files.delete(stdout);
        Files.delete(stderr);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs the program, requires exit code 0, and returns its standard output. */
  public String succeed() {
    Output output = run();
    assertThat(output.exitCode()).as("%s gave %s", command, output).isZero();
    return output.stdout();
  }

  private int await(Process process) throws IOException {
    process.getOutputStream().close();
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      Thread.currentThread().interrupt();
      throw new AssertionError(command + " did not end in time", e);
    }
  }
}
