package dev.chela.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.testing.Gateway;
import dev.chela.testing.Listening;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The router, in front of the reference servers, under the real OpenClaw and mcporter. */
class RouterIT {
  @TempDir Path folder;

  @Test
  void aGatewaysTurnSearchesAndCallsButCannotReachADeniedTool() throws Exception {
    try (Gateway gateway = new Gateway(folder, Map.of())) {
      Program chela = Installs.chela(folder, gateway.state(), gateway.config());
      Path files = Files.createDirectory(folder.resolve("files"));
      Files.writeString(files.resolve("note.txt"), "the tide turns at six");
      JsonObject config = JsonObject.parse(Files.readString(gateway.config()));
      Files.writeString(
          gateway.config(),
          config
              .with("tools", config.object("tools").with("deny", List.of("filesystem__write*")))
              .toString());
      chela
          .with(
              "mcp",
              "add",
              "filesystem",
              "--command",
              Programs.node().toString(),
              "--arg",
              reference("filesystem"),
              "--arg",
              files.toString())
          .succeed();
      route(chela, "everything").succeed();
      route(chela, "memory", "--env", "MEMORY_FILE_PATH=" + folder.resolve("memory")).succeed();
      chela.with("router", "setup", "--move", "filesystem").succeed();

      Program openClaw = Installs.openClaw(folder, gateway.state(), gateway.config());
      openClaw.with("config", "validate").succeed();
      assertThat(openClaw.with("skills", "list", "--json").succeed()).contains("mcp-router");
      gateway.awaitTool("router__mcp_search");
      assertThat(gateway.tools()).noneMatch(tool -> tool.startsWith("filesystem"));

      assertThat(gateway.say(call("mcp_search", "query", "total of two figures", "limit", 1)))
          .contains("everything__get-sum");
      assertThat(
              gateway.say(
                  call(
                      "mcp_call",
                      "tool_name",
                      "read_text_file",
                      "arguments",
                      JsonObject.of("path", files + "/note.txt"))))
          .contains("the tide turns at six");
      assertThat(gateway.say(call("mcp_call", "tool_name", "memory__read_graph")))
          .contains("entities");
      assertThat(gateway.say(call("mcp_search", "query", "write_file", "limit", 2)))
          .contains("filesystem__")
          .doesNotContain("write_file");
      assertThat(
              gateway.say(
                  call(
                      "mcp_call",
                      "tool_name",
                      "filesystem__write_file",
                      "arguments",
                      JsonObject.of("path", files + "/new", "content", "x"))))
          .contains("There is no tool");
      assertThat(files.resolve("new")).doesNotExist();

      // Setup saves a longer timeout, which would also lift the 1.5 s that OpenClaw allows a list.
      JsonObject entry = JsonObject.parse(chela.with("mcp", "show", "router", "--json").succeed());
      chela.with("mcp", "set", "router", entry.without("requestTimeoutMs").toString()).succeed();
      assertThat(
              JsonObject.parse(openClaw.with("mcp", "probe", "--json").succeed()).strings("tools"))
          .containsExactly("router__mcp_call", "router__mcp_search");
    }
  }

  @Test
  void clientsOverHttpNeedTheTokenAndShareOneProcess() throws Exception {
    Program chela = chela();
    route(chela, "everything").succeed();
    try (Listening router =
        Listening.start(
            chela
                .with("router", "serve", "--transport", "streamable-http", "--port", "0")
                .env("CHELA_ROUTER_TOKEN", "a-long-enough-token-1234"))) {
      assertThatThrownBy(() -> McpClient.connect(router.url())).hasMessageContaining("401");
      List<CompletableFuture<String>> calls =
          IntStream.range(0, 8)
              .mapToObj(
                  i ->
                      CompletableFuture.supplyAsync(
                          () -> {
                            try (McpClient client =
                                McpClient.connect(
                                    HttpTransport.to(router.url())
                                        .header(
                                            "Authorization", "Bearer a-long-enough-token-1234"))) {
                              return client
                                  .callTool(
                                      "mcp_call",
                                      Map.of(
                                          "tool_name",
                                          "everything__echo",
                                          "arguments",
                                          Map.of("message", "m" + i)))
                                  .text();
                            }
                          },
                          Threads::execute))
              .toList();
      IntStream.range(0, 8).forEach(i -> assertThat(calls.get(i).join()).isEqualTo("Echo: m" + i));
      assertThat(router.process().children()).hasSize(1);
    }
  }

  @Test
  void aKillDuringReindexLeavesTheOldIndexAndSuggestedCommandsWork() throws Exception {
    Program chela = chela();
    route(chela, "everything").succeed();
    Files.writeString(
        folder.resolve("openclaw-mcp-router/settings.json"),
        "{format: 1, indexer: {generateCliArtifacts: true}}");
    assertThat(chela.with("router", "reindex").succeed())
        .contains("generated-clis/everything.ts", "all-MiniLM-L6-v2");
    route(chela, "memory").succeed();
    for (int millis : new int[] {300, 700, 1100}) {
      Process reindex = chela.with("router", "reindex").builder().start();
      Thread.sleep(millis);
      List<ProcessHandle> children = reindex.descendants().toList();
      reindex.destroyForcibly().waitFor();
      children.forEach(ProcessHandle::destroyForcibly);
      assertThat(
              JsonObject.parse(chela.with("router", "list", "--json").succeed())
                  .objects("servers", server -> server.get("status")))
          .startsWith("ok");
    }

    assertThat(suggestion(chela)).contains("chela call everything get-sum");
    // Now that name is a saved server's to "chela call".
    chela.with("mcp", "set", "everything", "{command: 'other'}").succeed();
    assertThat(suggestion(chela)).startsWith("mcporter ");
  }

  /**
   * Runs the command on a card in a shell that has none of OpenClaw's variables, and returns it.
   */
  private String suggestion(Program chela) {
    String command =
        chela
            .with("router", "search", "get-sum")
            .succeed()
            .lines()
            .filter(line -> line.startsWith("Shell: "))
            .findFirst()
            .orElseThrow()
            .substring(7);
    Program shell =
        Program.isolated(
                folder, List.of("sh", "-c", command.replace("JSON", "{\"a\": 2, \"b\": 3}")))
            .env("PATH", chela.environment().get("PATH"));
    assertThat(shell.succeed()).contains("5");
    return command;
  }

  private Program chela() {
    return Installs.chela(folder, folder, folder.resolve("openclaw.json"))
        .firstOnPath(modules().resolve(".bin"))
        .firstOnPath(Programs.node().getParent());
  }

  private Program route(Program chela, String name, String... flags) {
    return chela
        .with("router", "add", name)
        .with(flags)
        .with("--", Programs.node().toString(), reference(name));
  }

  private Path modules() {
    return Path.of(Programs.script("named.cjs", folder).environment().get("NODE_PATH"));
  }

  private String reference(String name) {
    return modules().resolve("@modelcontextprotocol/server-" + name + "/dist/index.js").toString();
  }

  private static String call(String tool, Object... arguments) {
    return "call: router__" + tool + " " + JsonObject.of(arguments);
  }
}
