package dev.chela.cli.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.server.McpServer;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * A compiled source file.
 *
 * @param fileName the source file's name, without its folder
 * @param jar its classes
 * @param libraries what it needs besides the SDK
 */
public record Program(String fileName, Path jar, List<Path> libraries) {
  /** The jar's entry that names the file's top-level classes, one a line. */
  static final String TOP_LEVEL_CLASSES = "META-INF/chela/top-level-classes";

  /** The system property that has a child JVM print stack traces. */
  private static final String VERBOSE = "chela.verbose";

  /** Runs the program that {@link #javaArguments} describes, in a JVM of its own. */
  public static void main(String[] args) {
    try {
      new Program(args[0], Path.of(args[1]), ClassPaths.parse(args[2])).run();
    } catch (ChelaException e) {
      System.err.println(e.getMessage());
      if (Boolean.getBoolean(VERBOSE)) {
        e.printStackTrace();
      }
      System.exit(2);
    }
  }

  /** Returns the arguments with which {@code java} serves this program on stdio. */
  public List<String> javaArguments(boolean verbose) {
    return List.of(
        "-D" + VERBOSE + "=" + verbose,
        "-cp",
        ClassPaths.join(ClassPaths.own()),
        Program.class.getName(),
        fileName,
        jar.toString(),
        ClassPaths.join(libraries));
  }

  /**
   * Takes over this JVM's standard streams and runs the program. It returns only if the program's
   * own {@code main} does.
   *
   * @param args what {@code main}, or else {@link McpServer#run}, is given
   * @throws ChelaException if the program has nothing to serve, or fails as it starts
   */
  public void run(String... args) {
    McpServer.claimStdout();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      byte[] names = zip.getInputStream(zip.getEntry(TOP_LEVEL_CLASSES)).readAllBytes();
      ClassLoader loader = loader();
      Thread.currentThread().setContextClassLoader(loader);
      EntryPoint.of(fileName, new String(names, UTF_8).lines().toList(), loader).start(args);
    } catch (IOException e) {
      throw ChelaException.cannotRead(jar, e);
    }
  }

  private ClassLoader loader() throws IOException {
    List<Path> path = new ArrayList<>(List.of(jar));
    // Sharing the SDK that is already loaded starts faster. But that copy could not see libraries
    // which it looks for by name, and the program's own would hide the user's versions of them.
    ClassLoader parent = Program.class.getClassLoader();
    if (!libraries.isEmpty()) {
      path.addAll(ClassPaths.sdkWith(libraries));
      parent = ClassLoader.getPlatformClassLoader();
    }
    URL[] urls = new URL[path.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = path.get(i).toUri().toURL();
    }
    return libraries.isEmpty() ? new OwnFirst(urls, parent) : new URLClassLoader(urls, parent);
  }

  /** Asking the parent first for a program's own class would open every jar, Jetty's included. */
  private static final class OwnFirst extends URLClassLoader {
    OwnFirst(URL[] urls, ClassLoader parent) {
      super(urls, parent);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      return findLoadedClass(name) == null
              && findResource(name.replace('.', '/') + ".class") != null
          ? findClass(name)
          : super.loadClass(name, resolve);
    }

    @Override
    public @Nullable URL getResource(String name) {
      URL own = findResource(name);
      return own != null ? own : super.getResource(name);
    }
  }
}
