package dev.chela.openclaw.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.registry.SampleServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupsTest {
  private static final JsonObject SMALL = JsonObject.of("command", "x");

  @TempDir Path folder;

  /** Tries five times to save a small entry and a large one, and prints each failure. */
  public static class Retrier {
    public static void main(String[] args) {
      for (int i = 0; i < 5; i++) {
        try {
          put(
              Path.of(args[0]),
              JsonObject.of("a", SMALL, "b", JsonObject.of("x", "x".repeat(9000))));
        } catch (ChelaException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }

  /** With no room at all, even the lock cannot be written. */
  @ParameterizedTest
  @ValueSource(ints = {0, 4})
  @DisabledOnOs(OS.WINDOWS)
  void aFullDiskChangesNoFile(int blocks) throws Exception {
    Files.writeString(folder.resolve("b.json"), "{}");
    Files.writeString(
        folder.resolve("openclaw.json"), "{mcp: {servers: {b: {$include: 'b.json'}}}}");
    for (int i = 0; i < 6; i++) {
      put(folder, JsonObject.of("s" + i, SMALL, "b", JsonObject.of("command", "v" + i)));
    }
    Map<Path, String> before = files();

    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "ulimit -f " + blocks + " && exec \"$@\"", "sh"));
    command.addAll(SampleServer.java(Retrier.class, folder.toString()));
    Process writer = new ProcessBuilder(command).start();

    assertThat(writer.inputReader(UTF_8).lines().filter(line -> line.startsWith("Cannot write")))
        .hasSize(5);
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void theNextEditRemovesWhatAKillLeftAndNothingElse() throws IOException {
    Files.writeString(folder.resolve("openclaw.json"), "{mcp: {$include: 'mcp.json'}}");
    Files.writeString(folder.resolve("mcp.json"), "{}");
    List<Path> left = new ArrayList<>();
    for (String name : List.of("openclaw.json", "openclaw.json.bak", "mcp.json", "mcp.json.bak")) {
      left.add(Files.writeString(folder.resolve(name + ".8315027746125093847.tmp"), "{half"));
    }
    Path mine = Files.writeString(folder.resolve("openclaw.json.2.tmp"), "{}");

    put(folder, JsonObject.of("a", SMALL));

    assertThat(left).allSatisfy(file -> assertThat(file).doesNotExist());
    assertThat(mine).exists();
  }

  @Test
  void aBackupThatCannotBeMovedLeavesTheConfigAndNoTemporaryFile() throws IOException {
    for (int i = 0; i < 5; i++) {
      put(folder, JsonObject.of("s" + i, SMALL));
    }
    Map<Path, String> before = files();
    Files.createDirectories(folder.resolve("openclaw.json.bak.4/in-the-way"));

    assertThatThrownBy(() -> put(folder, JsonObject.of("a", SMALL)))
        .hasMessageStartingWith("Cannot write " + folder.resolve("openclaw.json"));
    assertThat(files()).isEqualTo(before);
  }

  private static void put(Path folder, JsonObject entries) {
    new ConfigWriter(
            Installation.find(Map.of("OPENCLAW_STATE_DIR", folder.toString()), null),
            List.of("mcp", "servers"))
        .update(config -> entries);
  }

  private Map<Path, String> files() throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        contents.put(file.getFileName(), Files.readString(file));
      }
    }
    return contents;
  }
}
