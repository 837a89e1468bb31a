package dev.chela.openclaw.cli;

import dev.chela.cli.console.Console;
import java.util.concurrent.Callable;

/** A command of a {@link CommandGroup}. Like OpenClaw's own, it exits with 0 or 1. */
@SuppressWarnings("NullAway.Init") // Its group sets the fields.
abstract class GroupCommand implements Callable<Integer> {
  static final int OK = 0;
  static final int FAILED = 1;

  Console console;
  OpenClaw openClaw;
}
