package dev.chela.cli;

import static dev.chela.cli.Commands.command;
import static dev.chela.cli.Commands.start;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.testing.Checkout;
import dev.chela.testing.Program;
import dev.chela.testing.Program.Output;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs this checkout's launcher as a user would. */
@Timeout(120)
class CommandLineIT {
  private static final Path CHELA = Checkout.ROOT.resolve("chela");
  private static final Path CALCULATOR =
      Checkout.ROOT.resolve("examples/src/main/java/dev/chela/examples/Calculator.java");
  private static final Path JDK = Path.of(System.getProperty("java.home"), "bin");

  @TempDir static Path folder;

  @BeforeAll
  static void writeServer() throws Exception {
    Files.writeString(
        folder.resolve("Tools.java"),
        """
        import dev.chela.mcp.server.*;

        class Tools {
          /** Repeats. */
          @Tool
          String repeat(String text, int times) {
            return text.repeat(times);
          }

          /** Works for three seconds. */
          @Tool
          String work(boolean report, Progress progress) throws InterruptedException {
            for (int i = 1; i <= 30; i++) {
              Thread.sleep(100);
              if (report) {
                progress.report(i, 30);
              }
            }
            return "done";
          }

          /** Starts a process and waits for it. */
          @Tool
          void hang() throws Exception {
            Process sleep = new ProcessBuilder("sleep", "300").start();
            System.out.println("hanging");
            sleep.waitFor();
          }
        }
        """);
    // If the launcher has to build, it says so now and not in a test.
    assertThat(chela("--version").run().stdout()).matches("chela \\d+\\.\\d+\\.\\d+\\S*\n");
  }

  @Test
  void callsTheCalculatorThroughALinkFromAnotherFolder() throws Exception {
    Path link = Files.createSymbolicLink(folder.resolve("a link"), folder.relativize(CHELA));
    assertThat(command(folder, link, "call", CALCULATOR, "add", "a=2", "b=3").run())
        .isEqualTo(new Output(0, "5\n", ""));
  }

  @Test
  void runServesAFileWithNoMain() {
    Program run = chela("run", "Tools.java", "--transport", "stdio");
    try (McpClient client = McpClient.connect(run.transport())) {
      assertThat(client.server().info().name()).isEqualTo("Tools");
      assertThat(client.callTool("repeat", Map.of("text", "é", "times", 2)).text()).isEqualTo("éé");
    }
  }

  @Test
  void runServesAFileOfOnlyResourcesAndPrompts() throws IOException {
    Files.writeString(
        folder.resolve("Texts.java"),
        """
        import dev.chela.mcp.server.*;
        class Pages { @Resource("page://{name}") String page(String name) { return "On " + name; } }
        class Openers { @Prompt String greet(String name) { return "Greet " + name; } }
        """);
    try (McpClient client = McpClient.connect(chela("run", "Texts.java").transport())) {
      assertThat(client.readResource("page://crabs").get(0).text()).isEqualTo("On crabs");
      assertThat(client.getPrompt("greet", Map.of("name", "Zoë")).messages().get(0).text())
          .isEqualTo("Greet Zoë");
    }
  }

  @Test
  void runPassesTransportOptionsToMainAndLetsItsThreadsFinish() throws Exception {
    Files.writeString(
        folder.resolve("Prints.java"),
        """
        class Prints {
          static { System.out.println("early"); }
          public static void main(String[] args) {
            Thread main = Thread.currentThread();
            new Thread(() -> {
              while (main.isAlive()) { Thread.yield(); }
              System.out.println(String.join(" ", args));
            }).start();
          }
        }
        """);
    assertThat(
            chela("run", "Prints.java", "--port=80", "--transport", "sse", "--host", "localhost")
                .run())
        .isEqualTo(new Output(0, "", "early\n--transport sse --host localhost --port 80\n"));
  }

