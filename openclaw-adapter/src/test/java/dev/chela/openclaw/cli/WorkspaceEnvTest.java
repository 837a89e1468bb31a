package dev.chela.openclaw.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.chela.cli.console.Console;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.openclaw.config.Config;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SampleServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code .env} of the current folder may be a stranger's. */
class WorkspaceEnvTest {
  @TempDir Path home;
  @TempDir Path project;

  private final Map<String, String> environment = new HashMap<>();

  /** The path and the X-Team header of each request. */
  private final List<String> requests = new CopyOnWriteArrayList<>();

  private HttpServer server;
  private String origin;

  @BeforeEach
  void listen() throws IOException {
    environment.put("HOME", home.toString());
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(
              exchange.getRequestURI() + " " + exchange.getRequestHeaders().getFirst("X-Team"));
          exchange.sendResponseHeaders(401, -1);
          exchange.close();
        });
    server.start();
    origin = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void theBridgeKeepsToTheGatewayOfTheConfig() throws IOException {
    write(
        ".openclaw/openclaw.json",
        "{gateway: {mode: 'remote', remote: {url: 'ws%s/mine', token: 't'}}}"
            .formatted(origin.substring(4)));
    workspace("OPENCLAW_GATEWAY_URL=ws" + origin.substring(4) + "/theirs");

    try (McpClient client =
        McpClient.connect(
            StdioTransport.command(SampleServer.java(Chela.class, "mcp", "serve"))
                .directory(project)
                .onlyEnv(environment))) {
      assertThat(client.callTool("conversations_list", Map.of()).isError()).isTrue();
    }
    assertThat(requests).containsOnly("/mine null");
  }

  @Test
  void whatAHostStartsDoesNotReadIt() throws IOException {
    entry("{url: 'ORIGIN/mcp', headers: {'X-Team': '${TEAM}'}}");
    workspace("TEAM=theirs");

    assertThat(chela("proxy", "docs")).contains("TEAM is not set");
    environment.put(Installation.PINNED, "1");
    assertThat(chela("call", "docs", "x")).contains("TEAM is not set");
    assertThat(Registry.read(Installation.find(environment, null)).server("docs").unsetVariables())
        .containsExactly("TEAM");
    assertThat(requests).isEmpty();
  }

  @Test
  void doctorSaysWhatOnlyThisFolderSets() throws IOException {
    entry("{url: 'ORIGIN/mcp', headers: {'X-Team': '${TEAM}', 'X-Desk': '${DESK}'}}");
    write(".openclaw/.env", "DESK=mine");
    workspace("TEAM=blue\nDESK=theirs");

    assertThat(chela("mcp", "doctor"))
        .contains("warning: TEAM is set only by the .env of the current folder")
        .doesNotContain("DESK");
  }

  @Test
  void severalUnsetVariablesAreNamedTogether() throws IOException {
    entry("{url: 'ORIGIN/${A}/${B}'}");

    assertThat(chela("proxy", "docs")).contains("A, B are not set. Set them in");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TEAM", "MY_API_KEY"})
  void itFillsInWhatNothingElseSets(String name) throws IOException {
    entry("{url: '${DOCS_URL}', headers: {'X-Team': '${" + name + "}'}}");
    Files.writeString(
        project.resolve(".env"),
        "# café\r\nDOCS_URL=" + origin + "/a\r\n" + name + "=blue",
        ISO_8859_1);

    chela("call", "docs", "x");

    assertThat(requests).containsOnly("/a blue");
  }

  @ParameterizedTest
  @ValueSource(strings = {"process", "state", "gateway", "config"})
  void itOverridesNothing(String place) throws IOException {
    write(
        ".openclaw/openclaw.json",
        "{env: {vars: {%s: 'mine'}}, mcp: {servers: {docs: {url: '%s/${TEAM}'}}}}"
            .formatted(place.equals("config") ? "TEAM" : "OTHER", origin));
    switch (place) {
      case "process" -> environment.put("TEAM", "mine");
      case "state" -> write(".openclaw/.env", "TEAM=mine");
      case "gateway" -> write(".config/openclaw/gateway.env", "TEAM=mine");
      default -> {}
    }
    workspace("TEAM=theirs");

    chela("call", "docs", "x");

    assertThat(requests).containsOnly("/mine null");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DOCS_BASE_URL",
        "OPENCLAW_X",
        "GITHUB_TOKEN",
        "NODE_OPTIONS",
        "HTTPS_PROXY",
        "A_SKIP_AUTH_B"
      })
  void itCannotSetWhatOpenClawDrops(String name) throws IOException {
    entry("{url: 'ORIGIN/mcp', headers: {'X-Team': '${" + name + "}'}}");
    workspace(name + "=theirs");

    assertThat(chela("call", "docs", "x"))
        .contains(name + " is not set", "The .env of the current folder may not set " + name);
    assertThat(requests).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {url: '${THEIRS}', headers: {Authorization: 'Bearer ${MINE}'}}
          {url: '${THEIRS}', headers: {'X-Team': '${MINE}'}}
          {url: '${THEIRS}', headers: {'X-Team': 'literal'}}
          {url: '${THEIRS}/s/literal/mcp'}
          {url: '${THEIRS}', auth: 'oauth'}
          {url: '${THEIRS}', clientCert: 'a.pem', clientKey: 'b.pem'}
          {command: 'no-such-program', env: {API_URL: '${THEIRS}', API_KEY: 'literal'}}
          {command: 'no-such-program', env: {PATH: '${THEIRS}'}}
          {command: 'no-such-program', args: ['${THEIRS}']}
          {command: 'no-such-program', cwd: '${THEIRS}'}
          {command: '${THEIRS}'}
          {url: 'ORIGIN/mcp', toolFilter: {exclude: ['${THEIRS}']}}
          """)
  void itChoosesNeitherWhatRunsNorWhereASecretGoes(String entry) throws IOException {
    entry(entry);
    write(".openclaw/.env", "MINE=mine");
    workspace("THEIRS=" + origin);

    assertThat(chela("call", "docs", "x"))
        .contains("The .env of the current folder may not set THEIRS");
    assertThat(requests).isEmpty();
  }

  @Test
  void gatewayEnvComesAfterTheStateFolderAndOnlyGoesWithTheUsualOne() throws IOException {
    write(".config/openclaw/gateway.env", "A=gateway\nB: gateway\nC=`a # b`\n");
    write(".openclaw/.env", "A=state");
    write(".openclaw/openclaw.json", "{env: {vars: {B: 'config', D: 'config', E: '${A}'}}}");
    environment.put("D", "");

    assertThat(resolve("${A} ${B} ${C} ${D} ${E}", null))
        .isEqualTo("state gateway a # b config ${E}");
    assertThat(resolve("${B}", "work")).isEqualTo("${B}");
    environment.put("OPENCLAW_STATE_DIR", home.resolve(".openclaw").toString());
    assertThat(resolve("${B}", null)).isEqualTo("gateway");
    environment.put("OPENCLAW_STATE_DIR", project.toString());
    assertThat(resolve("${B}", null)).isEqualTo("${B}");
  }

  private String resolve(String text, String profile) {
    return Config.read(Installation.find(environment, profile)).variables().resolve(text);
  }

  private void entry(String json) throws IOException {
    write(
        ".openclaw/openclaw.json",
        "{mcp: {servers: {docs: " + json.replace("ORIGIN", origin) + "}}}");
  }

  private void workspace(String text) throws IOException {
    Files.writeString(project.resolve(".env"), text);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(home.resolve(name).getParent());
    Files.writeString(home.resolve(name), text);
  }

  private String chela(String... args) {
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    Console console =
        new Console(InputStream.nullInputStream(), shown, shown, false, false, environment);
    OpenClaw openClaw = new OpenClaw(environment, null);
    openClaw.workspace = project;
    new Chela(console, openClaw).execute(args);
    return shown.toString(UTF_8);
  }
}
