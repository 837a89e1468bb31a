package dev.chela.cli.source;

import dev.chela.cli.ChelaException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.FileVisitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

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
    List<Path> classPath = ClassPaths.sdkWith(libraries);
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
    stamp(ClassPaths.own().get(0), key);
    for (Path entry : classPath) {
      stamp(entry, key);
    }
    return key.add(fileName).add(text).toString();
  }

  /** Adds the size and time of a jar, or of the class files in a folder. */
  private static void stamp(Path entry, StringJoiner key) {
    FileVisitor<Path> visitor =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            // In a folder such as ".", saving a log or a note must not cause a compilation.
            if (file.equals(entry) || file.toString().endsWith(".class")) {
              key.add(
                  file + " " + attributes.size() + " " + attributes.lastModifiedTime().toMillis());
            }
            return FileVisitResult.CONTINUE;
          }

          /** The compiler cannot read it either, and says so if that matters. */
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) {
            return FileVisitResult.CONTINUE;
          }
        };
    try {
      Files.walkFileTree(entry, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    } catch (IOException e) {
      throw ChelaException.cannotRead(entry, e);
    }
  }
}
