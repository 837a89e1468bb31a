package dev.chela.cli.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.cli.ChelaException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and writes class paths: this program's, the SDK's and the user's. */
public final class ClassPaths {
  private ClassPaths() {}

  /** Returns the SDK's jars and their dependencies, without what only the commands need. */
  public static List<Path> sdk() {
    List<Path> own = own();
    if (own.size() == 1) {
      Path jar = own.get(0);
      own =
          Stream.of(manifest(jar, Attributes.Name.CLASS_PATH).split(" ", -1))
              .map(jar::resolveSibling)
              .toList();
    }
    // Maven lists each dependency with all that it brings, in the order of the program's pom.
    return own.stream()
        .takeWhile(entry -> !String.valueOf(entry.getFileName()).startsWith("picocli"))
        .filter(entry -> !String.valueOf(entry.getFileName()).startsWith("chela-cli-"))
        .toList();
  }

  /**
   * Returns the SDK with a user's libraries. Those come before what HTTP brings, so that a program
   * keeps its own SLF4J or Jetty.
   */
  static List<Path> sdkWith(List<Path> libraries) {
    List<Path> path = new ArrayList<>(sdk());
    int http = 0;
    while (http < path.size()
        && !String.valueOf(path.get(http).getFileName()).startsWith("jetty-")) {
      http++;
    }
    path.addAll(http, libraries);
    return path;
  }

  /** Returns the class path that this JVM was started with. */
  public static List<Path> own() {
    return entries(System.getProperty("java.class.path")).toList();
  }

  /**
   * Reads a class path as {@code java -cp} does, where {@code lib/*} means the jars in a folder.
   *
   * @throws ChelaException if an entry does not exist
   */
  public static List<Path> parse(String classPath) {
    List<Path> paths = new ArrayList<>();
    for (Path entry : entries(classPath).toList()) {
      if (entry.endsWith("*")) {
        paths.addAll(jarsIn(requireNonNull(entry.getParent())));
      } else if (Files.exists(entry)) {
        paths.add(entry);
      } else {
        throw new ChelaException("The class path entry " + entry + " does not exist");
      }
    }
    return paths;
  }

  /** Returns the text that {@code java -cp} takes. */
  public static String join(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  /** Returns an attribute of a jar's manifest, or an empty string. */
  public static String manifest(Path jar, Attributes.Name attribute) {
    try (JarFile file = new JarFile(jar.toFile(), false)) {
      Manifest manifest = file.getManifest();
      return manifest == null
          ? ""
          : requireNonNullElse(manifest.getMainAttributes().getValue(attribute), "");
    } catch (IOException e) {
      throw ChelaException.cannotRead(jar, e);
    }
  }

  private static Stream<Path> entries(String classPath) {
    return Stream.of(classPath.split(File.pathSeparator, -1))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath());
  }

  private static List<Path> jarsIn(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw ChelaException.cannotRead(folder, e);
    }
  }
}
