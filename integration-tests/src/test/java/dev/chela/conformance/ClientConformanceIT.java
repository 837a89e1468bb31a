package dev.chela.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.chela.conformance.Suite.Run;
import dev.chela.conformance.Suite.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The client scenarios of the official conformance suite: one at a time, since some are timed. */
class ClientConformanceIT {
  /** Extensions that Chela does not have. */
  private static final String NOT_IMPLEMENTED = "auth/(dpop|wif-|enterprise-).*";

  /** The suite looks for these two messages in a revision that has no handshake. */
  private static final Map<String, String[]> SKIPPED =
      Map.of(
          "http-standard-headers",
          new String[] {
            "ClientMcpMethodHeader_initialize", "ClientMcpMethodHeader_notifications_initialized"
          });

  @TestFactory
  Stream<DynamicTest> everyScenarioInEachOfItsRevisions(@TempDir Path home) throws IOException {
    Suite suite = new Suite(home);
    // The suite gives the command to a shell unquoted, so its path must have no spaces.
    Files.createSymbolicLink(home.resolve("programs"), Suite.PROGRAMS);
    return suite.scenarios("client").stream()
        .filter(scenario -> !scenario.name().matches(NOT_IMPLEMENTED))
        .map(scenario -> dynamicTest(scenario.toString(), () -> play(suite, scenario)));
  }

  private static void play(Suite suite, Scenario scenario) throws IOException {
    Run run =
        suite.run(
            List.of("client", "--command", "programs/conformance-client"), scenario.options());

    run.assertPassed(scenario.name(), SKIPPED.getOrDefault(scenario.name(), new String[0]));
    assertThat(run.output().exitCode()).as("%s", run.output()).isZero();
  }
}
