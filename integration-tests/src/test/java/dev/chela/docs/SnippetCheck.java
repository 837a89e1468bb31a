package dev.chela.docs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.processor.JavadocProcessor;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import org.objenesis.ObjenesisHelper;

/** Compiles a page's Java blocks as a user's build would, and builds a server of each handler. */
final class SnippetCheck {
  private final Page page;
  private final Path classes;

  /** The line of the block that each compiled class came from. */
  private final Map<String, Integer> origins = new TreeMap<>();

  private SnippetCheck(Page page, Path classes) {
    this.page = page;
    this.classes = classes;
  }

  /** Returns what is wrong with the page's blocks. Class files go to the empty {@code classes}. */
  static List<String> problems(Page page, Path classes) throws IOException, ClassNotFoundException {
    SnippetCheck check = new SnippetCheck(page, classes);
    List<String> errors = check.compile();
    return errors.isEmpty() ? check.buildServers() : errors;
  }

  private List<String> compile() throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    List<String> options =
        List.of(
            "--release",
            "17",
            "-d",
            classes.toString(),
            "-cp",
            System.getProperty("java.class.path"));
    try (JavaFileManager files =
        recordingOrigins(javac.getStandardFileManager(found, null, UTF_8))) {
      JavaCompiler.CompilationTask task =
          javac.getTask(null, files, found, options, null, Snippet.of(page.javaBlocks()));
      task.setProcessors(List.of(new JavadocProcessor()));
      task.call();
    }
    return found.getDiagnostics().stream()
        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
        .map(error -> page.at(error.getLineNumber(), error.getMessage(Locale.ROOT)))
        .toList();
  }

  private JavaFileManager recordingOrigins(JavaFileManager files) {
    return new ForwardingJavaFileManager<>(files) {
      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String name, JavaFileObject.Kind kind, FileObject source)
          throws IOException {
        if (source instanceof Snippet snippet) {
          origins.put(name, snippet.line());
        }
        return super.getJavaFileForOutput(location, name, kind, source);
      }
    };
  }

  private List<String> buildServers() throws IOException, ClassNotFoundException {
    List<String> problems = new ArrayList<>();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      for (Map.Entry<String, Integer> origin : origins.entrySet()) {
        Class<?> type = loader.loadClass(origin.getKey());
        if (isHandler(type)) {
          try {
            // No constructor runs, so a class may ask for a database or anything else.
            McpServer.builder("docs", "1").add(ObjenesisHelper.newInstance(type)).build();
          } catch (DeclarationException e) {
            problems.add(page.at(origin.getValue(), e.getMessage()));
          }
        }
      }
    }
    return problems;
  }

  private static boolean isHandler(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers())
        && Stream.of(type.getDeclaredMethods())
            .flatMap(method -> Stream.of(method.getAnnotations()))
            .map(annotation -> annotation.annotationType().getPackageName())
            .anyMatch(Tool.class.getPackageName()::equals);
  }
}
