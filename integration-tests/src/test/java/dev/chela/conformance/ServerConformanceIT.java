package dev.chela.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.chela.conformance.Suite.Run;
import dev.chela.conformance.Suite.Scenario;
import dev.chela.testing.Listening;
import dev.chela.testing.Program;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Every server scenario of the official conformance suite, against one server process. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ServerConformanceIT {
  Path home;
  @AutoClose AutoCloseable server;
  private List<String> target;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    home = folder;
    Program launcher =
        new Program(
                List.of(Suite.PROGRAMS.resolve("conformance-server").toString()),
                home,
                System.getenv())
            .env("JAVA_HOME", System.getProperty("java.home"));
    target = List.of("server", "--url", serve(launcher).toString());
  }

  /** Takes a program whose arguments are a port and the server's options. */
  URI serve(Program launcher) throws Exception {
    Listening only = Listening.start(launcher.with("0"));
    server = only;
    return only.url();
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
