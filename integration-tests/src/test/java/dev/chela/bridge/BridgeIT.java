package dev.chela.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.testing.Checkout;
import dev.chela.testing.Gateway;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The bridge, beside OpenClaw's own, on one real Gateway. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(300)
class BridgeIT {
  private static final String CHELA = Checkout.ROOT.resolve("chela").toString();

  @TempDir static Path folder;
  @AutoClose private static Gateway gateway;
  private static JsonObject facts;
  private static String dm;

  @BeforeAll
  static void start() throws IOException {
    gateway = new Gateway(folder, Map.of("GATEWAY_UP_SEED", "1"));
    facts = gateway.facts();
    dm = facts.string("DM_SESSION_KEY");
  }

  @Test
  @Order(1)
  void givesEveryFieldThatOpenClawsBridgeGives() throws IOException {
    Path client = Path.of(facts.string("CLIENT_STATE_DIR"));
    Files.writeString(
        client.resolve("openclaw.json"),
        "{telemetry: {enabled: false}, update: {checkOnStart: false}, discovery: {mdns: {mode: 'off'}}}");
    Program openclaw =
        Programs.npm("openclaw", client)
            .with("mcp", "serve")
            .env("OPENCLAW_STATE_DIR", client.toString())
            .env("OPENCLAW_OFFLINE", "1")
            .env("NODE_OPTIONS", "--require " + folder.resolve("offline.cjs"));

    JsonObject theirs = converse(openclaw, JsonObject.of("sameDevice", true));
    JsonObject ours = converse(chela("--admin"), JsonObject.EMPTY);

    assertThat(fields(ours)).containsAll(fields(theirs));
    assertThat(ours.object("inputs").keySet())
        .hasSize(9)
        .isEqualTo(theirs.object("inputs").keySet());
    theirs
        .object("inputs")
        .keySet()
        .forEach(
            tool ->
                assertThat(ours.object("inputs").object(tool))
                    .containsAllEntriesOf(theirs.object("inputs").object(tool)));
  }

  @Test
  @Order(2)
  void anAgentsEarlierApprovalIsFoundAndAllowedWithTheAdminScopeOnly() throws Exception {
    gateway.control("/inbound", JsonObject.of("text", "run: touch approved"));
    while (JsonObject.parse(gateway.control("/pending", null)).list("exec").isEmpty()) {
      Thread.sleep(100);
    }
    try (McpClient plain = McpClient.connect(configured().transport());
        McpClient admin = McpClient.connect(configured().with("--admin").transport())) {
      assertThat(call(plain, "permissions_list_open")).containsEntry("approvals", List.of());
      assertThat(call(plain, "permissions_list_open").string("note")).contains("--admin");
      JsonObject event = call(admin, "events_wait").object("event");
      assertThat(event.object("raw").object("request")).containsEntry("command", "touch approved");

      call(
          admin,
          "permissions_respond",
          "kind",
          "exec",
          "id",
          event.object("raw").get("id"),
          "decision",
          "allow-once");
      textsUntil(admin, texts -> texts.stream().anyMatch(text -> text.startsWith("tool said")));
      assertThat(folder.resolve("workspace/approved")).exists();
    }
  }

  @Test
  @Order(3)
  void aSendWhoseAnswerIsLostIsDeliveredOnce() throws Exception {
    try (Wire wire = wire();
        McpClient client =
            McpClient.connect(
                chela()
                    .with("--url", wire.url(), "--token-file", facts.string("TOKEN_FILE"))
                    .transport())) {
      call(client, "conversation_get", "session_key", dm);
      wire.cutAt = "\"payload\":{\"runId\"";

      assertThat(
              call(client, "messages_send", "session_key", dm, "text", "only once")
                  .object("result"))
          .containsKey("messageId");

      assertThat(wire.cutAt).isNull();
      assertThat(gateway.replies()).containsOnlyOnce("only once");
    }
  }

