package dev.chela.registry;

import dev.chela.testing.Checkout;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.nio.file.Path;
import java.util.List;

/** The two command lines, each pointed at a state folder and a config file. */
final class Installs {
  private static final String CHELA = Checkout.ROOT.resolve("chela").toString();

  private Installs() {}

  static Program chela(Path home, Path state, Path config) {
    // The launcher builds on first use, which takes the developer's own Maven settings.
    new Program(List.of(CHELA, "classpath"), home, System.getenv()).succeed();
    return at(Program.isolated(home, List.of(CHELA)), state, config)
        .env("JAVA_HOME", System.getProperty("java.home"));
  }

  static Program openClaw(Path home, Path state, Path config) {
    return at(Programs.npm("openclaw", home), state, config)
        .env("OPENCLAW_OFFLINE", "1")
        .env("OPENCLAW_NO_AUTO_UPDATE", "1")
        .env("OPENCLAW_DISABLE_BONJOUR", "1")
        .env("OPENCLAW_NO_RESPAWN", "1");
  }

  /** Returns the path of a script of {@code src/test/node}. */
  static String script(String name) {
    return Checkout.ROOT.resolve("integration-tests/src/test/node").resolve(name).toString();
  }

  private static Program at(Program program, Path state, Path config) {
    return program
        .env("OPENCLAW_STATE_DIR", state.toString())
        .env("OPENCLAW_CONFIG_PATH", config.toString());
  }
}
