package dev.chela.mcp.stdio;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds a program as a shell would. The JDK searches the wrong PATH, and knows no PATHEXT. */
final class Executables {
  private Executables() {}

  /** Returns the command with its program made absolute, and safe to hand to the JDK. */
  static List<String> resolve(
      List<String> command, Map<String, String> environment, Path directory, boolean windows)
      throws IOException {
    String program = find(command.get(0), environment, directory, windows).toString();
    String lowerCase = program.toLowerCase(Locale.ROOT);
    boolean script = windows && (lowerCase.endsWith(".cmd") || lowerCase.endsWith(".bat"));
    List<String> resolved = new ArrayList<>(List.of(program));
    for (String argument : command.subList(1, command.size())) {
      resolved.add(script ? quoteForScript(argument) : argument);
    }
    return resolved;
  }

  private static Path find(
      String name, Map<String, String> environment, Path directory, boolean windows)
      throws IOException {
    boolean isPath = name.contains("/") || (windows && name.contains("\\"));
    String inherited = requireNonNullElse(System.getenv("PATH"), "");
    String search = isPath ? "." : variable(environment, "PATH", inherited, windows);
    Path notExecutable = null;
    for (String folder : search.split(windows ? ";" : ":", -1)) {
      for (String fileName : fileNames(name, environment, windows)) {
        // Windows allows quotes around an entry.
        Path file =
            directory.resolve(windows ? folder.replace("\"", "") : folder).resolve(fileName);
        if (folder.isEmpty() || !Files.isRegularFile(file)) {
          continue;
        } else if (windows || Files.isExecutable(file)) {
          return file.toAbsolutePath();
        }
        notExecutable = file;
      }
    }
    throw new IOException(
        notExecutable != null
            ? notExecutable.normalize() + " is not executable"
            : isPath
                ? directory.resolve(name).toAbsolutePath().normalize() + " does not exist"
                : "\"" + name + "\" was not found on the PATH");
  }

  private static List<String> fileNames(
      String name, Map<String, String> environment, boolean windows) {
    if (!windows) {
      return List.of(name);
    }
    // A bare "npx" beside "npx.cmd" is a Unix script, which Windows cannot run.
    List<String> names = new ArrayList<>();
    for (String listed :
        variable(environment, "PATHEXT", ".COM;.EXE;.BAT;.CMD", true).split(";", -1)) {
      String extension = listed.toLowerCase(Locale.ROOT);
      if (!extension.isEmpty()) {
        names.add(name.toLowerCase(Locale.ROOT).endsWith(extension) ? name : name + extension);
      }
    }
    return names;
  }

  private static String variable(
      Map<String, String> environment, String name, String fallback, boolean ignoreCase) {
    return environment.getOrDefault(
        name,
        environment.entrySet().stream()
            .filter(entry -> ignoreCase && entry.getKey().equalsIgnoreCase(name))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(fallback));
  }

  /** A batch file's arguments pass through cmd.exe, which reads some characters as commands. */
  private static String quoteForScript(String argument) throws IOException {
    if (argument.chars().anyMatch(c -> "\"%\r\n".indexOf(c) >= 0)) {
      throw new IOException(
          "a .cmd or .bat file cannot be given an argument with a quote, a percent sign or a line"
              + " break. Pass the value in an environment variable");
    }
    return argument.chars().anyMatch(c -> " \t&|<>^(),;=".indexOf(c) >= 0)
        ? "\"" + argument.replaceAll("(\\\\+)$", "$1$1") + "\""
        : argument;
  }
}
