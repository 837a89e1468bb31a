package dev.chela.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.testing.Checkout;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs the conformance suite and reads its checks, since it also ticks a scenario that had none.
 */
record Suite(Path home) {
  static final Path PROGRAMS = Checkout.ROOT.resolve("integration-tests");

  /** A scenario in one revision, or with {@code extension} in place of that. */
  record Scenario(String name, String revision) {
    boolean isExtension() {
      return revision.equals("extension");
    }

    String[] options() {
      return isExtension()
          ? new String[] {"--scenario", name}
          : new String[] {"--scenario", name, "--spec-version", revision};
    }

    @Override
    public String toString() {
      return name + " in " + revision;
    }
  }

  /** What one run printed, and the checks of each scenario in it. */
  record Run(Program.Output output, Map<String, List<JsonObject>> checks) {
    /** Requires a success, and nothing worse but the checks that are named as skipped. */
    void assertPassed(String scenario, String... skipped) {
      assertThat(checks).as("%s", output).containsKey(scenario);
      assertThat(checks.get(scenario))
          .filteredOn(check -> !List.of("SUCCESS", "INFO").contains(check.string("status")))
          .as("checks of %s that did not succeed; %s", scenario, output.stderr())
          .allMatch(check -> "SKIPPED".equals(check.get("status")))
          .extracting(check -> check.string("name"))
          .containsExactlyInAnyOrder(skipped);
      assertThat(checks.get(scenario))
          .as("checks of %s", scenario)
          .anyMatch(check -> "SUCCESS".equals(check.get("status")));
    }
  }

  /** Returns the scenarios for a {@code server} or a {@code client}, once for each revision. */
  List<Scenario> scenarios(String side) {
    List<Scenario> scenarios =
        Pattern.compile("- (\\S+) \\[(.+)]")
            .matcher(command().with("list", "--" + side).succeed())
            .results()
            .flatMap(
                line ->
                    Stream.of(line.group(2).split(",", -1))
                        .map(revision -> new Scenario(line.group(1), revision)))
            .toList();
    assertThat(scenarios).isNotEmpty();
    return scenarios;
  }

  Run run(List<String> target, String... options) throws IOException {
    Path results = Files.createTempDirectory(home, "results");
    Program.Output output =
        command().with(target.toArray(String[]::new)).with(options).with("-o", results + "").run();
    Map<String, List<JsonObject>> checks = new TreeMap<>();
    try (Stream<Path> files = Files.walk(results)) {
      for (Path file : files.filter(path -> path.endsWith("checks.json")).toList()) {
        // The folder is the scenario's name and a time, after "server-" for that side.
        String scenario =
            results
                .relativize(file.getParent())
                .toString()
                .replaceAll("^server-|-\\d{4}-\\d\\d-\\d\\dT.*$", "");
        List<?> list = (List<?>) Json.parse(Files.readAllBytes(file));
        checks.put(scenario, list.stream().map(JsonObject.class::cast).toList());
      }
    }
    return new Run(output, checks);
  }

  private Program command() {
    return Programs.npm("conformance", home).env("JAVA_HOME", System.getProperty("java.home"));
  }
}
