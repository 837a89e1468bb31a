package dev.chela.mcp.stdio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WindowsLookupTest {
  @TempDir Path folder;

  private List<String> resolve(String... command) throws IOException {
    Path bin = Files.createDirectories(folder.resolve("Program Files"));
    Files.writeString(bin.resolve("npx"), "");
    Files.writeString(bin.resolve("npx.cmd"), "");
    Files.writeString(bin.resolve("node.exe"), "");
    Map<String, String> environment =
        Map.of("Path", "absent;\"" + bin + "\"", "PATHEXT", ".EXE;.CMD");
    return Executables.resolve(List.of(command), environment, folder, true);
  }

  @Test
  void aScriptIsFoundByExtensionAndItsArgumentsAreQuoted() throws IOException {
    assertThat(resolve("npx", "-y", "My Files\\", "a&b"))
        .containsExactly(
            folder.resolve("Program Files/npx.cmd").toString(),
            "-y",
            "\"My Files\\\\\"",
            "\"a&b\"");
  }

  @Test
  void aProgramTakesAnyArgumentButAScriptDoesNot() throws IOException {
    assertThat(resolve("node", "%PATH%")).endsWith("%PATH%");
    assertThatThrownBy(() -> resolve("npx", "%PATH%")).hasMessageContaining("percent sign");
  }
}
