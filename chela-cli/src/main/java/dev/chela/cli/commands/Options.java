package dev.chela.cli.commands;

import static java.util.Objects.requireNonNullElse;

import dev.chela.cli.source.ClassPaths;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Declares the options of {@code chela call}, which scripts and models run over and over. They have
 * no annotations, because the JVM would spend a fifth of that command's time on reading them.
 */
public final class Options {
  private Options() {}

  /** Returns an option that takes one text. */
  static OptionSpec text(String label, String description, String... names) {
    return OptionSpec.builder(names)
        .type(String.class)
        .paramLabel(label)
        .description(description)
        .build();
  }

  /** Returns an option that takes a text, and may be repeated. */
  static OptionSpec texts(String label, String description, String... names) {
    return OptionSpec.builder(names)
        .type(List.class)
        .auxiliaryTypes(String.class)
        .paramLabel(label)
        .description(description)
        .build();
  }

  /** Returns the option of every command that starts Java code. */
  static OptionSpec classPath() {
    String description = "Jars and folders that the file needs, as for java -cp.";
    return texts("PATH", description, "--classpath", "--class-path", "-cp");
  }

  /** Returns the jars and folders that a {@link #classPath} option was given. */
  static List<Path> paths(OptionSpec classPath) {
    return ClassPaths.parse(String.join(File.pathSeparator, values(classPath)));
  }

  /** Returns the texts that were given. */
  static List<String> values(ArgSpec repeated) {
    return requireNonNullElse(repeated.<List<String>>getValue(), List.of());
  }
}
