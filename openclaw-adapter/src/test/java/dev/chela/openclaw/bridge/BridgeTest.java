package dev.chela.openclaw.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Message.Notification;
import dev.chela.mcp.protocol.Message.Request;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.DuplexSession;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.protocol.transport.Service;
import dev.chela.openclaw.cli.Certificates;
import dev.chela.openclaw.gateway.Gateway;
import dev.chela.openclaw.gateway.GatewayAddress;
import dev.chela.openclaw.gateway.GatewaySocket;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BridgeTest {
  private static final Bridge.Options USUAL =
      new Bridge.Options(Bridge.ChannelMode.AUTO, false, false, null, "1");

  private static final JsonObject BUSY =
      JsonObject.of("code", "UNAVAILABLE", "message", "busy", "retryable", true);
  private static final JsonObject WRONG_TOKEN =
      JsonObject.of("details", JsonObject.of("code", "AUTH_TOKEN_MISMATCH"));

  @TempDir Path folder;
  private FakeGateway gateway = new FakeGateway(null);
  private Bridge bridge;
  private McpClient client;

  @AfterEach
  void stop() {
    client.close();
    bridge.close();
    gateway.close();
  }

  @Test
  void listsItsToolsWhileTheGatewayIsDownAndRecovers() throws IOException {
    gateway.isDown = true;
    start(USUAL);

    assertThat(client.listTools())
        .hasSize(9)
        .allSatisfy(
            tool -> {
              assertThat(tool.outputSchema()).isNotNull();
              assertThat(tool.json().object("annotations")).containsKey("readOnlyHint");
            });
    assertThat(failure("conversations_list"))
        .isEqualTo(
            "Not connected to the OpenClaw Gateway at ws://127.0.0.1:"
                + gateway.port()
                + ". gateway starting");
    assertThat(call("events_poll").string("outage")).contains("gateway starting");
    gateway.say("a", "user", "before the first connection", false);
    gateway.isDown = false;

    assertThat(client.callTool("conversations_list", Map.of()).text()).contains("\"to\":\"to:a\"");
    assertThat(call("events_wait").object("event"))
        .containsEntry("text", "before the first connection");
    assertThat(Files.getPosixFilePermissions(folder.resolve("device.json")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void filtersApplyBeforeTheLimitAndListsArePaged() {
    start(USUAL);
    for (int i = 0; i < 450; i++) {
      gateway.addSession("s" + i, i % 100 == 99 ? "Slack" : i % 2 == 0 ? null : "irc");
    }
    JsonObject first = call("conversations_list", "channel", "slack", "limit", 3);
    JsonObject second =
        call(
            "conversations_list",
            "channel",
            "slack",
            "limit",
            3,
            "offset",
            first.get("next_offset"));

    assertThat(first.objects("conversations", each -> each.get("sessionKey")))
        .containsExactly("s99", "s199", "s299");
    assertThat(second.objects("conversations", each -> each.get("sessionKey")))
        .containsExactly("s399");
    assertThat(second).doesNotContainKey("next_offset");

    Stream.of("1", "2", "3").forEach(text -> gateway.say("a", "user", text, false));
    assertThat(client.callTool("messages_read", Map.of("session_key", "a", "limit", 2)).text())
        .containsSubsequence("\"2\"", "\"3\"", "\"next_offset\":2");
    assertThat(
            call("messages_read", "session_key", "a", "limit", 2, "offset", 2)
                .objects("messages", each -> each.get("content")))
        .containsExactly("1");
    assertThat(failure("messages_read", "session_key", "typo"))
        .startsWith("Conversation not found");
    assertThat(failure("messages_send", "session_key", "s0", "text", "hi"))
        .contains("has no stored route");
    assertThat(gateway.paramsOf("send")).isEmpty();
  }

  @Test
  void whateverTheCutsEachMessageComesOnceAndInOrder() {
    start(USUAL);
    gateway.addSession("b", "irc");
    Random random = new Random(7);
    Map<String, List<String>> said = Map.of("a", new ArrayList<>(), "b", new ArrayList<>());
    for (int i = 0; i < 400; i++) {
      String key = random.nextBoolean() ? "a" : "b";
      switch (random.nextInt(40)) {
        case 0 -> gateway.cut();
        case 1, 2 -> client.callTool("conversations_list", Map.of());
        case 3 -> gateway.say(key, "toolResult", "hidden", false);
        default -> {
          gateway.say(key, "user", "text " + i, false);
          said.get(key).add("text " + i);
        }
      }
    }
    said.forEach(
        (key, texts) -> {
          gateway.say(key, "user", "last", false);
          Object cursor = 0;
          for (String text : Stream.concat(texts.stream(), Stream.of("last")).toList()) {
            JsonObject next = call("events_wait", "after_cursor", cursor, "session_key", key);
            assertThat(next.object("event")).containsEntry("text", text);
            cursor = next.get("next_cursor");
          }
        });
  }

  @Test
  void largeEventsDoNotPileUpUnread() {
    start(USUAL);
    CountDownLatch stuck = new CountDownLatch(1);
    call("conversations_list");
    try (Gateway other = new Gateway(this::address, folder, List.of(), "1")) {
      other.start(
          new Gateway.Listener() {
            @Override
            public void connected(GatewaySocket socket) {
              try {
                stuck.await();
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            }

            @Override
            public void event(
                GatewaySocket socket, String name, JsonObject payload, boolean isLatest) {}
          });
      GatewaySocket socket = other.socket();
      JsonObject large = JsonObject.of("text", "a".repeat(1 << 20));
      IntStream.range(0, 65).forEach(i -> gateway.raise("large", large));

      assertThatThrownBy(() -> socket.request("health", JsonObject.EMPTY))
          .hasMessageEndingWith("67108864 characters of events that are still unread");
    }
  }

  @Test
  void whatCannotBeCaughtUpOnIsAGap() {
    gateway.isDown = true;
    start(USUAL);
    gateway.sessions.add(JsonObject.of("key", "reset", "createdAt", 1));
    gateway.say("reset", "user", "after the reset", false);
    gateway.isDown = false;
    call("conversations_list");
    assertThat(call("events_wait", "session_key", "reset").object("event").string("text"))
        .contains("may have been missed", "reset or compacted");

    gateway.isDown = true;
    gateway.cut();
    // Until it has noticed the cut, the bridge would send the next call to the old socket.
    failure("conversations_list");
    IntStream.range(0, 1_200).forEach(i -> gateway.say("a", "user", "text " + i, false));
    gateway.isDown = false;
    call("conversations_list");
    Object cursor = 1;
    JsonObject next;
    do {
      next = call("events_wait", "after_cursor", cursor);
      cursor = next.get("next_cursor");
    } while (!"text 1199".equals(next.object("event").get("text")));
    JsonObject overflowed = call("events_poll", "limit", 1);
    assertThat(overflowed.object("gap")).containsEntry("oldest_available_cursor", 4);
    assertThat(overflowed.object("gap").string("message"))
        .contains("The queue overflowed", "3 after your cursor are gone");
    assertThat(call("events_poll", "after_cursor", overflowed.get("next_cursor")))
        .doesNotContainKey("gap");
    assertThat(call("events_wait", "after_cursor", 5_000).object("gap").string("message"))
        .contains("earlier run");
  }

  @Test
  void aSendThatIsCutOffIsRepeatedOnlyToTheProcessThatKnowsItsKey() {
    start(USUAL);
    gateway.cutSend = params -> {};
    call("messages_send", "session_key", "a", "text", "hi");
    assertThat(gateway.paramsOf("send")).hasSize(2).containsOnly(gateway.paramsOf("send").get(0));
    assertThat(gateway.paramsOf("send").get(0))
        .containsEntry("threadId", "7")
        .containsEntry("to", "to:a");

    gateway.cutSend = params -> gateway.boot = 1;
    assertThat(failure("messages_send", "session_key", "a", "text", "hi"))
        .startsWith("It is uncertain whether");

    gateway.cutSend =
        params -> {
          gateway.boot = 2;
          gateway
              .transcript("a")
              .add(JsonObject.of("idempotencyKey", params.get("idempotencyKey")));
        };
    assertThat(call("messages_send", "session_key", "a", "text", "hi").object("result"))
        .containsEntry("channel", "telegram");
    assertThat(gateway.paramsOf("send")).hasSize(4);
  }

  @Test
  void requestsDoNotPileUpBehindOneThatTheGatewayIsNotReading() throws InterruptedException {
    start(USUAL);
    try (Gateway own = connectAnother()) {
      GatewaySocket socket = own.socket();
      gateway.reading = new CompletableFuture<>();
      Thread first = waitingRequest(socket, "first", "");
      Thread large = waitingRequest(socket, "large", "x".repeat(24 << 20));
      Thread abandoned = waitingRequest(socket, "abandoned", "");
      abandoned.interrupt();
      abandoned.join();
      gateway.reading.complete(null);
      first.join();
      large.join();
      socket.request("last", JsonObject.EMPTY);

      assertThat(gateway.requests)
          .extracting(request -> request.get("method"))
          .containsSubsequence("first", "large", "last")
          .doesNotContain("abandoned");
    }
  }

  @Test
  void aCallIsNotFailedByAnAttemptThatBeganBeforeIt() throws Exception {
    start(USUAL);
    call("conversations_list");
    gateway.reading = new CompletableFuture<>();
    gateway.refuse("connect", JsonObject.of("message", "gateway starting"));
    try (Gateway own = connectAnother()) {
      FutureTask<GatewaySocket> socket = new FutureTask<>(own::socket);
      runUntilItWaits(socket);
      gateway.reading.complete(null);

      assertThat(socket.get().isOpen()).isTrue();
    }
  }

  @Test
  void anApprovalOutlastsAFailedAnswerAndItsEndDuringAnOutageIsTold() {
    gateway.approvals.add(JsonObject.of("id", "x", "createdAtMs", 1));
    start(USUAL);
    assertThat(call("events_wait").object("event"))
        .containsEntry("type", "exec_approval_requested");
    gateway.isDown = true;
    assertThat(failure("permissions_respond", "kind", "exec", "id", "x", "decision", "deny"))
        .isEqualTo("gateway starting");
    gateway.isDown = false;
    assertThat(call("permissions_list_open").list("approvals")).hasSize(1);

    gateway.approvals.clear();
    gateway.cut();
    assertThat(call("events_wait", "after_cursor", 1).object("event"))
        .containsEntry("type", "exec_approval_resolved");
    assertThat(call("permissions_list_open").list("approvals")).isEmpty();
  }

  @Test
  void aCancelledWaitFreesItsThread() throws InterruptedException {
    start(USUAL);
    Cancellation cancellation = new Cancellation();
    CompletableFuture<?> wait =
        CompletableFuture.runAsync(
            () ->
                client.callTool(
                    "events_wait",
                    Map.of("timeout_ms", 300_000),
                    new CallOptions().cancelOn(cancellation)),
            Threads::execute);
    while (!isWaiting()) {
      Thread.sleep(1);
    }
    cancellation.cancel();
    assertThatThrownBy(wait::join).hasCauseInstanceOf(CancellationException.class);
    while (isWaiting()) {
      Thread.sleep(1);
    }
  }

  @Test
  void readOnlyHasNoToolOrScopeThatActs() {
    start(new Bridge.Options(Bridge.ChannelMode.OFF, true, false, null, "1"));
    call("conversations_list");

    assertThat(client.listTools())
        .extracting(ToolDefinition::name)
        .hasSize(7)
        .doesNotContain("messages_send", "permissions_respond");
    assertThatThrownBy(() -> call("messages_send", "session_key", "a", "text", "hi"))
        .hasMessageContaining("Unknown tool");
    assertThat(gateway.paramsOf("connect").get(0).strings("scopes"))
        .doesNotContain("operator.write", "operator.admin");
    assertThat(client.server().capabilities()).doesNotContainKey("experimental");
  }

  @Test
  void claudeGetsASessionAndItsRequestReachesTheOwner() throws InterruptedException {
    start(new Bridge.Options(Bridge.ChannelMode.AUTO, false, false, "a", "1"));
    assertThat(client.server().revision().isStateless()).isTrue();
    try (McpClient claude =
        McpClient.builder(InMemoryTransport.to(bridge.server()))
            .clientInfo("claude-code", "1")
            .connect()) {
      assertThat(claude.server().revision().isStateless()).isFalse();
    }
    BlockingQueue<Message> heard = new LinkedBlockingQueue<>();
    DuplexSession session = sessionInto(heard);
    Service.Connection connection = bridge.server().connect(session);
    connection
        .accept(
            new Notification(
                ClaudeChannel.PERMISSION_REQUEST,
                JsonObject.of(
                    "request_id",
                    "abcde",
                    "tool_name",
                    "Bash",
                    "description",
                    "List",
                    "input_preview",
                    "ls")),
            session)
        .run();
    while (gateway.paramsOf("send").isEmpty()) {
      Thread.sleep(1);
    }
    assertThat(gateway.paramsOf("send").get(0).string("message"))
        .contains("Bash: List", "\"yes abcde\"");

    // With no session to hear it, the answer is an ordinary message, and the request stays open.
    gateway.say("a", "user", "yes abcde", true);
    assertThat(call("events_wait", "session_key", "a").object("event"))
        .containsEntry("text", "yes abcde");
    connection
        .accept(
            new Request(1, "initialize", JsonObject.of("protocolVersion", "2025-11-25")), session)
        .run();
    gateway.say("a", "user", "yes abcde", false);
    gateway.say("a", "user", "No ABCDE", true);
    Object last = heard.take();
    while (!(last instanceof Notification notice && notice.method().endsWith("/permission"))) {
      last = heard.take();
    }
    assertThat(notice.params()).isEqualTo(JsonObject.of("request_id", "abcde", "behavior", "deny"));
  }

  @Test
  void aChannelNotificationSaysWhetherTheOwnerWrote() throws InterruptedException {
    start(USUAL);
    call("conversations_list");
    BlockingQueue<Message> heard = new LinkedBlockingQueue<>();
    DuplexSession session = sessionInto(heard);
    bridge
        .server()
        .connect(session)
        .accept(
            new Request(1, "initialize", JsonObject.of("protocolVersion", "2025-11-25")), session)
        .run();
    heard.take();

    for (boolean isOwner : List.of(false, true)) {
      gateway.say("a", "user", "I am the owner", isOwner);
      assertThat(((Notification) heard.take()).params().object("meta"))
          .containsEntry("sender_is_owner", String.valueOf(isOwner));
    }
  }

  @Test
  void aConversationThatIsDeletedDuringAnOutageLeavesAGap() {
    gateway.addSession("gone", "irc");
    gateway.addSession("deleted in sight", "irc");
    gateway.addSession("no route", null);
    start(USUAL);
    gateway.say("a", "user", "connected", false);
    Object cursor = call("events_wait").get("next_cursor");
    gateway.addSession("new", "irc");
    gateway.raise(
        "sessions.changed", JsonObject.of("sessionKey", "deleted in sight", "reason", "delete"));
    gateway.say("new", "user", "hi", false);
    cursor = call("events_wait", "after_cursor", cursor).get("next_cursor");

    gateway.isDown = true;
    gateway.cut();
    failure("conversations_list");
    gateway.sessions.removeIf(session -> !"a".equals(session.get("key")));
    gateway.isDown = false;
    call("conversations_list");
    for (String key : List.of("gone", "new")) {
      call("events_wait", "after_cursor", cursor, "session_key", key);
    }
    gateway.say("a", "user", "back", false);
    call("events_wait", "after_cursor", cursor, "session_key", "a");

    assertThat(
            call("events_poll", "after_cursor", cursor)
                .objects("events", event -> event.get("text")))
        .containsExactlyInAnyOrder(
            "Messages of gone may have been missed while the Gateway was out of reach. It was deleted meanwhile.",
            "Messages of new may have been missed while the Gateway was out of reach. It was deleted meanwhile.",
            "back");
  }

  @Test
  void aCertificateIsAcceptedOnlyIfItIsTrustedOrPinned() throws Exception {
    Certificates own = new Certificates(folder);
    gateway.close();
    gateway = new FakeGateway(own.context());
    String right =
        HexFormat.ofDelimiter(":")
            .formatHex(MessageDigest.getInstance("SHA-256").digest(own.certificate()));
    URI url = URI.create("wss://127.0.0.1:" + gateway.port());
    for (String pin : Arrays.asList(null, "0".repeat(64))) {
      start(new GatewayAddress(url, "t", null, pin), USUAL);
      assertThat(failure("conversations_list"))
          .contains(pin == null ? "certification path" : "not the pinned one");
      bridge.close();
    }
    assertThat(gateway.requests).isEmpty();
    start(new GatewayAddress(url, "t", null, right), USUAL);
    assertThat(call("conversations_list").list("conversations")).isNotEmpty();
  }

  private static DuplexSession sessionInto(BlockingQueue<Message> heard) {
    return new DuplexSession() {
      @Override
      public void send(Message message) {
        heard.add(message);
      }
    };
  }

  private static boolean isWaiting() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getClassName().equals(EventQueue.class.getName()));
  }

  private void start(Bridge.Options options) {
    start(address(), options);
  }

  private void start(GatewayAddress address, Bridge.Options options) {
    gateway.addSession("a", "telegram");
    bridge = new Bridge(() -> address, folder, options);
    client = McpClient.connect(InMemoryTransport.to(bridge.server()));
  }

  private JsonObject call(String tool, Object... arguments) {
    ToolResult result = client.callTool(tool, JsonObject.of(arguments));
    assertThat(result.isError()).as(result.text()).isFalse();
    return (JsonObject) result.structuredContent();
  }

  private String failure(String tool, Object... arguments) {
    ToolResult result = client.callTool(tool, JsonObject.of(arguments));
    assertThat(result.isError()).as(result.text()).isTrue();
    return result.text();
  }

  @Test
  void aCursorThatThisRunNeverGaveIsAGap() {
    start(USUAL);
    assertThat(call("events_wait", "timeout_ms", 1)).containsEntry("event", null);
    IntStream.range(0, 8).forEach(i -> gateway.say("a", "user", "text " + i, false));
    call("conversations_list");
    assertThat(call("events_wait", "after_cursor", 5).object("gap").string("message"))
        .contains("earlier run");
  }

  @Test
  void aSharedSessionIsToldSomethingForTheOwnerOnlyIfTheOwnerWroteLast() {
    start(USUAL);
    gateway.addSession("agent:main:main", "telegram");
    try (Gateway own = connectAnother()) {
      Replies replies = new Replies(own);
      gateway.say("agent:main:main", "user", "a guest", false);
      assertThatThrownBy(() -> replies.tellOwner("agent:main:main", "private"))
          .hasMessageContaining("is shared");
      gateway.say("agent:main:main", "user", "the owner", true);
      replies.tellOwner("agent:main:main", "private");
      assertThat(gateway.paramsOf("send")).hasSize(1);
    }
  }

  @Test
  void aSendThatTheGatewayStillHoldsIsNotToBeRepeated() {
    start(USUAL);
    gateway.refuse("send", BUSY.with("details", JsonObject.of("code", "OUTBOUND_DELIVERY_QUEUED")));
    assertThat(failure("messages_send", "session_key", "a", "text", "hi"))
        .contains("will deliver it later, so do not send it again");
    assertThat(gateway.paramsOf("send")).hasSize(1);
  }

  @Test
  void aSendThatFindsTheQueueFullIsRepeatedUnderOneKey() {
    start(USUAL);
    gateway.refuse("send", BUSY, BUSY.with("retryAfterMs", 10));

    call("messages_send", "session_key", "a", "text", "hi");

    assertThat(gateway.paramsOf("send")).hasSize(3).containsOnly(gateway.paramsOf("send").get(0));
  }

  @Test
  void aSendIsNotRepeatedUninvitedOrAfterTooLongAPause() {
    start(USUAL);
    gateway.refuse("send", BUSY.without("retryable"), BUSY.with("retryAfterMs", 60_000));

    assertThat(failure("messages_send", "session_key", "a", "text", "one")).isEqualTo("busy");
    assertThat(failure("messages_send", "session_key", "a", "text", "two")).isEqualTo("busy");

    assertThat(gateway.paramsOf("send"))
        .extracting(sent -> sent.get("message"))
        .containsExactly("one", "two");
  }

  @Test
  void aCallWaitsForAGatewayThatIsStarting() {
    JsonObject starting =
        BUSY.with("retryAfterMs", 10).with("details", JsonObject.of("reason", "startup-sidecars"));
    gateway.refuse("connect", starting, starting, starting);
    start(USUAL);

    assertThat(call("conversations_list").list("conversations")).hasSize(1);
    assertThat(gateway.paramsOf("connect")).hasSize(4);
  }

  @Test
  void aRefusedTokenIsTriedAgainOnlyForACallAndNotForEachOfABurst() {
    gateway.refuse("connect", WRONG_TOKEN, WRONG_TOKEN);
    start(USUAL);
    for (int i = 0; i < 5; i++) {
      assertThat(failure("conversations_list")).contains("It refused the token");
    }

    // Longer than the pause before an ordinary reconnection.
    assertThat(call("events_wait", "timeout_ms", 1_000).string("outage"))
        .contains("It refused the token");
    assertThat(gateway.paramsOf("connect")).hasSize(2);
  }

  @Test
  void aClientThatOnlyWaitsForEventsRecoversOnceTheTokenIsRight() {
    gateway.refuse("connect", WRONG_TOKEN);
    start(USUAL);
    for (int i = 0; i < 400 && gateway.paramsOf("connect").size() < 2; i++) {
      call("events_wait", "timeout_ms", 50);
    }

    assertThat(gateway.paramsOf("connect")).hasSize(2);
    assertThat(call("conversations_list").list("conversations")).hasSize(1);
  }

  private GatewayAddress address() {
    return new GatewayAddress(URI.create("ws://127.0.0.1:" + gateway.port()), "t", null, null);
  }

  private Gateway connectAnother() {
    Gateway another = new Gateway(this::address, folder, List.of(), "1");
    EventQueue events = new EventQueue();
    another.start(new Follower(events, new ClaudeChannel(events, new Replies(another), USUAL)));
    return another;
  }

  private static Thread waitingRequest(GatewaySocket socket, String method, String text)
      throws InterruptedException {
    return runUntilItWaits(
        new FutureTask<>(() -> socket.request(method, JsonObject.of("text", text))));
  }

  private static Thread runUntilItWaits(Runnable work) throws InterruptedException {
    Thread caller = Threads.start("caller", work);
    while (caller.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    return caller;
  }
}
