package dev.chela.cli;

import dev.chela.testing.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Describes and starts the programs that these tests run. */
final class Commands {
  private Commands() {}

  /** Returns a program that runs in {@code folder}, with this JVM's Java. */
  static Program command(Path folder, Object... words) {
    return Program.isolated(folder, Stream.of(words).map(Object::toString).toList())
        .env("JAVA_HOME", System.getProperty("java.home"));
  }

  /** Starts a program with pipes, for a test that watches it run. */
  static Process start(Program program) throws IOException {
    return program.builder().start();
  }
}
