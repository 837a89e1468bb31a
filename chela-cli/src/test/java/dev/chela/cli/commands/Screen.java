package dev.chela.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.cli.console.Console;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.Map;

/** What a command printed, and how it ended. */
record Screen(int exitCode, String out, String err) {
  static Screen of(Map<String, String> environment, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(InputStream.nullInputStream(), out, err, false, false, environment);
    return new Screen(
        new Cli(console, new PlainHost()).execute(args), out.toString(UTF_8), err.toString(UTF_8));
  }
}
