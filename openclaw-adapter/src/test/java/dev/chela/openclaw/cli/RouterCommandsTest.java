package dev.chela.openclaw.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.cli.console.Console;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.McpServer;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.registry.SampleServer;
import dev.chela.openclaw.router.Routing;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouterCommandsTest {
  private static final String BLOCK = "{plugins: {entries: {'openclaw-mcp-router': {config: %s}}}}";

  @TempDir Path folder;
  private final McpHttpServer http =
      McpHttpServer.builder().serve("/mcp", SampleServer.builder().build()).start();
  private final String url = http.uri("/mcp").toString();
  private String typed = "";

  @BeforeEach
  void pretendToHaveALauncher() {
    System.setProperty("chela.launcher", "/opt/chela");
  }

  @AfterEach
  void stop() {
    System.clearProperty("chela.launcher");
    http.close();
  }

  @Test
  void addTakesAUrlForOneAndNeverTouchesOpenClawsConfig() throws IOException {
    router(0, "add", "a", url, "--header", "X-Key: ${KEY}");
    assertThat(router(1, "add", "a", url)).contains("already has");
    assertThat(router(1, "add", "b", "--", "no-such-program", "-y")).contains("nothing was saved");
    assertThat(router(1, "add", "b", url, "--env", "A=b")).contains("are for a command");

    assertThat(config()).doesNotExist();
    assertThat(JsonObject.parse(Files.readString(servers())).object("mcpServers"))
        .isEqualTo(
            JsonObject.of(
                "a",
                JsonObject.of(
                    "url", url, "headers", JsonObject.of("X-Key", "${KEY}"), "type", "http")));
    assertThat(router(0, "list")).contains("not indexed");
    assertThat(router(0, "reindex"))
        .contains(
            "Indexed 1 of 1 servers. The index has 3 tools. Ranking is by BM25 alone. The built-in model is not installed");
    assertThat(router(0, "list"))
        .containsPattern("a +streamable-http +3 +ok")
        .contains("BM25 alone");
    assertThat(chela(0, "call", "a", "delete.all")).isEqualTo("deleted\n");
    assertThat(router(0, "search", "deletes"))
        .contains("a__delete-all", "Schema: ")
        .doesNotContain("Shell");
    Files.writeString(folder.resolve(".env"), "KEY=stored");
    assertThat(router(0, "search", "deletes"))
        .contains(
            "Shell: OPENCLAW_STATE_DIR=" + folder + " /opt/chela call a delete.all --args 'JSON'");
  }

  @Test
  void thePluginsPlacesAndSpellingAreReadAndKept() throws IOException {
    Path own =
        Files.writeString(
            folder.resolve("mine.json"),
            "\uFEFF{\r\n  // mine\r\n  filed: {serverUrl: '"
                + url
                + "', timeout: 9000},\r\n  both: {command: 'loses'},\r\n}\r\n");
    Files.writeString(
        config(),
        BLOCK.formatted(
            "{mcpServersFile: '~/mine.json', vectorDb: {path: '~/db/lancedb'}, mcpServers: {both: {/* why */ url: '"
                + url
                + "'}}}"));
    String before = Files.readString(own) + Files.readString(config());

    for (String name : List.of("filed", "both")) {
      router(0, "disable", name);
    }
    assertThat(own).content().contains("// mine", "serverUrl", "\"disabled\": true");
    assertThat(config()).content().contains("/* why */", "\"disabled\": true");
    assertThat(router(1, "reindex", "--server", "both")).contains("chela router enable both");
    for (String name : List.of("filed", "both")) {
      router(0, "enable", name);
    }
    assertThat(Files.readString(own) + Files.readString(config())).isEqualTo(before);

    router(0, "add", "new", url);
    router(0, "remove", "both");
    assertThat(own).content().contains("\"new\"").doesNotContain("both", "mcpServers");
    assertThat(router(0, "reindex")).contains("6 tools");
    assertThat(router(0, "list")).contains(folder.resolve("db/chela.index").toString());
    assertThat(router(1, "remove", "nwe")).contains("Did you mean \"new\"");
  }

  @Test
  void theOldArrayFormIsEditedInPlace() throws IOException {
    Files.writeString(
        config(),
        BLOCK.formatted("{servers: [{name: 'old', transport: 'http', url: '" + url + "'}]}"));
    router(0, "add", "new", url);
    assertThat(router(0, "reindex")).contains("2 of 2");
    assertThat(servers()).doesNotExist();
  }

  @Test
  void aFailureIsReportedAndABrokenFileIsLeftAlone() throws IOException {
    router(0, "add", "good", url);
    router(0, "add", "bad", "--no-probe", "--", "no-such-program", "--token", "hunter2");
    assertThat(router(1, "reindex") + router(0, "list"))
        .contains("Indexed 1 of 2", "failed", "was not found")
        .doesNotContain("hunter2");
    assertThat(
            Files.readString(
                folder.resolve("openclaw-mcp-router/chela.index"),
                java.nio.charset.StandardCharsets.ISO_8859_1))
        .doesNotContain("hunter2");

    Files.writeString(servers(), "{broken");
    assertThat(router(1, "add", "b", url)).contains("line 1");
    assertThat(servers()).hasContent("{broken");
  }

  @Test
  void aRunningRouterFollowsItsFilesAndNeverServesSavedServers() throws IOException {
    chela(0, "mcp", "add", "saved", "--url", url);
    try (Routing routing = new Routing(Installation.find(environment(), null), false);
        McpClient client =
            McpClient.connect(
                InMemoryTransport.to(routing.router().serve(McpServer.builder("r", "1"))))) {
      assertThat(client.callTool("mcp_call", Map.of("tool_name", "saved__pid")).isError()).isTrue();
      router(0, "add", "a", url);
      assertThat(client.callTool("mcp_search", Map.of("query", "its")).isError()).isFalse();
      assertThat(client.callTool("mcp_call", Map.of("tool_name", "delete.all")).text())
          .isEqualTo("deleted");

      Files.writeString(config(), "{tools: {deny: ['A__del*']}}");
      Files.writeString(servers(), "{a: {url: '" + url + "', toolFilter: {exclude: ['env']}}}");
      for (String name : List.of("a__delete-all", "delete.all", "a__env")) {
        assertThat(client.callTool("mcp_call", Map.of("tool_name", name)).text())
            .startsWith("There is no tool");
        assertThat(routing.router().search(name + " process", 20))
            .extracting(hit -> hit.tool().name())
            .containsExactly("a__pid");
      }
      assertThat(chela(2, "call", "a", "delete.all")).contains("Unknown tool");

      Files.writeString(servers(), "{broken");
      Files.writeString(config(), "{tools: {deny: ['a__*']}}");
      assertThat(client.callTool("mcp_call", Map.of("tool_name", "a__pid")).text())
          .startsWith("There is no tool");
    }
  }

  @Test
  void setupMovesServersAndUndoRestoresEveryByte() throws IOException {
    String before =
        "{\n  mcp: {servers: {\n    // docs\n    a: {url: '"
            + url
            + "', transport: 'streamable-http', headers: {K: '${KEY}'}, requestTimeoutMs: 100000},\n    b: {url: 'http://127.0.0.1/sse'},\n  }},\n}\n";
    Files.writeString(config(), before);

    assertThat(router(0, "setup", "--move-all"))
        .contains(
            "One approval of mcp_call covers every routed tool", "Moved \"a\"", "Moved \"b\"");
    JsonObject saved = JsonObject.parse(chela(0, "mcp", "list", "--json"));
    assertThat(saved.object("a")).containsEntry("enabled", false);
    assertThat(saved.object("router"))
        .containsEntry("supportsParallelToolCalls", true)
        .containsEntry("requestTimeoutMs", 145_000);
    assertThat(saved.object("router").object("env"))
        .containsEntry("KEY", "${KEY}")
        .containsKeys("JAVA_HOME", "OPENCLAW_CONFIG_PATH");
    assertThat(router(0, "list")).containsPattern("b +sse");
    assertThat(folder.resolve("skills/mcp-router/SKILL.md"))
        .content()
        .contains("router__mcp_search");
    assertThat(chela(0, "call", "a", "delete.all")).isEqualTo("deleted\n");

    router(0, "setup", "--undo");
    assertThat(config()).content().isEqualTo(before);
    assertThat(router(0, "list")).startsWith("No servers");
  }

  @Test
  void movingManyServersLeavesABackupOfTheConfigAsItWas() throws IOException {
    for (int i = 0; i < 8; i++) {
      chela(0, "mcp", "set", "s" + i, "{command: 'none'}");
    }
    String before = Files.readString(config());

    router(0, "setup", "--move-all");

    assertThat(Path.of(config() + ".bak.2")).hasContent(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      codex: {defaultToolsApprovalMode: 'prompt'}         |                                                         | needs approval
      codex: {agents: ['main']}                           |                                                         | some agents only
      auth: 'oauth', oauth: {identity: 'per-requester'}   |                                                         | per requester
                                                          | tools: {allow: ['router__*', 'a__read']}                | cannot enforce tools.allow
                                                          | tools: {profile: 'minimal', alsoAllow: ['router__*']}   | cannot enforce tools.alsoAllow
                                                          | agents: {entries: {kid: {tools: {deny: ['A__del*']}}}}  | agents.entries.kid.tools.deny
                                                          | tools: {toolsBySender: {'*': {deny: ['*delete*']}}}     | tools.toolsBySender.*.deny
                                                          | tools: {allow: ['read']}                                | withholds it
                                                          | tools: {deny: ['a__x'], byProvider: {p: {deny: ['exec', 'bundle-mcp']}}} |
      """)
  void setupMovesNothingThatWouldWidenAccess(String entry, String rest, String reason)
      throws IOException {
    String text =
        "{mcp: {servers: {a: {url: 'http://127.0.0.1/', "
            + Objects.toString(entry, "")
            + "}}}, "
            + Objects.toString(rest, "")
            + "}";
    Files.writeString(config(), text);
    if (reason == null) {
      router(0, "setup", "--move", "a");
    } else {
      assertThat(router(1, "setup", "--move", "a")).contains(reason);
      assertThat(config()).hasContent(text);
    }
  }

  @Test
  void controlTestsAndEditsWithoutShowingSecrets() {
    router(0, "add", "a", url);
    typed = "1\ns\nAuthorization: Bearer hunter2hunter2\na\nt\n9\n1\nd\n\n";
    assertThat(router(0, "control"))
        .contains("It works, with 3 tools", "***", "a (disabled)", "No MCP server named \"9\"")
        .doesNotContain("hunter2");
    assertThat(servers()).content().contains("Bearer hunter2hunter2");
  }

  @Test
  void settingsTakeEffectAndWrongOnesAreNamed() throws Exception {
    router(0, "add", "a", url);
    Path settings = folder.resolve("openclaw-mcp-router/settings.json");
    Files.writeString(settings, "{format: 1, search: {topK: 1, includeParametersDefault: true}}");
    assertThat(router(0, "search", "process environment"))
        .contains("1. ", "Schema: ")
        .doesNotContain("2. ");
    Files.writeString(settings, "{search: {minScore: 0.99}}");
    assertThat(router(0, "search", "process environment zebra")).startsWith("No tool fits");
    Files.writeString(settings, "{search: {topK: '3'}}");
    assertThat(router(1, "list")).contains("search.topK must be a number");

    Files.writeString(settings, "{search: {topk: 1}}");
    assertThat(router(1, "list"))
        .contains("no setting search.topk", "settings.json", "Did you mean \"topK\"");
    Files.delete(settings);
    Files.writeString(
        servers(), "{a: {url: '" + url + "'}, b: {url: '" + url + "', toolfilter: {}}}");
    assertThat(router(0, "list")).contains("toolfilter would filter nothing");
    assertThat(chela(2, "call", "b", "pid"))
        .contains("write toolFilter")
        .doesNotContain("Exception");

    Files.writeString(settings, "{idleTimeoutMs: 1}");
    try (Routing routing = new Routing(Installation.find(environment(), null), false)) {
      assertThat(routing.router().catalogue().call("a__delete-all", null).text())
          .isEqualTo("deleted");
      while (routing.router().catalogue().status().get(0).state() != ServerStatus.State.IDLE) {
        Thread.sleep(5);
      }
    }
  }

  private Path config() {
    return folder.resolve("openclaw.json");
  }

  private Path servers() {
    return folder.resolve("openclaw-mcp-router/.mcp.json");
  }

  private Map<String, String> environment() {
    return Map.of(
        "OPENCLAW_STATE_DIR", folder.toString(), "HOME", folder.toString(), "KEY", "a-key");
  }

  private String router(int exitCode, String... args) {
    return chela(
        exitCode, Stream.concat(Stream.of("router"), Stream.of(args)).toArray(String[]::new));
  }

  private String chela(int exitCode, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int code =
        Chela.execute(
            new Console(
                new ByteArrayInputStream(typed.getBytes(UTF_8)),
                out,
                out,
                false,
                false,
                environment()),
            args);
    assertThat(code).as(out.toString(UTF_8)).isEqualTo(exitCode);
    return out.toString(UTF_8);
  }
}
