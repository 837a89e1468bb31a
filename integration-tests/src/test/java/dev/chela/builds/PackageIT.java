package dev.chela.builds;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.server.McpServer;
import dev.chela.testing.Checkout;
import dev.chela.testing.Program;
import dev.chela.testing.Program.Output;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unpacks the package outside the checkout, in a path with spaces, and uses it. */
class PackageIT {
  private static final String VERSION = McpServer.class.getPackage().getImplementationVersion();
  private static final Path CALCULATOR =
      Checkout.ROOT.resolve("examples/src/main/java/dev/chela/examples/Calculator.java");

  @TempDir static Path folder;
  private static Path home;

  @BeforeAll
  static void unpack() throws IOException {
    Path programs = Files.createDirectory(folder.resolve("my programs"));
    Path tarball = Checkout.ROOT.resolve("openclaw-adapter/target/chela-" + VERSION + ".tar.gz");
    Program.isolated(programs, List.of("tar", "xzf", tarball.toString())).succeed();
    home = programs.resolve("chela-" + VERSION);
  }

  @Test
  void oneFolderHoldsEverything() throws IOException {
    assertThat(names(home.getParent())).containsExactly("chela-" + VERSION);
    assertThat(names(home))
        .filteredOn(name -> !name.startsWith("classes-"))
        .containsExactly("LICENSE", "bin", "chela.jar", "completion", "lib", "model", "repository");
    try (JarFile jar = new JarFile(home.resolve("chela.jar").toFile())) {
      assertThat(names(home.resolve("lib")).stream().map(name -> "lib/" + name))
          .containsExactlyInAnyOrder(
              jar.getManifest().getMainAttributes().getValue("Class-Path").split(" "));
    }
    assertThat(names(home.resolve("model")))
        .contains("mcp-minilm-" + VERSION + ".jar")
        .isEqualTo(names(Checkout.ROOT.resolve("extensions/minilm/target/lib")));
  }

  @Test
  void runsFromAnyFolderThroughAChainOfRelativeLinks() throws IOException {
    Path links = Files.createDirectories(folder.resolve("my links/deep"));
    Files.createSymbolicLink(links.resolve("first"), links.relativize(home.resolve("bin/chela")));
    Files.createSymbolicLink(links.resolve("chela"), Path.of("first"));
    Path bin = Files.createSymbolicLink(folder.resolve("bin"), links);
    Program call =
        Program.isolated(folder, List.of("sh", "-c", "chela call \"$0\" add a=2 b=3"))
            .with(CALCULATOR.toString())
            .firstOnPath(bin)
            .env("JAVA_HOME", System.getProperty("java.home"));
    assertThat(call.run()).isEqualTo(new Output(0, "5\n", ""));
  }

  @ParameterizedTest
  @CsvSource({"chela ins, inspect", "chela mcp uns, unset", "chela call --js, --json"})
  void bashCompletesCommandsAndOptions(String typed, String completed) {
    String script =
        """
        . "$0"; COMP_LINE=$1; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_chela; echo "${COMPREPLY[@]}"
        """;
    Program bash = Program.isolated(folder, List.of("bash", "-c", script));
    assertThat(bash.with(home.resolve("completion/chela.bash").toString(), typed).succeed())
        .isEqualTo(completed + "\n");
  }

  @Test
  void theWindowsLauncherHasCrlfAndTheSameProperties() throws IOException {
    String windows = Files.readString(home.resolve("bin/chela.cmd"));
    assertThat(windows).contains("\r\n").doesNotContainPattern("(?<!\r)\n");
    assertThat(matches("-D([\\w.]+)=", Files.readString(home.resolve("bin/chela"))))
        .filteredOn(name -> !name.matches("chela.(archive|interactive|stderrIsTerminal)"))
        .hasSameElementsAs(matches("-D([\\w.]+)=", windows));
  }

