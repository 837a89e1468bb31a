package dev.chela.openclaw.source;

import static java.util.Objects.requireNonNull;

import dev.chela.openclaw.ChelaException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Turns a source file into a program, compiling it only if the cache has no such program yet. */
public final class SourceFile {
  private SourceFile() {}

  /**
   * Returns the program in a source file.
   *
   * @param libraries what the file needs besides the SDK
   * @param cacheFolder the user's cache, which need not exist or be writable
   * @throws CompileException if the file has errors
   * @throws ChelaException if it cannot be read, or this JVM has no compiler
   */
  public static Program compile(Path file, List<Path> libraries, Path cacheFolder) {
    String text = read(file);
    String fileName = String.valueOf(file.getFileName());
    List<Path> classPath = Stream.concat(ClassPaths.sdk().stream(), libraries.stream()).toList();
    Path jar =
        new JarCache(cacheFolder.resolve("classes"))
            .get(key(fileName, text, classPath), () -> compile(file, text, classPath));
    return new Program(fileName, jar, libraries);
  }

  private static Map<String, byte[]> compile(Path file, String text, List<Path> classPath) {
    // Asked here, since without the module the compiling class cannot even be loaded.
    if (ModuleLayer.boot().findModule("jdk.compiler").isEmpty()) {
      throw new ChelaException(
          "Cannot compile "
              + file
              + ": the Java in "
              + System.getProperty("java.home")
              + " is a JRE, with no compiler. Install a JDK, and point JAVA_HOME at it.");
    }
    return Javac.compile(file, text, classPath);
  }

  private static String read(Path file) {
    try {
      String text = Files.readString(file);
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw new ChelaException(file + " is not UTF-8 text. Save it as UTF-8.", e);
    } catch (IOException e) {
      throw ChelaException.cannotRead(file, e);
    }
  }

  /** Returns all that the compiled classes depend on. */
  private static String key(String fileName, String text, List<Path> classPath) {
    StringJoiner key = new StringJoiner("\0");
    key.add(System.getProperty("java.home")).add(System.getProperty("java.runtime.version"));
    for (Path entry : classPath) {
      try (Stream<Path> files = Files.walk(entry, FileVisitOption.FOLLOW_LINKS)) {
        // In a folder such as ".", saving a log or a note must not cause a compilation.
        files
            .filter(file -> file.toString().endsWith(".class") || isJar(entry, file))
            .sorted()
            .map(Path::toFile)
            .forEach(file -> key.add(file + " " + file.length() + " " + file.lastModified()));
      } catch (IOException e) {
        throw ChelaException.cannotRead(entry, e);
      } catch (UncheckedIOException e) {
        throw ChelaException.cannotRead("all of " + entry, requireNonNull(e.getCause()));
      }
    }
    return key.add(fileName).add(text).toString();
  }

  private static boolean isJar(Path entry, Path file) {
    return file.equals(entry) && Files.isRegularFile(file);
  }
}
