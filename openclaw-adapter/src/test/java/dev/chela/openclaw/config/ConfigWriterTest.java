package dev.chela.openclaw.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.registry.SampleServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigWriterTest {
  private static final List<String> SERVERS = List.of("mcp", "servers");
  private static final JsonObject ENTRY = JsonObject.of("command", "x");

  @TempDir Path folder;

  /** Adds entries for ever, and prints the name of each that it has saved. */
  public static class Adder {
    public static void main(String[] args) {
      for (int i = 0; ; i++) {
        String name = args[1] + i;
        new ConfigWriter(in(Path.of(args[0])), SERVERS)
            .update(config -> JsonObject.of(name, ENTRY));
        System.out.println(name);
      }
    }
  }

  private static Installation in(Path folder) {
    return Installation.find(Map.of("OPENCLAW_STATE_DIR", folder.toString()), null);
  }

  private void put(String name, JsonObject entry) {
    new ConfigWriter(in(folder), SERVERS).update(config -> JsonObject.of(name, entry));
  }

  private Path config(String text) throws IOException {
    return Files.writeString(folder.resolve("openclaw.json"), text);
  }

  @Test
  void writersThatRaceAndAreKilledLoseNothing() throws Exception {
    config("// mine\n{gateway: {mode: 'local'}}\n");
    List<Process> writers = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      writers.add(
          new ProcessBuilder(SampleServer.java(Adder.class, folder.toString(), "p" + i + "-"))
              .start());
    }
    Random random = new Random(1);
    List<String> saved = new ArrayList<>();
    try {
      for (Process writer : writers) {
        saved.add(writer.inputReader(UTF_8).readLine());
        LockSupport.parkNanos(random.nextInt(5_000_000));
        writer.toHandle().destroyForcibly();
        writer.waitFor();
        writer.inputReader(UTF_8).lines().forEach(saved::add);
      }
    } finally {
      writers.forEach(Process::destroyForcibly);
    }

    put("last", ENTRY);

    assertThat(Config.read(in(folder)).json().object("mcp").object("servers").keySet())
        .containsAll(saved)
        .contains("last");
    assertThat(folder.resolve("openclaw.json"))
        .content()
        .startsWith("// mine\n{gateway: {mode: 'local'},");
    assertThat(folder.resolve("openclaw.json.lock")).doesNotExist();
  }

  @Test
  void theFirstEntryLeavesNoTraceOnceRemoved() throws IOException {
    String text = "{\n  // mine\n  meta: {a: '${A}'},\n}\n";
    Path file = config(text);

    put("a", ENTRY);
    assertThat(folder.resolve("openclaw.json.bak")).hasContent(text);
    put("a", null);

    assertThat(Files.readString(file)).isEqualTo(text);
  }

  @Test
  void aShrunkFileIsItsOwnBackupAndTheOldOneIsKept() throws IOException {
    String text = "{mcp: {servers: {big: {command: '" + "x".repeat(600) + "'}}}}";
    Path file = config(text);

    put("big", null);

    assertThat(folder.resolve("openclaw.json.bak")).hasSameBinaryContentAs(file);
    assertThat(folder.resolve("openclaw.json.bak.1")).hasContent(text);
  }

  @Test
  void anIncludedSectionIsEditedInItsOwnFile() throws IOException {
    Path file = config("{mcp: {$include: './mcp.json5'}}");
    Path included =
        Files.writeString(folder.resolve("mcp.json5"), "{servers: {b: {env: {T: '${T}'}}}}");

    put("a", ENTRY);

    assertThat(file).hasContent("{mcp: {$include: './mcp.json5'}}");
    assertThat(included).content().contains("'${T}'", "\"a\": {");
    config("{mcp: {$include: ['./mcp.json5']}}");
    assertThatThrownBy(() -> put("a", null)).hasMessageContaining("merges mcp from several places");
  }

  @Test
  void aSyntaxErrorIsLocatedAndLeftAlone() throws IOException {
    Path file = config("{\n  mcp: {\n");

    assertThatThrownBy(() -> put("a", ENTRY)).hasMessageStartingWith(file + ", line 3, column 1");
    assertThat(file).hasContent("{\n  mcp: {\n");
  }

  @Test
  void aLiveHoldersLockIsWaitedFor() throws Exception {
    Path lock =
        Files.writeString(
            folder.resolve("openclaw.json.lock"),
            "{\"pid\": " + ProcessHandle.current().pid() + "}");

    CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> put("a", ENTRY));

    assertThatThrownBy(() -> writing.get(300, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    Path file = config("{theirs: 1}");
    Files.delete(lock);
    writing.get();
    assertThat(file).content().contains("theirs", "\"a\"");
  }

  @Test
  void aProfileMovesTheFileAndAPinnedOneMustExist() {
    assertThat(Installation.find(Map.of("HOME", folder.toString()), "work").configFile())
        .isEqualTo(folder.resolve(".openclaw-work/openclaw.json"));
    assertThatThrownBy(
            () ->
                Installation.find(
                    Map.of(
                        "HOME",
                        folder.toString(),
                        "OPENCLAW_CONFIG_PATH",
                        "~/gone.json",
                        Installation.PINNED,
                        "1"),
                    null))
        .hasMessageStartingWith("The config file " + folder.resolve("gone.json") + " is missing");
  }

  @Test
  void emptySectionsThatWereThereBeforeStay() throws IOException {
    for (String text :
        List.of(
            "{mcp: {servers: {}}}",
            "{\n  \"mcp\": {\n    \"servers\": {}\n  }\n}\n",
            "{mcp: {}}",
            "{}")) {
      Path file = config(text);
      put("a", ENTRY);
      put("a", null);
      assertThat(file).content().isEqualTo(text);
    }
  }
}
