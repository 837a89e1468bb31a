package dev.chela.openclaw.cli;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the package's completion script for bash and zsh. The build runs it. */
final class ShellCompletion {
  private ShellCompletion() {}

  /** Writes the script to the file that the one argument names. */
  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Constructor<Chela> program = Chela.class.getDeclaredConstructor(Console.class);
    Method parser = Chela.class.getDeclaredMethod("parser", String[].class);
    program.setAccessible(true);
    parser.setAccessible(true);
    // With no arguments, the parser has every command.
    CommandLine commands =
        (CommandLine) parser.invoke(program.newInstance(Console.system()), (Object) new String[0]);
    Files.writeString(Path.of(args[0]), AutoComplete.bash("chela", commands).replace("\r\n", "\n"));
  }
}
