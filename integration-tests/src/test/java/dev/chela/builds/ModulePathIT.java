package dev.chela.builds;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.testing.Checkout;
import dev.chela.testing.Listening;
import dev.chela.testing.Program;
import java.io.File;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs an application as a named module, with nothing on the class path. */
class ModulePathIT {
  private static final String CORE =
      "mcp-(protocol|schema|transport-stdio|server-annotations|client)-.*"
          + "|jackson-(core-3|databind-3|annotations).*|json-schema-validator-3.*|slf4j-api-.*"
          + "|jspecify-.*";
  private static final String HTTP =
      "|mcp-transport-http-.*|jetty-(server|client|http|io|util|alpn-client|compression)-.*";

  @TempDir static Path folder;

  @BeforeAll
  static void compile() {
    Path source = Checkout.ROOT.resolve("integration-tests/src/test/projects/modular");
    jdk("javac")
        .with("-d", "app", "-p", jars(CORE), "--processor-path", jars(CORE))
        .with(source + "/module-info.java", source + "/com/acme/app/App.java")
        .succeed();
  }

  @Test
  void itsClientCallsItsServerOnStdio() {
    Program server = app(CORE).with("--transport", "stdio");

    assertWorked(app(CORE).with(server.command().toArray(String[]::new)).succeed());
  }

  @Test
  void httpIsFoundOnTheModulePath() throws Exception {
    Program app = app(CORE + HTTP);
    try (Listening server =
        Listening.start(app.with("--transport", "streamable-http", "--port", "0"))) {
      assertWorked(app.with(server.url().toString()).succeed());
    }
  }

  @Test
  void internalsAreExportedOnlyToChela() {
    Path[] libraries =
        Stream.of(jars("mcp-(?!core|json|\\d).*\\.jar").split(File.pathSeparator))
            .map(Path::of)
            .toArray(Path[]::new);

    assertThat(ModuleFinder.of(libraries).findAll())
        .map(module -> module.descriptor())
        .filteredOn(module -> module.name().startsWith("dev.chela."))
        .hasSizeGreaterThan(9)
        .noneMatch(module -> module.isAutomatic())
        .flatMap(module -> module.exports())
        .allMatch(export -> export.isQualified() == export.source().contains(".internal"));
  }

  private static void assertWorked(String output) {
    assertThat(output).containsSubsequence("false", "Price a line.", "{\"total\":6}", "$.text");
  }

  private static Program app(String jars) {
    return jdk("java")
        .with("-p", "app" + File.pathSeparator + jars(jars), "-m", "com.acme.app/com.acme.app.App");
  }

  private static Program jdk(String tool) {
    return Program.isolated(
        folder, List.of(Path.of(System.getProperty("java.home"), "bin", tool).toString()));
  }

  private static String jars(String names) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(jar -> new File(jar).getName().matches(names))
        .collect(joining(File.pathSeparator));
  }
}
