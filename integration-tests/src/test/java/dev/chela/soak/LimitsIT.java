package dev.chela.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Resource;
import dev.chela.openclaw.config.Config;
import dev.chela.openclaw.config.Installation;
import dev.chela.testing.PipedServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Limits at their edge and far beyond it. Where size is the point, the heap is the smaller. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LimitsIT {
  private static final int MIB = 1 << 20;
  private static final String PING = "{'jsonrpc':'2.0','method':'ping','params':{";
  private static final String END = "},'id':7}";

  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void endProcesses() {
    processes.forEach(Process::destroyForcibly);
  }

  @Test
  void theDefaultMessageSizeIsExactAndMoreThanTheHeapIsRefused() throws IOException {
    Child server = new Child(256, Limits.DEFAULT.maxMessageBytes());
    int room = 32 * MIB - (PING + "'a':''" + END).length();
    String block = "x".repeat(MIB);

    assertThat(server.ask(PING + "'a':'" + "x".repeat(room) + "'" + END)).containsKey("result");
    assertThat(error(server.ask(PING + "'a':'" + "x".repeat(room + 1) + "'" + END)))
        .contains("33554432 bytes (maxMessageBytes)");
    assertThat(error(server.ask(PING + "'a':'", 300, i -> block, "'" + END)))
        .contains("33554432 bytes (maxMessageBytes)");
  }

  @Test
  void noShapeOfOversizedMessageIsHeldInMemory() throws IOException {
    Child server = new Child(32, MIB);
    String digits = "1".repeat(40_000);
    String brackets = "[".repeat(40_000);
    String items = "[],".repeat(13_000);

    List<JsonObject> withId =
        List.of(
            server.ask(PING + "'a':'", 1000, i -> digits, "'" + END),
            server.ask(PING + "'a':[", 1000, i -> items, "1]" + END),
            server.ask(PING, 1000, i -> "'" + i + digits + "':1,", "'a':1" + END));
    List<JsonObject> withoutId =
        List.of(
            server.ask(PING + "'a':", 1000, i -> digits, END),
            server.ask(PING + "'a':", 1000, i -> brackets, END),
            server.ask(PING + "'", 1000, i -> digits, "':1" + END),
            server.ask(PING + "},'id':'", 1000, i -> digits, "'}"));

    assertThat(withId).allSatisfy(reply -> assertThat(reply).containsEntry("id", 7));
    for (List<JsonObject> replies : List.of(withId, withoutId)) {
      assertThat(replies)
          .allSatisfy(reply -> assertThat(error(reply)).contains("(maxMessageBytes)"));
    }
  }

  @Test
  void nestingNumbersAndNamesStopAtTheirLimits() throws IOException {
    Child server = new Child(32, MIB);
    IntFunction<String> nested = n -> PING + "'a':" + "[".repeat(n - 2) + "]".repeat(n - 2) + END;
    IntFunction<String> number = n -> PING + "'a':" + "1".repeat(n) + END;
    IntFunction<String> name = n -> PING + "'" + "a".repeat(n) + "':1" + END;

    server.stopsAt(256, 500_000, nested, "limit of 256 (maxDepth)");
    server.stopsAt(1000, 1_000_000, number, "maximum allowed (1000)");
    server.stopsAt(50_000, 1_000_000, name, "maximum allowed (50000)");
  }

  @Test
  void longNamesDoNotPileUpAcrossMessages() throws IOException {
    Child server = new Child(32, MIB);

    for (int i = 0; i < 1000; i++) {
      assertThat(server.ask(PING + "'" + i + "a".repeat(40_000) + "':1" + END))
          .containsKey("result");
    }
  }

  @Test
  void aBatchHoldsAThousandMessages() throws IOException {
    Child server = new Child(32, MIB);
    List<String> pings =
        IntStream.range(0, 1000)
            .mapToObj(id -> "{'jsonrpc':'2.0','method':'ping','id':" + id + "}")
            .toList();

    assertThat((List<?>) server.exchange(pings.toString(), 0, i -> "", ""))
        .hasSize(1000)
        .allSatisfy(reply -> assertThat((JsonObject) reply).containsKey("result"));
    for (int entries : new int[] {1001, 500_000}) {
      assertThat(error(server.ask("[" + "1,".repeat(entries - 1) + "1]")))
          .endsWith("The batch is over the limit of 1000 messages");
    }
  }

  @Test
  void httpRefusesABodyUnreadAndHeadersBeyondTheirLimit() throws IOException {
    try (McpHttpServer http = McpHttpServer.builder().serve("/mcp", items().build()).start()) {
      URI uri = http.uri("/mcp");
      String headers = " HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n";
      String post = "POST /mcp" + headers + "Content-Type: application/json\r\nAccept: */*\r\n";
      String health = "GET /health" + headers + "A: ";

      assertThat(overSocket(uri, post + "Content-Length: 100000000000\r\n\r\n{"))
          .startsWith("HTTP/1.1 413")
          .contains("(maxMessageBytes)");
      assertThat(overSocket(uri, health + "a".repeat(65_000) + "\r\n\r\n"))
          .startsWith("HTTP/1.1 200");
      assertThat(overSocket(uri, health + "a".repeat(65_536))).startsWith("HTTP/1.1 431");
    }
  }

  @Test
  void streamsAndWhatEachFollowsAreBounded() throws IOException {
    Child server = new Child(32, MIB, false);

    assertThat(error(server.ask(listen(0, 50_000)))).contains("at most 10000 things");
    assertThat(error(server.ask(listen(0, 10_001)))).contains("at most 10000 things");
    for (int id = 1; id <= 2; id++) {
      assertThat(server.ask(listen(id, 10_000)))
          .containsEntry("method", "notifications/subscriptions/acknowledged");
    }
    for (int id = 3; id < 2000; id++) {
      assertThat(error(server.ask(listen(id, 1))))
          .contains("limit of 2 subscriptions (maxSubscriptions)");
    }
  }

  @Test
  void theDefaultNumberOfPagesIsExact() {
    McpServer server = items().pageSize(1).build();
    List<String> names = IntStream.range(0, 10_000).mapToObj(i -> "tool" + i).toList();
    names.forEach(name -> server.addTool(ToolDefinition.of(name, "A tool."), (in, context) -> ""));

    try (McpClient client =
        McpClient.builder(InMemoryTransport.to(server)).revision(Revision.V2025_11_25).connect()) {
      assertThat(client.listTools().stream().map(ToolDefinition::name).toList()).isEqualTo(names);
      server.addTool(ToolDefinition.of("more", "A tool."), (in, context) -> "");
      assertThatThrownBy(client::listTools)
          .hasMessage("tools/list has more than 10000 pages (maxPages)");
    }
  }

  @Test
  void thePagesOfAListAreBoundedTogether() {
    McpServer server = items().pageSize(1).build();
    IntConsumer add =
        i -> server.addTool(ToolDefinition.of("tool" + i, "a".repeat(9000)), (in, context) -> "");
    Limits limits = Limits.DEFAULT.withMaxMessageBytes(10_000);
    IntStream.range(0, 4).forEach(add);

    try (McpClient client =
        McpClient.builder(InMemoryTransport.to(server)).limits(limits).connect()) {
      assertThat(client.listTools()).hasSize(4);
      IntStream.range(4, 1000).forEach(add);
      assertThatThrownBy(client::listTools)
          .hasMessage(
              "tools/list is over the limit of 40000 bytes for all of its pages (4 times maxMessageBytes)");
    }
  }

  @Test
  void includesThatMultiplyAreRefused(@TempDir Path folder) throws IOException {
    for (int level = 0; level < 10; level++) {
      List<String> next = Collections.nCopies(10, "'" + (level + 1) + ".json'");
      Files.writeString(folder.resolve(level + ".json"), "{$include: " + next + "}");
    }
    Files.writeString(folder.resolve("10.json"), "{a: 1}");
    IntFunction<JsonObject> from =
        level ->
            Config.read(new Installation(folder.resolve(level + ".json"), folder, Map.of())).json();

    assertThat(from.apply(7)).isEqualTo(JsonObject.of("a", 1));
    assertThatThrownBy(() -> from.apply(0)).hasMessageEndingWith("limit of 10000 includes");
  }

  private static String listen(int id, int resources) {
    List<String> uris = IntStream.range(0, resources).mapToObj(i -> "'item://" + i + "'").toList();
    return "{'jsonrpc':'2.0','id':%d,'method':'subscriptions/listen','params':{%s,'notifications':{'resourceSubscriptions':%s}}}"
        .formatted(id, PipedServer.META, uris);
  }

  private static String overSocket(URI server, String request) throws IOException {
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static String error(JsonObject reply) {
    return reply.object("error").string("message", "No error in " + Json.describe(reply));
  }

  private static McpServer.Builder items() {
    return McpServer.builder("items", "1.0").add(new Items());
  }

  /** The server, whose one argument is its {@code maxMessageBytes}. */
  public static final class Items {
    @Resource(value = "item://{id}", description = "An item.")
    String item(String id) {
      return id;
    }

    public static void main(String[] args) {
      Limits limits = Limits.DEFAULT.withMaxMessageBytes(Integer.parseInt(args[0]));
      items().limits(limits).maxSubscriptions(2).build().run();
    }
  }

  /** The server in a JVM that exits if its heap runs out. Single quotes are sent as double. */
  private final class Child {
    private final Writer input;
    private final BufferedReader output;

    Child(int heapMib, int maxMessageBytes) throws IOException {
      this(heapMib, maxMessageBytes, true);
    }

    Child(int heapMib, int maxMessageBytes, boolean inSession) throws IOException {
      Process process =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx" + heapMib + "m",
                  "-XX:+ExitOnOutOfMemoryError",
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Items.class.getName(),
                  Integer.toString(maxMessageBytes))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      processes.add(process);
      input = process.outputWriter(UTF_8);
      output = process.inputReader(UTF_8);
      if (inSession) {
        assertThat(
                ask(
                    "{'jsonrpc':'2.0','id':0,'method':'initialize','params':{'protocolVersion':'2025-03-26','capabilities':{},'clientInfo':{'name':'a','version':'1'}}}"))
            .containsKey("result");
      }
    }

    void stopsAt(int limit, int farOver, IntFunction<String> message, String refusal)
        throws IOException {
      assertThat(error(ask(message.apply(farOver)))).contains(refusal);
      assertThat(error(ask(message.apply(limit + 1)))).contains(refusal);
      assertThat(ask(message.apply(limit))).containsKey("result");
    }

    JsonObject ask(String message) throws IOException {
      return ask(message, 0, i -> "", "");
    }

    JsonObject ask(String start, int count, IntFunction<String> part, String end)
        throws IOException {
      return (JsonObject) exchange(start, count, part, end);
    }

    /** Sends a line in parts, so that the test need not hold it either. */
    Object exchange(String start, int count, IntFunction<String> part, String end)
        throws IOException {
      input.write(start.replace('\'', '"'));
      for (int i = 0; i < count; i++) {
        input.write(part.apply(i).replace('\'', '"'));
      }
      input.write(end.replace('\'', '"') + "\n");
      input.flush();
      return requireNonNull(Json.parse(output.readLine()));
    }
  }
}
