package dev.chela.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.chela.conformance.Suite.Run;
import dev.chela.conformance.Suite.Scenario;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Every server scenario of the official conformance suite, against one server process. */
class ServerConformanceIT {
  @TempDir static Path home;
  private static Process server;
  private static List<String> target;

  @BeforeAll
  static void start() throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(Suite.PROGRAMS.resolve("conformance-server").toString(), "0");
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    server = command.directory(home.toFile()).redirectErrorStream(true).start();
    BufferedReader log = server.inputReader();
    String serving = "Serving MCP at ";
    String url =
        log.lines()
            .peek(System.err::println)
            .filter(line -> line.startsWith(serving))
            .findFirst()
            .orElseThrow(() -> new AssertionError("The server ended; see this test's output"))
            .substring(serving.length());
    new Thread(() -> log.lines().forEach(System.err::println)).start();
    target = List.of("server", "--url", url);
  }

  @AfterAll
  static void stop() throws InterruptedException {
    // Tasks that the suite left running would hold up a graceful stop.
    server.toHandle().destroyForcibly();
    server.waitFor();
  }

  @TestFactory
  Stream<DynamicTest> theLastRevisionWithSessions() throws IOException {
    return requirements("2025-11-25", 30, 3);
  }

  @TestFactory
  Stream<DynamicTest> theStatelessRevision() throws IOException {
    return requirements("2026-07-28", 37, 13);
  }

  /** These are in no revision's requirements. */
  @TestFactory
  Stream<DynamicTest> theSkillsExtension() {
    Suite suite = new Suite(home);
    return Stream.of("directory", "enumeration", "manifest")
        .map(part -> new Scenario("sep-2640-skills-" + part, "extension"))
        .map(
            scenario ->
                dynamicTest(
                    scenario.name(),
                    () -> suite.run(target, scenario.options()).assertPassed(scenario.name())));
  }

  private Stream<DynamicTest> requirements(String revision, int scored, int unscored)
      throws IOException {
    Run run = new Suite(home).run(target, "--requirements", revision);
    assertThat(run.checks()).as("%s", run.output()).hasSize(scored + unscored);
    return Stream.concat(
        run.checks().keySet().stream().map(name -> dynamicTest(name, () -> judge(run, name))),
        Stream.of(
            dynamicTest(
                "exit code",
                () -> assertThat(run.output().exitCode()).as("%s", run.output()).isZero())));
  }

  private static void judge(Run run, String scenario) {
    if (scenario.equals("tasks-status-notifications")) {
      // A placeholder that contacts no server. This fails once a later suite fills it in.
      assertThat(run.checks().get(scenario))
          .extracting(check -> check.string("status"))
          .containsExactly("SKIPPED");
      abort("The suite has no checks in this scenario yet");
    }
    run.assertPassed(scenario);
  }
}
