package dev.chela.openclaw.cli;

import dev.chela.cli.console.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the package's completion script for bash and zsh. The build runs it. */
final class ShellCompletion {
  private ShellCompletion() {}

  /** Writes the script to the file that the one argument names. */
  public static void main(String[] args) throws IOException {
    CommandLine commands = Chela.commands(Console.system());
    Files.writeString(Path.of(args[0]), AutoComplete.bash("chela", commands).replace("\r\n", "\n"));
  }
}
