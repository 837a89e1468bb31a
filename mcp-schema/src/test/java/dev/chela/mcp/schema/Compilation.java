package dev.chela.mcp.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles source as a user's build would, finding the processor through its service file. */
public final class Compilation {
  public static final String CLASS_PATH = System.getProperty("java.class.path");

  private Compilation() {}

  /** Compiles one file into a folder, which is also on the class path, and loads from there. */
  public static URLClassLoader compile(Path folder, String source, String... options)
      throws IOException {
    Path file = Files.writeString(folder.resolve("Source.java"), source);
    List<String> arguments =
        new ArrayList<>(
            List.of("-d", folder.toString(), "-cp", folder + File.pathSeparator + CLASS_PATH));
    arguments.addAll(List.of("-processorpath", CLASS_PATH));
    arguments.addAll(List.of(options));
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    StringWriter output = new StringWriter();
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
      boolean compiled =
          javac
              .getTask(output, files, null, arguments, null, files.getJavaFileObjects(file))
              .call();
      assertThat(output.toString()).as("the compiler's output").isEmpty();
      assertThat(compiled).isTrue();
    }
    return new URLClassLoader(
        new URL[] {folder.toUri().toURL()}, Compilation.class.getClassLoader());
  }
}
