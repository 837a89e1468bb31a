package dev.chela.cli.commands;

import dev.chela.cli.console.Console;
import dev.chela.cli.source.ClassPaths;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    description = "Print the SDK's class path, for javac and editors.",
    footer = {
      "%nExample:",
      "  javac -proc:full -cp \"$(chela classpath)\" -d out Calculator.java",
      "  java -cp \"out:$(chela classpath)\" Calculator"
    })
record ClasspathCommand(Console console) implements Callable<Integer> {

  @Override
  public Integer call() {
    console.out.println(ClassPaths.join(ClassPaths.sdk()));
    return Cli.OK;
  }
}
