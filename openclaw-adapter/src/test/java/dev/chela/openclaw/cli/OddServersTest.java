package dev.chela.openclaw.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.McpServer;
import dev.chela.openclaw.config.Json5;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the checks say of a server that Chela can use, but that is wrong in some way. */
class OddServersTest {
  @TempDir Path folder;
  private HttpServer http;
  private volatile String toolMembers = "";
  private volatile String pageMembers = "";
  private volatile int refusalStatus = 200;

  @BeforeEach
  void start() throws IOException {
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.createContext("/", this::answer);
    http.start();
    save("http://127.0.0.1:" + http.getAddress().getPort() + "/mcp");
  }

  @AfterEach
  void stop() {
    http.stop(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      outputSchema:{type:'array', items:{}}                    | outputSchema.type must be "object"
      outputSchema:{type:'object', properties:{a:{$ref:'#/b'}}} | points to nothing
      annotations:{readOnlyHint:'true'}                        | annotations.readOnlyHint must be true or false
      """)
  void whatOpenClawRefusesIsAnError(String members, String problem) {
    toolMembers = members;
    assertThat(run(1, "lint", "a")).contains("error: delete_all", "OpenClaw refuses", problem);
    assertThat(run(1, "mcp", "doctor", "--probe")).contains("error: ", "delete_all", problem);
  }

  @Test
  void aNullCursorIsAnError() {
    pageMembers = "nextCursor: null";
    assertThat(run(1, "lint", "a")).contains("nextCursor must be a string");
    assertThat(run(1, "mcp", "doctor", "--probe")).contains("nextCursor must be a string");
  }

  @Test
  void aFilterHidesABadPatternFromOpenClawButNotABadShape() {
    run(0, "mcp", "tools", "a", "--exclude", "delete_all");
    toolMembers = "outputSchema:{type:'object', properties:{a:{pattern:'(?i)a'}}}";
    run(0, "mcp", "doctor", "--probe");

    toolMembers = "outputSchema:{type:'array'}";
    assertThat(run(1, "mcp", "doctor", "--probe")).contains("chela mcp wrap a");
  }

  @Test
  void anArrayThatOnlyTheNewestRevisionIsShownPasses() throws IOException {
    ToolDefinition tool =
        new ToolDefinition(
            ToolDefinition.of("names", "Lists who is on call tonight.")
                .json()
                .with("outputSchema", JsonObject.of("type", "array", "items", JsonObject.EMPTY)));
    McpServer server =
        McpServer.builder("s", "1").tool(tool, (arguments, context) -> List.of()).build();
    try (McpHttpServer both = McpHttpServer.builder().serve("/mcp", server).start()) {
      save(both.uri("/mcp").toString());
      assertThat(run(0, "lint", "a")).contains("nothing to change");
      run(0, "mcp", "doctor", "--probe");
    }
  }

  @Test
  void aQualifiedNameInAFilterIsFoundWithoutConnecting() {
    String advice = "toolFilter.exclude has \"a__delete_all\"";
    assertThat(run(0, "mcp", "tools", "a", "--exclude", "a__delete_all")).contains(advice);
    assertThat(run(1, "mcp", "doctor")).contains(advice, "write \"delete_all\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --exclude | a__delete_all  | 1 | which matches none of its tools. Did you mean "delete_all"?
      --exclude | deleteAll      | 1 | which matches none of its tools. Did you mean "delete_all"?
      --exclude | Delete_*       | 1 | which matches none of its tools. Did you mean "delete_*"?
      --exclude | drop_*         | 0 | warning: toolFilter.exclude has "drop_*", which matches none
      --include | read,gone      | 0 | warning: toolFilter.include has "gone", which matches none
      --include | gone           | 1 | none of its 2 tools passes the filter
      """)
  void aFilterIsComparedWithTheTools(String option, String names, int exitCode, String message) {
    run(0, "mcp", "tools", "a", option, names);
    assertThat(run(exitCode, "mcp", "doctor", "--probe")).contains(message);
  }

  @Test
  void aFilterMayNameTheToolsForPrompts() {
    run(0, "mcp", "tools", "a", "--exclude", "prompts_*,delete_all");
    assertThat(run(0, "mcp", "doctor", "--probe")).doesNotContain("warning");
  }

  @Test
  void aDenyRuleThatMatchesNothingIsFound() throws IOException {
    Path config = folder.resolve("openclaw.json");
    Files.writeString(
        config,
        Files.readString(config)
            .replaceFirst("\\{", "{tools:{deny:['A__delete_al', 'a__READ', 'b__x', 'exec']},"));
    assertThat(run(0, "mcp", "doctor", "--probe"))
        .containsOnlyOnce("tools.deny has")
        .contains("\"A__delete_al\", which matches none");
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 500})
  void aRefusedListCostsOnlyThatList(int status) {
    refusalStatus = status;

    assertThat(run(0, "inspect", "a")).contains("Tools (2)", "Cannot list its prompts: ");
    JsonObject lists = JsonObject.parse(screen("inspect", "a", "--json").out());
    assertThat(lists.list("tools")).hasSize(2);
    assertThat(lists.object("errors")).containsKeys("resources", "prompts");
    assertThat(run(0, "lint", "a")).contains("2 tools");
    assertThat(run(0, "mcp", "probe")).contains("2 tools");
    assertThat(run(0, "mcp", "doctor", "--probe")).contains("a: ok");
    assertThat(run(0, "call", "a", "read")).contains("done");
  }

  /** Speaks 2025-11-25, and declares prompts and resources that it then refuses to list. */
  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      JsonObject request = body.isEmpty() ? JsonObject.EMPTY : JsonObject.parse(body);
      if (!request.containsKey("id")) {
        exchange.sendResponseHeaders(body.isEmpty() ? 405 : 202, -1);
        return;
      }
      String method = request.string("method", "");
      String reply =
          switch (method) {
            case "initialize" ->
                "result:{protocolVersion:'2025-11-25', serverInfo:{name:'s', version:'1'}, capabilities:{tools:{}, prompts:{}, resources:{}}}";
            case "tools/list" ->
                "result:{tools:[{name:'read', inputSchema:{type:'object'}}, {name:'delete_all', inputSchema:{type:'object'}, %s}], %s}"
                    .formatted(toolMembers, pageMembers);
            case "tools/call" -> "result:{content:[{type:'text', text:'done'}]}";
            default -> "error:{code:-32601, message:'Method not found'}";
          };
      boolean isBare = refusalStatus != 200 && method.matches("(prompts|resources)/.*");
      JsonObject message = (JsonObject) Json5.parse("{jsonrpc:'2.0', " + reply + "}", "");
      byte[] bytes =
          (isBare ? "Oops" : message.with("id", request.get("id")).toString()).getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", isBare ? "text/plain" : "application/json");
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(isBare ? refusalStatus : 200, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  private void save(String url) throws IOException {
    Files.writeString(
        folder.resolve("openclaw.json"),
        "{mcp:{servers:{a:{transport:'streamable-http', requestTimeoutMs:60000, url:'%s'}}}}"
            .formatted(url));
  }

  private Screen screen(String... args) {
    return Screen.of(false, Map.of("OPENCLAW_STATE_DIR", folder.toString()), args);
  }

  private String run(int exitCode, String... args) {
    Screen screen = screen(args);
    assertThat(screen.exitCode()).as("%s", screen).isEqualTo(exitCode);
    return screen.out() + screen.err();
  }
}
