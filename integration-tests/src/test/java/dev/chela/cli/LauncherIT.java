package dev.chela.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.testing.Checkout;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher of a copy of the checkout, in a path with spaces. */
@Timeout(300)
class LauncherIT {
  private static final String BUILDING =
      "chela: Building, because there is no build as new as the sources.\n";

  @TempDir Path folder;
  private Path copy;
  private Path target;

  @BeforeEach
  void copyCheckout() throws IOException {
    copy = folder.resolve("my checkout");
    target = copy.resolve("openclaw-adapter/target");
    copy(Checkout.ROOT, copy);
  }

  @Test
  void launchesAtOnceShareOneBuildThatCanThenBePackaged() throws Exception {
    String calculator = "my checkout/examples/src/main/java/dev/chela/examples/Calculator.java";
    List<Process> launches = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      launches.add(chela("call", calculator, "add", "a=2", "b=3").start());
    }
    StringBuilder errors = new StringBuilder();
    for (Process launch : launches) {
      Outcome outcome = Outcome.of(launch);
      assertThat(outcome.out()).as(outcome.err()).isEqualTo("5\n");
      errors.append(outcome.err());
    }
    assertThat(errors).containsOnlyOnce(BUILDING);

    ProcessBuilder traced = chela("call", calculator, "add", "a=2", "b=3");
    traced.environment().put("_JAVA_OPTIONS", "-Xlog:class+load:stderr");
    assertThat(Outcome.of(traced).err())
        .contains("picocli.CommandLine source: shared objects file", "McpServer source: shared objects file");

    File[] archives =
        target.resolve("quick").toFile().listFiles((parent, name) -> name.contains(".jsa"));
    assertThat(archives).singleElement().satisfies(archive -> assertThat(archive).isNotEmpty());
    Files.delete(archives[0].toPath());
    Files.writeString(archives[0].toPath(), "not an archive");
    Files.setLastModifiedTime(
        archives[0].toPath(), Files.getLastModifiedTime(target.resolve("quick/chela.jar")));
    Outcome five = new Outcome(0, "5\n", "");
    assertThat(Outcome.of(chela("call", calculator, "add", "a=2", "b=3"))).isEqualTo(five);

    Path installed = folder.resolve("a package");
    copy(copy.resolve("openclaw-adapter/src/main/dist"), installed);
    copy(target.resolve("quick/lib"), installed.resolve("lib"));
    copy(target.resolve("quick/chela.jar"), installed.resolve("chela.jar"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), installed.resolve("bin/chela"));
    assertThat(Outcome.of(Outcome.program(folder, link, "call", calculator, "add", "a=2", "b=3")))
        .isEqualTo(five);
  }

  @Test
  void onlyMainSourcesAndPomsMakeABuildStale() throws Exception {
    standInForMavenAndJava("");
    assertThat(launch()).isEqualTo(new Outcome(0, "quick/chela.jar\n", BUILDING + "maven\n"));
    for (String file :
        List.of("README.md", "examples/pom.xml", "openclaw-adapter/src/test/New.java")) {
      Files.writeString(copy.resolve(file), "changed");
    }
    assertThat(launch().err()).isEmpty();
    for (String file :
        List.of("pom.xml", "mcp-client/pom.xml", "mcp-schema/src/main/java/New.java")) {
      Files.writeString(copy.resolve(file), "changed");
      assertThat(launch().err()).as(file).startsWith(BUILDING);
    }
    Files.delete(copy.resolve("mcp-schema/src/main/java/New.java"));
    assertThat(launch().err()).startsWith(BUILDING);

    Files.writeString(copy.resolve("pom.xml"), "changed");
    Files.writeString(target.resolve("chela.jar"), "from mvn verify");
    assertThat(launch()).isEqualTo(new Outcome(0, "chela.jar\n", ""));
  }

  @Test
  void aFileSavedDuringTheBuildCausesAnother() throws Exception {
    standInForMavenAndJava("sleep 0.05; touch pom.xml");
    launch();
    assertThat(launch().err()).startsWith(BUILDING);
  }

  @Test
  void aKilledBuildLeavesNeitherItsLockNorItsJarInUse() throws Exception {
    standInForMavenAndJava("touch openclaw-adapter/target/quick/chela.jar; kill -9 $PPID");
    assertThat(launch().exitCode()).isEqualTo(2);
    assertThat(target.resolve("quick.lock")).isSymbolicLink();
    standInForMavenAndJava("");
    assertThat(launch()).isEqualTo(new Outcome(0, "quick/chela.jar\n", BUILDING + "maven\n"));
  }

  @Test
  void aFailedBuildExitsWithTwoAndRunsNothing() throws Exception {
    standInForMavenAndJava("exit 1");
    assertThat(launch())
        .isEqualTo(
            new Outcome(
                2,
                "",
                BUILDING
                    + "maven\nchela: The build failed. It needs a JDK, 17 or later; Maven's output is above.\n"));
  }

  @Test
  void aMissingJavaOrMavenIsNamed() throws Exception {
    ProcessBuilder launch = chela("classpath");
    launch.environment().put("PATH", folder.toString());
    assertThat(Outcome.of(launch))
        .isEqualTo(
            new Outcome(
                2,
                "",
                "chela: Chela has to be built, but mvn is not on the PATH. Install Maven 3.8 or later.\n"));
    launch.environment().put("JAVA_HOME", "/no/jdk");
    assertThat(Outcome.of(launch))
        .isEqualTo(
            new Outcome(
                2,
                "",
                "chela: JAVA_HOME is /no/jdk, which has no bin/java. Point it at a JDK, 17 or later.\n"));
    launch.environment().remove("JAVA_HOME");
    assertThat(Outcome.of(launch))
        .isEqualTo(
            new Outcome(
                2,
                "",
                "chela: java is not on the PATH. Install a JDK, 17 or later, or set JAVA_HOME.\n"));
  }

  /** Makes a Maven that runs {@code during} and leaves a jar, and a Java that names its jar. */
  private void standInForMavenAndJava(String during) throws IOException {
    script(
        "mvn",
        "echo maven; cat; mkdir -p openclaw-adapter/target/quick\n"
            + during
            + "\ntouch openclaw-adapter/target/quick/chela.jar");
    script(
        "java",
        "while [ $# -gt 0 ] && [ \"$1\" != -jar ]; do shift; done; echo \"${2##*/target/}\"");
  }

  private void script(String name, String text) throws IOException {
    Path file = Files.createDirectories(folder.resolve("bin")).resolve(name);
    assertThat(Files.writeString(file, "#!/bin/sh\n" + text + "\n").toFile().setExecutable(true))
        .isTrue();
  }

  private Outcome launch() throws Exception {
    ProcessBuilder launch = chela("classpath");
    launch.environment().put("JAVA_HOME", folder.toString());
    launch.environment().put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
    // Maven is not to get this, which is what a host sends its server.
    return Outcome.of(launch.redirectInput(copy.resolve("LICENSE").toFile()));
  }

  private ProcessBuilder chela(String... args) {
    return Outcome.program(
        folder, Stream.concat(Stream.of(copy.resolve("chela")), Stream.of(args)).toArray());
  }

  private static void copy(Path from, Path to) throws IOException {
    if (!Files.isDirectory(from)) {
      Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES);
      return;
    }
    Files.createDirectories(to);
    for (String name : from.toFile().list()) {
      if (!Set.of("target", ".git", "node_modules").contains(name)) {
        copy(from.resolve(name), to.resolve(name));
      }
    }
  }
}