  @Test
  @EnabledForJreRange(minVersion = 25)
  void aCompactSourceFileRuns() throws Exception {
    Files.writeString(
        folder.resolve("Compact.java"),
        """
        import dev.chela.mcp.server.*;
        /** Adds. */
        @Tool int add(int a, int b) { return a + b; }
        void main() { McpServer.builder("compact", "1").add(this).build().run(); }
        """);
    assertThat(chela("call", "Compact.java", "add", "a=2", "b=3").run())
        .isEqualTo(new Output(0, "5\n", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "unset LANG LC_ALL LC_CTYPE",
        "export LC_ALL=C",
        "unset LC_ALL; export LANG=xx_XX.UTF-8"
      })
  void textAndFileNamesSurviveWithoutALocale(String locale) throws Exception {
    // In a script, so that this JVM's own locale plays no part.
    Path script =
        Files.writeString(
            folder.resolve("locale.sh"),
            locale
                + "\ncp Tools.java Zoë.java\n\"$1\" call Zoë.java repeat 'text=日本🦀${user.home}' times=1\nrm Zoë.java\n");
    assertThat(command(folder, "sh", script, CHELA).run())
        .isEqualTo(new Output(0, "日本🦀${user.home}\n", ""));
  }

  @Test
  void aLargeResultReachesASlowReaderWhole() throws Exception {
    Process process =
        start(chela("call", "Tools.java", "repeat", "text=0123456789", "times=100000"));
    InputStream out = process.getInputStream();
    assertThat(out.read()).isEqualTo('0');
    assertThat(process.waitFor(1, TimeUnit.SECONDS))
        .as("exited before its output was read")
        .isFalse();
    assertThat(new String(out.readAllBytes(), UTF_8))
        .isEqualTo("0123456789".repeat(100_000).substring(1) + "\n");
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void aResultThatCannotBeWrittenIsAFailure() throws Exception {
    Process process =
        start(chela("call", "Tools.java", "repeat", "text=0123456789", "times=100000"));
    process.getInputStream().close();
    assertThat(process.getErrorStream()).hasContent("chela: Cannot write to standard output\n");
    assertThat(process.waitFor()).isEqualTo(2);
  }

  @Test
  void progressExtendsTheTimeout() throws Exception {
    Program reporting = chela("call", "Tools.java", "work", "report=true", "--timeout", "2.5");
    assertThat(reporting.run()).isEqualTo(new Output(0, "done\n", ""));
    Output silent = chela("call", "Tools.java", "work", "report=false", "--timeout", "2.5").run();
    assertThat(silent.exitCode()).isEqualTo(2);
    assertThat(silent.stderr()).contains("2500 ms", "--timeout allows more time");
  }

  @Test
  void aSignalLeavesNoChildAndTheChildNeverLoadsPicocli() throws Exception {
    Process process =
        start(
            chela("call", "Tools.java", "hang")
                .env("_JAVA_OPTIONS", "-Xlog:class+load:file=loaded-%p.log"));
    BufferedReader err = process.errorReader(UTF_8);
    assertThat(err.lines().anyMatch("hanging"::equals)).isTrue();
    long server = process.children().findFirst().orElseThrow().pid();
    List<ProcessHandle> descendants = process.descendants().toList();
    assertThat(descendants).hasSize(2);

    // The JVM treats this as it does Ctrl-C, which a build in the background would have masked.
    process.toHandle().destroy();
    process.waitFor();
    assertThat(descendants).allMatch(child -> child.info().command().isEmpty());
    assertThat(err.lines()).noneMatch(line -> line.startsWith("chela:"));
    assertThat(folder.resolve("loaded-" + server + ".log"))
        .content()
        .contains("dev.chela.mcp.server.McpServer")
        .doesNotContain("picocli");
  }

  @Test
  void theClassPathIsTheSdkAloneAndServesJavacJavaAndAJar() throws Exception {
    String classPath = chela("classpath").run().stdout().strip();
    assertThat(classPath)
        .contains("mcp-server-annotations", "mcp-client", "jackson-core", "jspecify")
        .doesNotContain("picocli", "chela.jar");
    String processing = Runtime.version().feature() >= 21 ? "-proc:full" : "-g";
    assertThat(
            command(
                    folder,
                    JDK.resolve("javac"),
                    processing,
                    "-cp",
                    classPath,
                    "-d",
                    "out",
                    CALCULATOR)
                .run()
                .exitCode())
        .isZero();
    String main = "dev.chela.examples.Calculator";
    String java = "'" + JDK.resolve("java") + "' -cp 'out:" + classPath + "' " + main;
    assertThat(chela("call", "--stdio", java, "add", "a=2", "b=3").run())
        .isEqualTo(new Output(0, "5\n", ""));

    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    writeJar("library.jar", manifest);
    assertThat(chela("inspect", "library.jar").run().stderr())
        .isEqualTo("chela: library.jar cannot be run: its manifest names no Main-Class\n");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, main);
    writeJar("thin.jar", manifest);
    assertThat(
            chela("call", "thin.jar", "add", "a=2", "b=3", "--classpath", "out:" + classPath).run())
        .isEqualTo(new Output(0, "5\n", ""));
    String urls =
        Stream.of(classPath.split(":", -1))
            .map(jar -> Path.of(jar).toUri().toString())
            .collect(Collectors.joining(" "));
    manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, "out/ " + urls);
    writeJar("whole.jar", manifest);
    assertThat(chela("call", "whole.jar", "add", "a=2", "b=3").run())
        .isEqualTo(new Output(0, "5\n", ""));
  }

  @Test
  void aUsersLibraryWinsOverTheCommandsOwn() throws Exception {
    Files.writeString(
        folder.resolve("CommandLine.java"),
        "package picocli; public class CommandLine { public static String mine() { return \"mine\"; } }");
    assertThat(
            command(folder, JDK.resolve("javac"), "-d", "library", "CommandLine.java")
                .run()
                .exitCode())
        .isZero();
    Files.writeString(
        folder.resolve("Uses.java"),
        "class Uses { /** Asks. */ @dev.chela.mcp.server.Tool String ask() { return picocli.CommandLine.mine(); } }");
    Output mine = new Output(0, "mine\n", "");
    assertThat(chela("call", "Uses.java", "ask", "--classpath", "library").run()).isEqualTo(mine);
    assertThat(
            chela("call", "--stdio", "'" + CHELA + "' run Uses.java --classpath library", "ask")
                .run())
        .isEqualTo(mine);
    assertThat(chela("run", "Uses.java").run().stderr())
        .startsWith("Uses.java:1: error: package picocli does not exist\n");
  }

  @Test
  void aJavaWithNoCompilerIsNamedAsTheCause() throws Exception {
    Files.writeString(folder.resolve("New.java"), "class New {}");
    Path jar =
        Path.of(chela("classpath").run().stdout().split(":", -1)[0])
            .getParent()
            .resolveSibling("chela.jar");
    assertThat(
            command(
                    folder,
                    JDK.resolve("java"),
                    "--limit-modules",
                    "java.base",
                    "-jar",
                    jar,
                    "run",
                    "New.java")
                .run()
                .stderr())
        .endsWith("is a JRE, with no compiler. Install a JDK, and point JAVA_HOME at it.\n");
  }

  private static void writeJar(String name, Manifest manifest) throws IOException {
    new JarOutputStream(Files.newOutputStream(folder.resolve(name)), manifest).close();
  }

  private static Program chela(Object... args) {
    return command(folder, Stream.concat(Stream.of(CHELA), Stream.of(args)).toArray());
  }
}
