package dev.chela.docs;

import com.sun.source.util.JavacTask;
import com.tngtech.archunit.core.domain.JavaClass;
import dev.chela.testing.ProductClasses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** A Java block of the docs, made into a source file whose line numbers are the page's. */
final class Snippet extends SimpleJavaFileObject {
  static final String PACKAGE = "snippets";

  /** The variables that a block may use without declaring them. */
  private static final List<String> VARIABLES =
      List.of(
          "String[] args",
          "dev.chela.mcp.server.McpServer server",
          "dev.chela.mcp.client.McpClient client",
          "dev.chela.mcp.protocol.transport.ClientTransport transport");

  /** What a block with no imports of its own may use, beside the SDK's public packages. */
  private static final List<String> IMPORTS =
      List.of(
          "java.io.*",
          "java.math.*",
          "java.net.*",
          "java.net.http.*",
          "java.nio.charset.*",
          "java.nio.file.*",
          "java.time.*",
          "java.util.*",
          "java.util.concurrent.*",
          "java.util.concurrent.atomic.*",
          "java.util.function.*",
          "java.util.stream.*",
          "org.jspecify.annotations.*",
          "org.junit.jupiter.api.Test",
          "static org.assertj.core.api.Assertions.assertThat",
          "static org.junit.jupiter.api.Assertions.*");

  private static final String IMPLIED_IMPORTS =
      Stream.concat(IMPORTS.stream(), sdkPackages())
          .map(name -> "import " + name + ";")
          .collect(Collectors.joining());

  /** The package and import lines at the top of a block, with the comments among them. */
  private static final Pattern HEADER =
      Pattern.compile("\\A(?:(?:\\s|//.*)*+(?:package|import) [^;]+;)*");

  /** What a block holds, in the order in which that is tried. */
  private enum Form {
    TYPES("", ""),
    STATEMENTS("class %s extends Variables { void run() throws Throwable {", "}}"),
    MEMBERS("class %s extends Variables {", "}");

    private final String before;
    private final String after;

    Form(String before, String after) {
      this.before = before;
      this.after = after;
    }
  }

  private final Page.Block block;
  private final Form form;
  private final String sharedImports;

  private Snippet(Page.Block block, Form form, String sharedImports) {
    super(URI.create("string:///" + wrapper(block) + ".java"), Kind.SOURCE);
    this.block = block;
    this.form = form;
    this.sharedImports = sharedImports;
  }

  /** Returns the sources for a page's blocks, which see each other's types. */
  static List<Snippet> of(List<Page.Block> blocks) {
    List<Snippet> snippets = blocks.stream().map(Snippet::inBestForm).toList();
    String shared =
        snippets.stream()
            .filter(snippet -> snippet.form == Form.MEMBERS)
            .map(snippet -> "import static " + PACKAGE + "." + wrapper(snippet.block) + ".*;")
            .collect(Collectors.joining("", "import dev.chela.examples.*;", ""));
    String variables =
        VARIABLES.stream().collect(Collectors.joining(";", "class Variables {", ";}"));
    return Stream.concat(
            Stream.of(new Snippet(new Page.Block(1, variables), Form.TYPES, "")),
            snippets.stream().map(snippet -> new Snippet(snippet.block, snippet.form, shared)))
        .toList();
  }

  int line() {
    return block.line();
  }

  @Override
  public String getCharContent(boolean ignoreEncodingErrors) {
    String header = HEADER.matcher(block.code()).results().findFirst().orElseThrow().group();
    return ("package " + PACKAGE + ";" + sharedImports)
        + (header.matches("(?sm).*^import .*") ? "" : IMPLIED_IMPORTS)
        + "\n".repeat(block.line() - 1)
        + header.replaceFirst("(?m)^package [^;]+;", "")
        + form.before.formatted(wrapper(block))
        + block.code().substring(header.length())
        + form.after;
  }

  /** A block may hold any number of public types, under any names. */
  @Override
  public boolean isNameCompatible(String simpleName, Kind kind) {
    return !simpleName.endsWith("-info");
  }

  /** If no form parses, the one that gets furthest has the error that the author needs. */
  private static Snippet inBestForm(Page.Block block) {
    Snippet best = null;
    long furthest = -1;
    for (Form form : Form.values()) {
      Snippet snippet = new Snippet(block, form, "");
      long reached = snippet.firstSyntaxError();
      if (reached > furthest) {
        best = snippet;
        furthest = reached;
      }
    }
    return best;
  }

  /** Returns the line of the first syntax error, or the greatest number if there is none. */
  private long firstSyntaxError() {
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    try {
      ((JavacTask)
              ToolProvider.getSystemJavaCompiler()
                  .getTask(
                      null,
                      null,
                      found,
                      List.of("-source", "17", "-proc:none"),
                      null,
                      List.of(this)))
          .parse();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found.getDiagnostics().stream()
        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
        .mapToLong(Diagnostic::getLineNumber)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private static String wrapper(Page.Block block) {
    return "Line" + block.line();
  }

  private static Stream<String> sdkPackages() {
    return ProductClasses.ALL.stream()
        .map(JavaClass::getPackageName)
        .filter(name -> !name.matches(".*\\.(internal|processor|cli|examples|conformance)\\b.*"))
        .distinct()
        .map(name -> name + ".*");
  }
}
