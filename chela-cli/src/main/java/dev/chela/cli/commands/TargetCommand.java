package dev.chela.cli.commands;

import dev.chela.cli.console.Console;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/** A command whose words name one server. */
abstract class TargetCommand implements Callable<Integer> {
  final Console console;
  final Host host;
  final TargetOptions target;
  @Mixin CommandSpec targetOptions;

  @Parameters(hidden = true)
  List<String> words = new ArrayList<>();

  TargetCommand(Console console, Host host) {
    this.console = console;
    this.host = host;
    target = new TargetOptions(host);
    targetOptions = target.spec();
  }
}
