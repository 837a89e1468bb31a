package dev.chela.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.testing.Gateway;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Gateway lives with what {@code chela mcp} writes to its config file. */
class GatewayIT {
  private static final String SECRET = "open-sesame-4711";

  @TempDir static Path folder;
  @AutoClose private static Gateway gateway;
  private static Program mcp;

  @BeforeAll
  static void start() throws IOException {
    gateway = new Gateway(folder, Map.of("FIXTURE_SECRET", SECRET));
    mcp = Installs.chela(folder, gateway.state(), gateway.config()).with("mcp");
  }

  @Test
  void picksUpAnAddedServerAndDoesNotBringBackARemovedOne() throws Exception {
    add(mcp, "large", "named.cjs", "ping").with("--env", "PADDING=" + "x".repeat(20_000)).succeed();
    gateway.awaitTool("large__ping");
    assertThat(gateway.say("call: large__ping {}")).contains("ping was called");
    // This edit leaves the large entry in the backup, which is what a Gateway would restore.
    add(mcp, "small", "named.cjs", "ping").succeed();
    gateway.awaitTool("small__ping");
    gateway.stop();

    long before = Files.size(gateway.config());
    mcp.with("unset", "large").succeed();
    assertThat(Files.size(gateway.config())).isLessThan(before / 2);
    gateway.start();

    assertThat(gateway.tools()).contains("small__ping").doesNotContain("large__ping");
    assertThat(saved()).containsKey("small").doesNotContainKey("large");
  }

  @Test
  void callsAServerOfTheNewestRevisionThroughTheProxy() throws Exception {
    String modules = Programs.script("vault.cjs", folder).environment().get("NODE_PATH");
    Program withSecret = mcp.env("FIXTURE_SECRET", SECRET);
    add(withSecret, "vault", "vault.cjs", modules)
        .with("--env", "VAULT_TOKEN=${FIXTURE_SECRET}")
        .succeed();
    JsonObject direct = saved().object("vault");
    Program openClaw = Installs.openClaw(folder, gateway.state(), gateway.config());
    Program.Output refused = openClaw.with("mcp", "probe", "vault", "--json").run();
    assertThat(refused.exitCode()).isOne();
    assertThat(JsonObject.parse(refused.stdout()).list("diagnostics")).hasSize(1);

    withSecret.with("wrap", "vault").succeed();

    gateway.awaitTool("vault__open");
    assertThat(gateway.say("call: vault__open " + JsonObject.of("guess", SECRET)))
        .contains("The vault opens.");
    assertThat(gateway.config()).content().contains("${FIXTURE_SECRET}").doesNotContain(SECRET);

    withSecret.with("unwrap", "vault").succeed();
    assertThat(saved().object("vault")).isEqualTo(direct);
  }

  private static Program add(Program mcp, String name, String script, String argument) {
    return mcp.with("add", name, "--command", Programs.node().toString())
        .with("--arg", Installs.script(script), "--arg", argument);
  }

  private static JsonObject saved() throws IOException {
    return JsonObject.parse(Files.readString(gateway.config())).object("mcp").object("servers");
  }
}
