package dev.chela.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where the tests find the project's own files, and outside data that may lie beside it. */
public final class Checkout {
  /** The project's top folder. */
  public static final Path ROOT = root();

  private Checkout() {}

  /** Tests run in their module's folder, which is one or two below the top. */
  private static Path root() {
    Path parent = Path.of("").toAbsolutePath().getParent();
    return parent.endsWith("extensions") ? parent.getParent() : parent;
  }

  /** Returns a file or folder of outside data, which may not exist. */
  public static Path shared(String path) {
    return ROOT.resolveSibling("shared").resolve(path);
  }

  /** Returns the command that runs a class of the test class path in a JVM of its own. */
  public static List<String> java(Class<?> main, String... jvmOptions) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(List.of(jvmOptions));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    return command;
  }
}
