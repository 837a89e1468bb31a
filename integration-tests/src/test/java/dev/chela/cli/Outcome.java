package dev.chela.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** How a program ended. */
record Outcome(int exitCode, String out, String err) {
  /** Describes a program that runs in {@code folder}, with this JVM's Java and a cache there. */
  static ProcessBuilder program(Path folder, Object... command) {
    ProcessBuilder builder = new ProcessBuilder(Stream.of(command).map(Object::toString).toList());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("CHELA_CACHE", folder.resolve("cache").toString());
    // The JVM announces these on standard error.
    builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    return builder.directory(folder.toFile());
  }

  static Outcome of(ProcessBuilder program) throws Exception {
    return of(program.start());
  }

  static Outcome of(Process process) throws Exception {
    process.getOutputStream().close();
    FutureTask<byte[]> err = new FutureTask<>(process.getErrorStream()::readAllBytes);
    new Thread(err).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, new String(err.get(), UTF_8));
  }
}
