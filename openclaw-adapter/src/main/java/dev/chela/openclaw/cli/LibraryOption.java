package dev.chela.openclaw.cli;

import dev.chela.openclaw.source.ClassPaths;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option of every command that starts Java code. */
final class LibraryOption {
  @Option(
      names = {"--classpath", "--class-path", "-cp"},
      paramLabel = "PATH",
      description = "Jars and folders that the file needs, as for java -cp.")
  private List<String> classPaths = new ArrayList<>();

  List<Path> paths() {
    return ClassPaths.parse(String.join(File.pathSeparator, classPaths));
  }
}
