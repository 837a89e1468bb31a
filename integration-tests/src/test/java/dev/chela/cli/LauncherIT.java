package dev.chela.cli;

import static dev.chela.cli.Commands.command;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.testing.Checkout;
import dev.chela.testing.Program;
import dev.chela.testing.Program.Output;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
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
    Program add = chela("call", calculator, "add", "a=2", "b=3");
    ExecutorService threads = Executors.newCachedThreadPool();
    StringBuilder errors = new StringBuilder();
    for (Future<Output> launch :
        threads.invokeAll(Collections.<Callable<Output>>nCopies(3, add::run))) {
      assertThat(launch.get().stdout()).as(launch.get().stderr()).isEqualTo("5\n");
      errors.append(launch.get().stderr());
    }
    threads.shutdown();
    assertThat(errors).containsOnlyOnce(BUILDING);

    // Not in the JDK's own archive. Java 17 shares no class of a jar whose path has a space.
    assertThat(add.env("_JAVA_OPTIONS", "-Xlog:class+load:stderr").run().stderr())
        .contains("java.lang.ProcessImpl source: shared objects file");

    File[] archives =
        target.resolve("quick").toFile().listFiles((parent, name) -> name.contains(".jsa"));
    assertThat(archives).singleElement().satisfies(archive -> assertThat(archive).isNotEmpty());
    Files.delete(archives[0].toPath());
    Files.writeString(archives[0].toPath(), "not an archive");
    Files.setLastModifiedTime(
        archives[0].toPath(), Files.getLastModifiedTime(target.resolve("quick/chela.jar")));
    Output five = new Output(0, "5\n", "");
    assertThat(add.run()).isEqualTo(five);

    Path installed = folder.resolve("a package");
    copy(copy.resolve("openclaw-adapter/src/main/dist"), installed);
    copy(target.resolve("quick/lib"), installed.resolve("lib"));
    copy(target.resolve("quick/chela.jar"), installed.resolve("chela.jar"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), installed.resolve("bin/chela"));
    assertThat(command(folder, link, "call", calculator, "add", "a=2", "b=3").run())
        .isEqualTo(five);
  }

  @Test
  void onlyMainSourcesAndPomsMakeABuildStale() throws Exception {
    standInForMavenAndJava("");
    assertThat(launch()).isEqualTo(new Output(0, "quick/chela.jar\n", BUILDING + "maven\n"));
    for (String file :
        List.of("README.md", "examples/pom.xml", "openclaw-adapter/src/test/New.java")) {
      Files.writeString(copy.resolve(file), "changed");
    }
    assertThat(launch().stderr()).isEmpty();
    for (String file :
        List.of("pom.xml", "mcp-client/pom.xml", "mcp-schema/src/main/java/New.java")) {
      Files.writeString(copy.resolve(file), "changed");
      assertThat(launch().stderr()).as(file).startsWith(BUILDING);
    }
    Files.delete(copy.resolve("mcp-schema/src/main/java/New.java"));
    assertThat(launch().stderr()).startsWith(BUILDING);

    Files.writeString(copy.resolve("pom.xml"), "changed");
    Files.writeString(target.resolve("chela.jar"), "from mvn verify");
    assertThat(launch()).isEqualTo(new Output(0, "chela.jar\n", ""));
  }

  @Test
  void anEarlierVersionsModelJarIsNotLoadedBesideTheNewOne() throws Exception {
    String lib = "extensions/minilm/target/quick/lib";
    Path old = Files.createDirectories(copy.resolve(lib)).resolve("mcp-minilm-0.1.0.jar");
    Files.setLastModifiedTime(Files.createFile(old), FileTime.fromMillis(0));
    standInForMavenAndJava(
        "case $* in *minilm*) mkdir -p %s; touch %<s/mcp-minilm-0.2.0.jar ;; esac".formatted(lib));
    assertThat(launch("router").stderr()).contains("embedding model");
    assertThat(copy.resolve(lib).toFile().list()).containsExactly("mcp-minilm-0.2.0.jar");
    assertThat(launch("router").stderr()).isEmpty();
  }

  @Test
  void aFileSavedDuringTheBuildCausesAnother() throws Exception {
    standInForMavenAndJava("sleep 0.05; touch pom.xml");
    launch();
    assertThat(launch().stderr()).startsWith(BUILDING);
  }

  @Test
  void aKilledBuildLeavesNeitherItsLockNorItsJarInUse() throws Exception {
    standInForMavenAndJava("touch openclaw-adapter/target/quick/chela.jar; kill -9 $PPID");
    assertThat(launch().exitCode()).isEqualTo(2);
    assertThat(target.resolve("quick.lock")).isSymbolicLink();
    standInForMavenAndJava("");
    assertThat(launch()).isEqualTo(new Output(0, "quick/chela.jar\n", BUILDING + "maven\n"));
  }

  @Test
  void aFailedBuildExitsWithTwoAndRunsNothing() throws Exception {
    standInForMavenAndJava("exit 1");
    assertThat(launch())
        .isEqualTo(
            new Output(
                2,
                "",
                BUILDING
                    + "maven\nchela: The build failed. It needs a JDK, 17 or later; Maven's output is above.\n"));
  }

  @Test
  void aMissingJavaOrMavenIsNamed() throws Exception {
    Program launch = chela("classpath").env("PATH", folder.toString());
    assertThat(launch.run())
        .isEqualTo(
            new Output(
                2,
                "",
                "chela: Chela has to be built, but mvn is not on the PATH. Install Maven 3.8 or later.\n"));
    assertThat(launch.env("JAVA_HOME", "/no/jdk").run())
        .isEqualTo(
            new Output(
                2,
                "",
                "chela: JAVA_HOME is /no/jdk, which has no bin/java. Point it at a JDK, 17 or later.\n"));
    assertThat(launch.env("JAVA_HOME", "").run())
        .isEqualTo(
            new Output(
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

  private Output launch() {
    return launch("classpath");
  }

  private Output launch(String word) {
    // The input is what a host sends its server, which Maven is not to get.
    return command(folder, "sh", "-c", "echo request | 'my checkout/chela' " + word)
        .env("JAVA_HOME", folder.toString())
        .firstOnPath(folder.resolve("bin"))
        .run();
  }

  /** Keeps the developer's environment, which may tell Maven where its repository is. */
  private Program chela(String... args) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(
        Map.of("JAVA_HOME", System.getProperty("java.home"), "CHELA_CACHE", folder.toString()));
    // The JVM announces these on standard error.
    environment.keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    return new Program(List.of(copy.resolve("chela").toString()), folder, environment).with(args);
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