  @Test
  @Order(4)
  void noMessageIsLostOrRepeatedAcrossARestart() throws Exception {
    try (Wire wire = wire();
        McpClient direct = McpClient.connect(configured().transport());
        McpClient late =
            McpClient.connect(
                chela()
                    .with("--url", wire.url(), "--token-file", facts.string("TOKEN_FILE"))
                    .transport())) {
      int before =
          call(direct, "messages_read", "session_key", dm, "limit", 200).list("messages").size();
      call(late, "conversation_get", "session_key", dm);
      say(direct, "m0.");
      // This one comes back only when all is over, so it has to catch up on everything.
      wire.isDown = true;
      wire.cut();
      say(direct, "m1.");
      gateway.control("/inbound", JsonObject.of("text", "m2."));
      gateway.control("/restart", JsonObject.EMPTY);
      gateway.control("/inbound", JsonObject.of("text", "m3."));
      assertThat(direct.callTool("conversations_list", Map.of()).text())
          .contains("Not connected to the OpenClaw Gateway");
      textsUntil(direct, texts -> texts.contains("echo: m3."));
      say(direct, "m4.");
      wire.isDown = false;

      List<JsonObject> stored =
          call(direct, "messages_read", "session_key", dm, "limit", 200)
              .objects("messages", message -> message);
      List<String> ids =
          stored.subList(before, stored.size()).stream()
              .map(message -> message.object("__openclaw").string("id"))
              .toList();
      for (McpClient client : List.of(direct, late)) {
        List<String> texts = textsUntil(client, all -> all.contains("echo: m4."));
        assertThat(
                call(client, "events_poll", "limit", 200)
                    .objects("events", event -> event.string("messageId")))
            .as("%s of %s", texts, stored.stream().map(message -> message.get("content")).toList())
            .isEqualTo(ids);
        assertThat(texts)
            .as("%s", gateway.replies())
            .containsOnlyOnce("m0.", "m1.", "m2.", "m3.", "m4.");
      }
    }
  }

  @Test
  @Order(5)
  void aWrongTokenAndAnUnpairedDeviceAreExplained() throws Exception {
    try (McpClient client =
        McpClient.connect(
            chela()
                .with("--url", facts.string("GATEWAY_URL"), "--token", "not-the-token")
                .transport())) {
      assertThat(client.callTool("conversations_list", Map.of()).text())
          .contains("It refused the token")
          .doesNotContain("not-the-token");
    }
    JsonObject config = JsonObject.parse(Files.readString(gateway.config()));
    JsonObject strict = JsonObject.parse("{\"pairing\": {\"autoApproveLocal\": false}}");
    Files.writeString(
        gateway.config(),
        config.with("gateway", config.object("gateway").with("nodes", strict)).toString());
    gateway.stop();
    gateway.start();

    try (McpClient client =
        McpClient.connect(
            configured()
                .env("OPENCLAW_STATE_DIR", folder.resolve("stranger").toString())
                .transport())) {
      String refusal = client.callTool("conversations_list", Map.of()).text();
      assertThat(refusal).containsPattern("not paired .* run: openclaw devices approve [\\w-]+$");

      Programs.npm("openclaw", folder.resolve("home"))
          .env("OPENCLAW_STATE_DIR", gateway.state().toString())
          .env("OPENCLAW_CONFIG_PATH", gateway.config().toString())
          .env("OPENCLAW_OFFLINE", "1")
          .env("NODE_OPTIONS", "--require " + folder.resolve("offline.cjs"))
          .with("devices", "approve", refusal.substring(refusal.lastIndexOf(' ') + 1))
          .succeed();
      assertThat(call(client, "conversations_list").list("conversations")).hasSize(2);
    }
  }

  private static void say(McpClient listener, String text) throws Exception {
    gateway.control("/inbound", JsonObject.of("text", text));
    textsUntil(listener, texts -> texts.contains("echo: " + text));
  }

