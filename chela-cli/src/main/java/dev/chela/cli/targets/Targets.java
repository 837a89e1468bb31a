package dev.chela.cli.targets;

import dev.chela.cli.ChelaException;
import dev.chela.cli.source.ClassPaths;
import dev.chela.cli.source.Program;
import dev.chela.cli.source.SourceFile;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.stdio.StdioTransport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.jar.Attributes;
import java.util.stream.Stream;

/**
 * Finds the transport for a target that runs as a child process. {@link Urls} has the others.
 *
 * @param libraries what a {@code .java} or {@code .jar} target needs on its class path
 * @param cacheFolder where compiled source files are kept
 * @param log takes the lines of a server's standard error that the user is to see
 * @param verbose whether the user is to see that of every server, and stack traces
 * @param withhold removes secrets from the environment of a child, given its command
 */
public record Targets(
    List<Path> libraries,
    Path cacheFolder,
    Consumer<String> log,
    boolean verbose,
    BiConsumer<Map<String, String>, List<String>> withhold) {
  /**
   * Returns the transport to a {@code .java} or {@code .jar} file, compiling the former.
   *
   * @throws ChelaException if it cannot be read or compiled
   */
  public ClientTransport named(String target) {
    if (target.toLowerCase(Locale.ROOT).endsWith(".java")) {
      Program program = SourceFile.compile(Path.of(target), libraries, cacheFolder);
      return java(target, program.javaArguments(verbose));
    }
    return java(target, jarArguments(Path.of(target)));
  }

  /**
   * Returns the transport to the server that a command line starts.
   *
   * @throws ChelaException if the line cannot be split into words
   */
  public ClientTransport command(String commandLine) {
    if (!libraries.isEmpty()) {
      throw new ChelaException("--classpath is for a .java or .jar target, not for --stdio");
    }
    StdioTransport child = child(ShellWords.split(commandLine));
    return verbose ? new LoggedChild(child, log) : child.onStderr(line -> {});
  }

  private StdioTransport child(List<String> command) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    withhold.accept(environment, command);
    return StdioTransport.command(command).onlyEnv(environment);
  }

  private List<String> jarArguments(Path jar) {
    String mainClass = ClassPaths.manifest(jar, Attributes.Name.MAIN_CLASS);
    if (mainClass.isEmpty()) {
      throw new ChelaException(jar + " cannot be run: its manifest names no Main-Class");
    }
    List<Path> classPath = Stream.concat(Stream.of(jar), libraries.stream()).toList();
    return libraries.isEmpty()
        ? List.of("-jar", jar.toString())
        : List.of("-cp", ClassPaths.join(classPath), mainClass);
  }

  private ClientTransport java(String target, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // bin/chela hands on the options that it started this JVM with.
    String options = System.getProperty("chela.jvmOptions", "");
    command.addAll(options.isBlank() ? List.of() : ShellWords.split(options));
    String archive = System.getProperty("chela.archive");
    // The JVM would give up class sharing altogether for an archive of another class path.
    if (archive != null && arguments.contains(Program.class.getName())) {
      command.add("-XX:SharedArchiveFile=" + archive);
    }
    command.addAll(arguments);
    return new LoggedChild(child(command).named(target), log);
  }
}
