package dev.chela.openclaw.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.cli.console.Console;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.Map;

/** What a command printed, and how it ended. */
record Screen(int exitCode, String out, String err) {
  static Screen of(boolean terminal, Map<String, String> environment, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(InputStream.nullInputStream(), out, err, terminal, false, environment);
    console.outIsTerminal = terminal;
    return new Screen(Chela.execute(console, args), out.toString(UTF_8), err.toString(UTF_8));
  }
}