  private static Wire wire() throws IOException {
    return new Wire(URI.create(facts.string("GATEWAY_URL")).getPort());
  }

  private static Program chela(String... flags) {
    return new Program(List.of(CHELA, "mcp", "serve"), folder, System.getenv())
        .env("OPENCLAW_STATE_DIR", folder.resolve("ours").toString())
        .with(flags);
  }

  /** Finds the Gateway and its token in the config. */
  private static Program configured() {
    return chela().env("OPENCLAW_CONFIG_PATH", gateway.config().toString());
  }

  private static JsonObject converse(Program bridge, JsonObject approval) {
    List<String> command =
        bridge
            .with("--url", facts.string("GATEWAY_URL"), "--token-file", facts.string("TOKEN_FILE"))
            .command();
    JsonObject.Builder environment = JsonObject.builder();
    bridge
        .environment()
        .forEach(
            (name, value) ->
                environment.putOptional(
                    name,
                    name.matches("PATH|HOME|JAVA_HOME|TMPDIR|NODE_.*|OPENCLAW_.*|DO_NOT_TRACK")
                        ? value
                        : null));
    JsonObject server =
        JsonObject.of(
            "command",
            command.get(0),
            "args",
            command.subList(1, command.size()),
            "env",
            environment.build());
    return JsonObject.parse(
        Programs.script("bridge.cjs", folder)
            .with(JsonObject.of("server", server, "facts", facts, "approval", approval).toString())
            .succeed());
  }

  private static JsonObject call(McpClient client, String tool, Object... arguments) {
    ToolResult result = client.callTool(tool, JsonObject.of(arguments));
    assertThat(result.isError()).as(result.text()).isFalse();
    return (JsonObject) result.structuredContent();
  }

  private static List<String> textsUntil(McpClient client, Predicate<List<String>> isEnough) {
    List<String> texts = new ArrayList<>();
    Object cursor = 0;
    while (!isEnough.test(texts)) {
      JsonObject next = call(client, "events_wait", "after_cursor", cursor, "timeout_ms", 55_000);
      assertThat(next.get("event")).as("the event after %s", texts).isNotNull();
      texts.add(next.object("event").string("text", ""));
      cursor = next.get("next_cursor");
    }
    return texts;
  }

  /** Returns the path of each member. What the Gateway itself wrote differs from turn to turn. */
  private static Set<String> fields(Object value) {
    Set<String> paths = new TreeSet<>();
    if (value instanceof JsonObject object) {
      object.forEach(
          (name, member) -> {
            paths.add(name);
            if (!name.equals("raw")) {
              fields(member).forEach(path -> paths.add(name + "/" + path));
            }
          });
    } else if (value instanceof List<?> items) {
      items.forEach(item -> paths.addAll(fields(item)));
    }
    return paths;
  }

  @Test
  @Order(3)
  void aPermissionRequestIsShownToTheOwnerAsItWasWritten() throws Exception {
    String command = "rm __init__.py ``` [a](b) *x*";
    Process bridge = configured().with("--permission-conversation", dm).builder().start();
    try (var in = bridge.outputWriter(UTF_8)) {
      JsonObject params =
          JsonObject.of(
              "request_id",
              "abcde",
              "tool_name",
              "Bash",
              "description",
              "d",
              "input_preview",
              command);
      in.write(
          JsonObject.of(
                  "jsonrpc",
                  "2.0",
                  "method",
                  "notifications/claude/channel/permission_request",
                  "params",
                  params)
              + "\n");
      in.flush();
      while (gateway.replies().stream().noneMatch(text -> text.contains("Claude asks"))) {
        Thread.sleep(100);
      }
    }
    assertThat(bridge.waitFor()).isZero();
    assertThat(gateway.replies())
        .anySatisfy(text -> assertThat(text).contains(command, "yes abcde"));
  }
}
