package dev.chela.cli.commands;

import dev.chela.cli.source.ClassPaths;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The option of every command that starts Java code. */
final class LibraryOption {
  private final OptionSpec classPaths =
      Options.texts(
          "PATH",
          "Jars and folders that the file needs, as for java -cp.",
          "--classpath",
          "--class-path",
          "-cp");

  /** Returns the option, for a command to mix in. */
  CommandSpec spec() {
    return CommandSpec.create().addOption(classPaths);
  }

  List<Path> paths() {
    return ClassPaths.parse(String.join(File.pathSeparator, Options.values(classPaths)));
  }
}
