package dev.chela.openclaw.cli;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.cli.console.Console;
import dev.chela.mcp.protocol.JsonObject;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UiCommandTest {
  @TempDir Path folder;

  @Test
  void tryingAnEntryRefusesAVariableThatWouldBeDropped() {
    Map<String, String> environment = Map.of("OPENCLAW_STATE_DIR", folder.toString());
    OutputStream nowhere = OutputStream.nullOutputStream();
    Console console =
        new Console(InputStream.nullInputStream(), nowhere, nowhere, false, false, environment);
    OpenClaw openClaw = new OpenClaw(environment, null);
    JsonObject entry = JsonObject.of("command", "x", "env", JsonObject.of("PYTHONPATH", "."));

    assertThatThrownBy(
            () ->
                new UiCommand(console, openClaw, Chela::execute)
                    .run("try", JsonObject.of("name", "a", "entry", entry), update -> {}))
        .hasMessageStartingWith("OpenClaw drops PYTHONPATH");
  }
}
