package dev.chela.cli.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import dev.chela.cli.ChelaException;
import dev.chela.mcp.schema.processor.JavadocProcessor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles one source file in memory. */
final class Javac {
  /** Linking each string concatenation at run time would slow the server's start. */
  private static final List<String> OPTIONS =
      List.of("-g", "-parameters", "-XDstringConcat=inline");

  private static final Pattern MISSING_CLASS =
      Pattern.compile(
          "symbol: +(class |variable \\p{Lu}\\p{Ll})|error: package \\S+ does not exist");

  private Javac() {}

  /** Returns the files of a jar, by name. */
  static Map<String, byte[]> compile(Path file, String text, List<Path> classPath) {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StringWriter report = new StringWriter();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
      files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
      // Else sources on the class path are compiled too, and the cache would miss their changes.
      files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
      Output output = new Output(files);
      JavacTask task =
          (JavacTask)
              compiler.getTask(report, output, null, OPTIONS, null, List.of(new Input(file, text)));
      // From Java 23 on, the compiler runs no processor that it merely finds.
      task.setProcessors(List.of(new JavadocProcessor()));
      task.setLocale(Locale.ROOT);
      StringJoiner classes = new StringJoiner("\n");
      task.addTaskListener(
          new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
              if (event.getKind() == TaskEvent.Kind.ANALYZE && event.getTypeElement() != null) {
                classes.add(event.getTypeElement().getQualifiedName());
              }
            }
          });
      if (!task.call()) {
        throw new CompileException(
            report.toString().stripTrailing() + hint(file, report.toString()));
      }
      output.written.put(Program.TOP_LEVEL_CLASSES, classes.toString().getBytes(UTF_8));
      return output.written;
    } catch (IOException e) {
      throw new ChelaException("Cannot compile " + file + ": " + e.getMessage(), e);
    }
  }

  private static String hint(Path file, String report) {
    return MISSING_CLASS.matcher(report).find()
        ? "\nOnly "
            + file.getFileName()
            + " is compiled. If a missing class is in another file, move it into this one, or compile it and give its folder or jar with --classpath."
        : "";
  }

  private static final class Input extends SimpleJavaFileObject {
    private final Path file;
    private final String text;

    Input(Path file, String text) {
      super(file.toUri(), Kind.SOURCE);
      this.file = file;
      this.text = text;
    }

    @Override
    public String getName() {
      return file.toString();
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }

    /** Lets a public class have any name, whatever the file is called. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return !simpleName.endsWith("-info");
    }
  }

  private static final class Output extends ForwardingJavaFileManager<StandardJavaFileManager> {
    final Map<String, byte[]> written = new TreeMap<>();

    Output(StandardJavaFileManager files) {
      super(files);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
      return file(className.replace('.', '/') + kind.extension, kind);
    }

    @Override
    public FileObject getFileForOutput(
        Location location, String packageName, String name, FileObject sibling) {
      String folder = packageName.isEmpty() ? "" : packageName.replace('.', '/') + "/";
      return file(folder + name, JavaFileObject.Kind.OTHER);
    }

    @Override
    public boolean isSameFile(FileObject a, FileObject b) {
      return a.toUri().equals(b.toUri());
    }

    private JavaFileObject file(String name, JavaFileObject.Kind kind) {
      return new SimpleJavaFileObject(URI.create("jar:/" + URLEncoder.encode(name, UTF_8)), kind) {
        @Override
        public OutputStream openOutputStream() {
          return new ByteArrayOutputStream() {
            @Override
            public void close() {
              written.put(name, toByteArray());
            }
          };
        }
      };
    }
  }
}
