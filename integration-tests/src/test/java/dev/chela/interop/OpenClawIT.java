package dev.chela.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.testing.Checkout;
import dev.chela.testing.Listening;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real OpenClaw starts a source file through the launcher, within its default timeouts. */
class OpenClawIT {
  private static final String CHELA = Checkout.ROOT.resolve("chela").toString();
  private static final String CALCULATOR =
      Checkout.ROOT.resolve("examples/src/main/java/dev/chela/examples/Calculator.java").toString();

  @TempDir Path home;

  @Test
  void addsAndProbesTheCalculator() throws IOException {
    Program openclaw = openClaw(home);
    // The launcher builds the SDK on first use, for which no host waits. The source file is still
    // compiled within OpenClaw's timeout, since the new home has no cache.
    new Program(List.of(CHELA, "classpath"), home, System.getenv()).succeed();

    assertThat(
            openclaw
                .with("mcp", "add", "calculator", "--command", CHELA)
                .with("--arg", "run", "--arg", CALCULATOR)
                .succeed())
        .contains("Saved MCP server \"calculator\"");

    JsonObject probe =
        JsonObject.parse(openclaw.with("mcp", "probe", "calculator", "--json").succeed());
    assertThat(probe.strings("tools")).containsExactly("calculator__add");
    assertThat(probe.list("diagnostics")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"streamable-http", "sse"})
  void probesTheCalculatorOverTheNetwork(String transport) throws IOException {
    Program openclaw = openClaw(home);
    Program run = new Program(List.of(CHELA, "run", CALCULATOR), home, System.getenv());
    try (Listening server = Listening.start(run.with("--transport", transport, "--port", "0"))) {
      openclaw
          .with(
              "mcp",
              "add",
              "calculator",
              "--url",
              server.url().toString(),
              "--transport",
              transport)
          .succeed();

      JsonObject probe =
          JsonObject.parse(openclaw.with("mcp", "probe", "calculator", "--json").succeed());
      assertThat(probe.strings("tools")).containsExactly("calculator__add");
      assertThat(probe.list("diagnostics")).isEmpty();
    }
  }

  /**
   * Returns OpenClaw with all its state in {@code home}, and nothing that calls out switched on.
   */
  static Program openClaw(Path home) throws IOException {
    Path state = Files.createDirectories(home.resolve(".openclaw"));
    JsonObject quiet =
        JsonObject.parse(
            """
            {"telemetry": {"enabled": false},
             "update": {"checkOnStart": false, "auto": {"enabled": false}},
             "discovery": {"mdns": {"mode": "off"}},
             "models": {"catalogRefresh": {"enabled": false}}}
            """);
    JsonObject logging = JsonObject.of("file", state.resolve("openclaw.log").toString());
    Files.writeString(state.resolve("openclaw.json"), quiet.with("logging", logging).toString());
    return Programs.npm("openclaw", home)
        // It passes PATH to a server but not JAVA_HOME.
        .firstOnPath(Path.of(System.getProperty("java.home"), "bin"))
        .env("OPENCLAW_STATE_DIR", state.toString())
        .env("OPENCLAW_OFFLINE", "1")
        .env("OPENCLAW_NO_AUTO_UPDATE", "1")
        .env("OPENCLAW_DISABLE_BONJOUR", "1")
        .env("OPENCLAW_NO_RESPAWN", "1");
  }

  @Test
  void aSourceFileIsSavedInAWayThatOpenClawCanStart() throws IOException {
    Program openclaw = openClaw(home).with("mcp");
    new Program(
            List.of(Checkout.ROOT.resolve("chela").toString()),
            Checkout.ROOT.resolve("examples"),
            System.getenv())
        .env("OPENCLAW_STATE_DIR", home.resolve(".openclaw").toString())
        .with("mcp", "add", "sums", "src/main/java/dev/chela/examples/Calculator.java")
        .succeed();
    assertThat(JsonObject.parse(openclaw.with("probe", "--json").succeed()).strings("tools"))
        .contains("sums__add");
  }
}
