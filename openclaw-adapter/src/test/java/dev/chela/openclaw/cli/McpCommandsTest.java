package dev.chela.openclaw.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.cli.TextFiles;
import dev.chela.cli.console.Console;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.oauth.ResourceServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.server.McpServer;
import dev.chela.openclaw.config.Json5;
import dev.chela.openclaw.registry.SampleServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class McpCommandsTest {
  private static final String SECRET = "from-the-environment";

  @TempDir Path folder;
  private final StringBuilder everythingShown = new StringBuilder();

  @AfterEach
  void noSecretWasShownOrSaved() throws IOException {
    assertThat(everythingShown).doesNotContain(SECRET, "hunter2");
    assertThat(Files.exists(file()) ? Files.readString(file()) : "").doesNotContain(SECRET, "***");
  }

  @Test
  void aCrashIsExplainedByItsExitCodeAndOutput() {
    mcp(
        0,
        "set",
        "a",
        SampleServer.entry("crash").with("env", JsonObject.of("DB", "${TOKEN}")).toString());
    mcp(0, "set", "b", "{command: 'no-such-program'}");

    assertThat(mcp(1, "probe"))
        .contains("3", "cannot use ${TOKEN}", "\"no-such-program\" was not found");
    assertThat(mcp(1, "doctor", "--probe"))
        .contains("probe failed", "stdio command not found or not executable: no-such-program");
  }

  @Test
  void theDoctorSaysWhatWillNotWorkForOpenClaw() {
    mcp(
        0,
        "set",
        "a",
        SampleServer.entry("slow", "newest", "chatty")
            .with("env", JsonObject.of("API_KEY", "${TOKEN}"))
            .toString());
    mcp(0, "tools", "a", "--include", "nothing");

    assertThat(mcp(1, "doctor", "--probe"))
        .contains(
            "configure a --timeout 60",
            "speaks only 2026-07-28",
            "chela mcp wrap a",
            "Starting up",
            "none of its 3 tools passes")
        .doesNotContain("literal");
  }

  @Test
  void theDoctorFindsMissingScriptsAndVariables() {
    mcp(0, "set", "a", "{command: '/bin/sh', args: ['gone.sh'], env: {A: '${UNSET}'}}");

    mcp(0, "set", "b", "{command: '/bin/sh', env: {JAVA_HOME: '/gone'}}");
    assertThat(mcp(1, "doctor"))
        .contains(
            "gone.sh does not exist", "UNSET is not set", "env.JAVA_HOME has no bin/java: /gone");
    assertThat(mcp(1, "remove", "a")).contains("Did you mean \"unset\"?");
  }

  @Test
  void addingAUrlFindsItsTransportAndExplainsARefusal() {
    McpServer server =
        SampleServer.builder().authenticate(ResourceServer.staticToken(SECRET)).build();
    try (McpHttpServer http =
        McpHttpServer.builder()
            .serve("/new", server)
            .serve("/old", McpEndpoint.builder(server).olderSse().build())
            .start()) {
      assertThat(mcp(1, "add", "a", "--url", http.uri("/new").toString()))
          .contains("HTTP 401", "--auth oauth");
      assertThat(file()).doesNotExist();
      for (String name : List.of("new", "old")) {
        mcp(
            0,
            "add",
            name,
            "--url",
            http.uri("/" + name).toString(),
            "--header",
            "Authorization: Bearer ${TOKEN}",
            "--exclude",
            "pid");
      }

      assertThat(saved("new")).containsEntry("transport", "streamable-http");
      assertThat(saved("old")).containsEntry("transport", "sse");
      assertThat(mcp(0, "probe", "old"))
          .contains("- old: 2 tools (1 filtered out), resources", "old__delete-all");
      assertThat(chela(0, "call", "new", "delete.all")).isEqualTo("deleted\n");
      assertThat(chela(2, "call", "new", "pid")).contains("Unknown tool", "may withhold");
      edit(text -> text.replaceFirst("\\{", "{tools: {deny: ['new__delete-all']},"));
      assertThat(chela(2, "call", "new", "delete.all")).contains("Unknown tool");
    }
  }

  @Test
  void maskedOutputCanBeFedBack() {
    String entry =
        """
        {"command":"x","args":["--token","hunter2a","--key=hunter2b","pg://me:hunter2c@db/${TOKEN}","--api-key","${TOKEN}"],\
        "env":{"API_KEY":"hunter2d","B":"${TOKEN}","auth":"hunter2h","H":"{\\"apiKey\\":\\"hunter2i\\"}","U":"https://h/?code=hunter2j"},"url":"https://hunter2e@h/?sig=hunter2f","headers":{"Authorization":"Bearer hunter2g"}}""";
    mcp(0, "set", "a", entry);
    mcp(0, "list", "--json");
    mcp(0, "status", "--verbose");
    mcp(1, "doctor");
    mcp(1, "probe", "--json");
    String shown = mcp(0, "show", "a", "--json");
    assertThat(JsonObject.parse(shown).strings("args"))
        .endsWith("pg://me:***@db/${TOKEN}", "--api-key", "${TOKEN}");

    mcp(0, "set", "a", shown.replace("\"--token\"", "\"-v\", \"--token\""));

    assertThat(saved("a"))
        .isEqualTo(JsonObject.parse(entry.replace("\"--token\"", "\"-v\",\"--token\"")));
    assertThat(mcp(1, "set", "b", shown)).contains("has a mask that stands for nothing");
  }

  @Test
  void aBrokenEntryCanBeListedRepairedAndRemoved() throws IOException {
    Files.writeString(
        file(),
        "{mcpServers: {}, mcp: {servers: {\n  // mine\n  a: {command: 'x', /* why */ disabled: true},\n  b: 7,\n}}}");

    assertThat(mcp(0, "status", "-v"))
        .contains("- b: invalid", "refuses the key disabled", "has a \"mcpServers\" block")
        .doesNotContain("n/a");
    mcp(0, "configure", "a");
    mcp(0, "unset", "b");

    assertThat(saved("a")).isEqualTo(JsonObject.of("command", "x", "enabled", false));
    assertThat(file()).content().contains("// mine", "/* why */");
  }

  @Test
  void aRelativePathPinsTheFolderAndArgumentsMayLookLikeFlags() {
    mcp(
        0,
        "add",
        "a",
        "--command",
        "node",
        "--arg",
        "pom.xml",
        "--arg",
        "--url",
        "--arg",
        "-v",
        "--timeout",
        "1.1",
        "--no-probe");

    assertThat(saved("a"))
        .hasToString(
            JsonObject.of(
                    "command",
                    "node",
                    "args",
                    List.of("pom.xml", "--url", "-v"),
                    "cwd",
                    Path.of("").toAbsolutePath().toString(),
                    "requestTimeoutMs",
                    1100)
                .toString());
  }

  @Test
  void wrappingPinsWhatAGatewayLacksAndCanBeUndone() {
    System.setProperty("chela.launcher", "/opt/chela");
    mcp(
        0,
        "set",
        "a",
        "{type: 'http', url: 'http://127.0.0.1/mcp', headers: {'X-Key': '${env:TOKEN}'}}");
    JsonObject before = saved("a");

    mcp(0, "wrap", "a");
    mcp(0, "configure", "a", "--exclude", "x", "--ssl-verify", "false");

    assertThat(saved("a").object("env"))
        .containsEntry("TOKEN", "${TOKEN}")
        .containsEntry("OPENCLAW_CONFIG_PATH", file().toString())
        .containsKeys("JAVA_HOME", "OPENCLAW_STATE_DIR");
    assertThat(saved("a")).containsKey("toolFilter").doesNotContainKeys("url", "sslVerify");
    mcp(0, "unwrap", "a");
    assertThat(saved("a"))
        .isEqualTo(
            before
                .with("sslVerify", false)
                .with("toolFilter", JsonObject.of("exclude", List.of("x"))));
  }

  @Test
  void importConvertsWhatItCanAndNamesTheRest() throws IOException {
    Path source =
        Files.writeString(
            Files.createDirectory(folder.resolve(".vscode")).resolve("mcp.json"),
            """
        // VS Code
        {"servers": {
          "a": {"type": "stdio", "command": "node", "args": ["${workspaceFolder}/s.js"], "env": {"K": "${env:K}"}},
          "b": {"baseUrl": "https://example.com/mcp"},
          "c": {"command": "x", "env": {"K": "${input:key}"}},
        }}""");

    assertThat(mcp(1, "import", source.toString()))
        .contains("Imported 2 of 3", "Skipped \"c\": OpenClaw has nothing like ${input:key}");
    assertThat(saved("a"))
        .isEqualTo(
            JsonObject.of(
                "command",
                "node",
                "args",
                List.of(folder + "/s.js"),
                "env",
                JsonObject.of("K", "${K}")));
    assertThat(saved("b"))
        .isEqualTo(JsonObject.of("url", "https://example.com/mcp", "transport", "streamable-http"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      set __proto__ {}                                | the name is reserved
      set a {timeout:5}                               | use requestTimeoutMs
      set a {url:'${UNSET}'}                          | with every variable in it set
      add a --command x --header A=b                  | are for a --url
      add a --command x --args y                      | Write --arg once for each argument
      add a --url http://127.0.0.1 --transport http   | takes streamable-http or sse
      unset a                                         | No MCP server named "a"
      show a --json                                   | "type": "cli_error"
      lsit                                            | Did you mean "list"?
      """)
  void aMistakeExitsWithOneAndSavesNothing(String words, String message) {
    assertThat(mcp(1, words.split(" ", -1))).contains(message);
    assertThat(file()).doesNotExist();
  }

  private Path file() {
    return folder.resolve("openclaw.json");
  }

  private void edit(UnaryOperator<String> change) {
    try {
      Files.writeString(file(), change.apply(Files.readString(file())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonObject saved(String name) {
    return ((JsonObject) Json5.parse(TextFiles.read(file()), ""))
        .object("mcp")
        .object("servers")
        .object(name);
  }

  private String mcp(int exitCode, String... args) {
    return chela(exitCode, Stream.concat(Stream.of("mcp"), Stream.of(args)).toArray(String[]::new));
  }

  private String chela(int exitCode, String... args) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    Console console =
        new Console(
            InputStream.nullInputStream(),
            output,
            output,
            false,
            false,
            Map.of(
                "OPENCLAW_STATE_DIR",
                folder.toString(),
                "TOKEN",
                SECRET,
                "URL",
                "http://127.0.0.1/mcp"));
    int actual = Chela.execute(console, args);
    everythingShown.append(output.toString(UTF_8));
    assertThat(actual).as(output.toString(UTF_8)).isEqualTo(exitCode);
    return output.toString(UTF_8);
  }

  @Test
  void unwrappingRestoresEveryByte() throws IOException {
    System.setProperty("chela.launcher", "/opt/chela");
    String text =
        "{mcp: {servers: {a: {\n  args: ['s.js', // the script\n  ],\n  toolFilter: {exclude: ['x']},\n  command: 'node', // mine\n}}}}";
    Files.writeString(file(), text);

    mcp(0, "wrap", "a");
    assertThat(saved("a").strings("args")).containsExactly("proxy", "--", "a");
    mcp(0, "unwrap", "a");

    assertThat(Files.readString(file())).isEqualTo(text);
  }

  @Test
  void aUrlThatOnlyThisShellKnowsIsWarnedOf() throws IOException {
    assertThat(mcp(0, "set", "a", "{url: '${URL}'}")).contains("URL is set only here");
    assertThat(mcp(0, "doctor")).contains("URL is set only here");
    Files.writeString(folder.resolve(".env"), "URL=http://127.0.0.1/mcp");
    assertThat(mcp(0, "doctor")).doesNotContain("only here");
  }

  @Test
  void aClientCertificateIsSentAndVerificationCanBeSwitchedOff() throws Exception {
    Certificates own = new Certificates(folder);
    SSLContext tls = own.context();
    String pem =
        Files.writeString(
                folder.resolve("both.pem"),
                pem("PRIVATE KEY", own.key()) + pem("CERTIFICATE", own.certificate()))
            .toString();

    try (McpHttpServer http =
        McpHttpServer.builder()
            .tls(tls)
            .requireClientCertificates()
            .serve("/mcp", SampleServer.builder().build())
            .start()) {
      String url = http.uri("/mcp").toString();
      mcp(1, "add", "a", "--url", url, "--client-cert", pem, "--client-key", pem);
      mcp(1, "add", "a", "--url", url, "--ssl-verify", "false");
      mcp(
          0,
          "add",
          "a",
          "--url",
          url,
          "--client-cert",
          pem,
          "--client-key",
          pem,
          "--ssl-verify",
          "false");
    }
  }

  private static String pem(String kind, byte[] bytes) {
    return "-----BEGIN "
        + kind
        + "-----\r\n"
        + Base64.getMimeEncoder().encodeToString(bytes)
        + "\r\n-----END "
        + kind
        + "-----\r\n";
  }
}
