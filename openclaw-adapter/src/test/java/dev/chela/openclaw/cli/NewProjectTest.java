package dev.chela.openclaw.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.cli.console.Console;
import dev.chela.mcp.protocol.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NewProjectTest {
  @TempDir Path folder;

  @Test
  void initSaysHowToGiveItToOpenClaw() {
    assertThat(chela(0, "init", folder.resolve("weather").toString()))
        .contains("Build it, call it, and give it to OpenClaw:\n");
  }

  @Test
  void aJarIsSavedWithThisJdk() throws IOException {
    String jar = folder.resolve("weather.jar").toString();
    assertThat(chela(1, "mcp", "add", "weather", jar)).contains(jar + ": no such file");
    Files.createFile(Path.of(jar));
    chela(0, "mcp", "add", "weather", jar, "--no-probe", "--arg", "-v");
    JsonObject entry = JsonObject.parse(chela(0, "mcp", "show", "weather", "--json"));
    assertThat(entry.string("command", ""))
        .isEqualTo(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    assertThat(entry.strings("args")).containsExactly("-jar", jar, "-v");
  }

  private String chela(int exitCode, String... args) {
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    Map<String, String> environment =
        Map.of("HOME", folder.toString(), "OPENCLAW_STATE_DIR", folder.toString());
    Console console =
        new Console(InputStream.nullInputStream(), shown, shown, false, false, environment);
    assertThat(Chela.execute(console, args)).as("%s", shown).isEqualTo(exitCode);
    return shown.toString(UTF_8);
  }
}