  @Test
  void theRepositoryAndTheBomHaveEveryLibrary() throws IOException {
    List<String> libraries = libraries().stream().map(PackageIT::artifact).toList();
    assertThat(names(home.resolve("repository/dev/chela")))
        .filteredOn(name -> !name.matches("chela-(bom|parent)"))
        .hasSameElementsAs(libraries);
    assertThat(
            matches(
                "<dependency>\\s*<groupId>dev.chela</groupId>\\s*<artifactId>(.+)</artifactId>",
                Files.readString(published("chela-bom", ".pom"))))
        .hasSameElementsAs(libraries);
  }

  @Test
  void eachLibraryIsAModuleNamedForItsPackageWithSourcesAndJavadoc() throws Exception {
    for (Path library : libraries()) {
      String artifact = artifact(library);
      Path jar = published(artifact, ".jar");
      ModuleDescriptor module = ModuleFinder.of(jar).findAll().iterator().next().descriptor();
      assertThat(module.packages())
          .as(artifact)
          .contains(module.name())
          .allMatch(name -> name.startsWith(module.name()));
      assertThat(jar.resolveSibling(jar.getFileName() + ".sha1"))
          .hasContent(
              HexFormat.of()
                  .formatHex(MessageDigest.getInstance("SHA-1").digest(Files.readAllBytes(jar))));

      String top = module.name().replace('.', '/');
      assertThat(entries(published(artifact, "-sources.jar"))).contains(top + "/package-info.java");
      String name = artifact.equals("openclaw-adapter") ? "chela" : artifact + "-" + VERSION;
      assertThat(entries(library.resolve("target/" + name + "-javadoc.jar")))
          .anyMatch(entry -> entry.endsWith(top + "/package-summary.html"))
          .noneMatch(entry -> entry.contains("/internal/"));
    }
  }

  @Test
  void aProjectSetUpAsTheDocsSayBuildsFromThePackageAlone() throws IOException {
    Path project = folder.resolve("project");
    Files.copy(
        CALCULATOR,
        Files.createDirectories(project.resolve("src/main/java")).resolve("Calculator.java"));
    String documented =
        matches("(?s)```xml\n(.*?)```", Files.readString(Checkout.ROOT.resolve("docs/install.md")))
            .stream()
            .collect(joining())
            .replaceFirst("file:[^<]*", home.resolve("repository").toUri().toString());
    Files.writeString(
        project.resolve("pom.xml"),
        """
        <project><modelVersion>4.0.0</modelVersion>
        <groupId>com.acme</groupId><artifactId>calculator</artifactId><version>1</version>
        <properties><maven.compiler.release>17</maven.compiler.release></properties>
        %s</project>
        """
            .formatted(documented));
    // It has all of the usual local repository but Chela.
    Path local = Files.createDirectory(folder.resolve("local"));
    try (Stream<Path> groups = Files.list(Path.of(System.getProperty("maven.repository")))) {
      for (Path group : groups.filter(group -> !group.endsWith("dev")).toList()) {
        Files.createSymbolicLink(local.resolve(group.getFileName()), group);
      }
    }
    String maven = Path.of(System.getProperty("maven.home"), "bin", "mvn").toString();
    new Program(List.of(maven, "-B", "-q", "-Dmaven.repo.local=" + local), project, System.getenv())
        .with("org.apache.maven.plugins:maven-compiler-plugin:3.16.0:compile")
        .succeed();
    assertThat(project.resolve("target/classes/dev/chela/examples/Calculator.class")).exists();
  }

  /** Returns the folders of the modules that users can depend on. */
  private static List<Path> libraries() throws IOException {
    return matches(
            "<module>(chela-cli|(?:mcp-|extensions/|openclaw-).+)</module>",
            Files.readString(Checkout.ROOT.resolve("pom.xml")))
        .stream()
        .map(Checkout.ROOT::resolve)
        .toList();
  }

  private static String artifact(Path library) {
    return (library.getParent().endsWith("extensions") ? "mcp-" : "") + library.getFileName();
  }

  private static Path published(String artifact, String suffix) {
    return home.resolve("repository/dev/chela/" + artifact)
        .resolve(VERSION + "/" + artifact + "-" + VERSION + suffix);
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static List<String> names(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  private static List<String> entries(Path file) throws IOException {
    try (JarFile jar = new JarFile(file.toFile())) {
      return jar.stream().map(ZipEntry::getName).toList();
    }
  }
}
