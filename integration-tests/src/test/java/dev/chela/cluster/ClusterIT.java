package dev.chela.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ToolTask;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.testing.Checkout;
import dev.chela.testing.Cluster;
import dev.chela.testing.Program;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Nodes behind nginx, with Redis, under faults. */
@Timeout(240)
class ClusterIT {
  @TempDir Path folder;
  @AutoClose private Cluster cluster;

  @BeforeEach
  void start() throws Exception {
    cluster = new Cluster(folder, port -> node().with("--port", "" + port));
  }

  @Test
  void underLoadEveryCallGetsItsAnswerOrAnErrorAndRunsAtMostOnce() throws Exception {
    Map<String, Integer> outcomes = new TreeMap<>();
    List<String> answered = new CopyOnWriteArrayList<>();

    assertThat(load("calm", outcomes, answered, () -> Thread.sleep(1_500))).isEmpty();
    assertThat(
            load(
                "kill",
                outcomes,
                answered,
                () -> {
                  cluster.node(0).close();
                  Thread.sleep(500);
                  cluster.start(0);
                  // nginx tries a failed node again after its fail_timeout.
                  Thread.sleep(6_000);
                }))
        .isNotEmpty();
    assertThat(
            load(
                "graceful",
                outcomes,
                answered,
                () -> {
                  cluster.node(1).process().toHandle().destroy();
                  cluster.node(1).process().waitFor();
                  cluster.start(1);
                  Thread.sleep(1_000);
                }))
        .isEmpty();
    for (boolean keepsData : List.of(true, false)) {
      assertThat(
              load(
                  "redis",
                  outcomes,
                  answered,
                  () -> {
                    cluster.stopRedis(keepsData);
                    Thread.sleep(1_000);
                    cluster.startRedis();
                    Thread.sleep(1_500);
                  }))
          .isNotEmpty()
          .noneMatch(failure -> failure.matches("(?s)2026-07-28 (echo|ask).*|.*HTTP 502.*"));
    }
    assertThat(load("after", outcomes, answered, () -> Thread.sleep(1_000))).isEmpty();

    List<String> ran = Files.readAllLines(folder.resolve("ran"));
    assertThat(new HashSet<>(ran)).hasSize(ran.size()).containsAll(answered);
    System.out.println(outcomes);
  }

  @Test
  void aTaskFailsWithItsNodeAndOutlivesRedis() throws Exception {
    try (McpClient first = McpClient.connect(cluster.node(0).url());
        McpClient second = McpClient.connect(cluster.node(1).url())) {
      ToolTask doomed = first.startTool("task", Map.of("id", "doomed", "millis", 600_000));
      ToolTask cancelled = first.startTool("task", Map.of("id", "cancelled", "millis", 600_000));
      second.task(cancelled.id()).cancel();
      cluster.node(0).await("interrupted cancelled");
      cluster.node(0).close();
      assertThatThrownBy(() -> second.task(doomed.id()).await())
          .hasMessageContaining("stopped before it had ended");

      ToolTask survivor = second.startTool("task", Map.of("id", "survivor", "millis", 500));
      cluster.stopRedis(false);
      HttpResponse<String> refused =
          HttpClient.newHttpClient().send(initialize(1), HttpResponse.BodyHandlers.ofString());
      assertThat(refused.statusCode()).isEqualTo(503);
      assertThat(refused.headers().firstValue("Retry-After")).isPresent();
      assertThat(refused.body()).contains("cannot reach its store");
      assertThat(second.callTool("echo", Map.of("id", "stateless")).text()).isEqualTo("stateless");
      Thread.sleep(1_000);
      cluster.startRedis();
      Thread.sleep(2_500);
      assertThat(survivor.await().text()).isEqualTo("survivor");
    }
  }

  @Test
  void aNodeThatWasPausedHearsWhatItMissedAndRevivesNoFailedTask() throws Exception {
    try (McpClient first = McpClient.connect(cluster.node(0).url());
        McpClient second = McpClient.connect(cluster.node(1).url())) {
      ToolTask late = first.startTool("task", Map.of("id", "late", "millis", 3_000));
      ToolTask cancelled = first.startTool("task", Map.of("id", "cancelled", "millis", 600_000));
      signal("-STOP");
      // This ends the paused node's connections, and keeps the data.
      cluster.stopRedis(true);
      cluster.startRedis();
      Thread.sleep(500);
      second.task(cancelled.id()).cancel();
      assertThatThrownBy(() -> second.task(late.id()).await())
          .hasMessageContaining("stopped before it had ended");
      signal("-CONT");
      cluster.node(0).await("interrupted cancelled");
      Thread.sleep(2_500);
      assertThatThrownBy(() -> first.task(late.id()).await())
          .hasMessageContaining("stopped before it had ended");
    }
  }

  @Test
  void changesAndCancellationsReachTheOtherNode() throws Exception {
    for (Revision revision : List.of(Revision.V2025_11_25, Revision.V2026_07_28)) {
      try (McpClient client = client(revision)) {
        Semaphore updates = new Semaphore(0);
        client.subscribe("ledger://page", updates::release);
        for (int turn = 0; turn < 2; turn++) {
          try (McpClient toucher = McpClient.connect(cluster.node(turn).url())) {
            toucher.callTool("touch", Map.of());
            assertThat(updates.tryAcquire(10, TimeUnit.SECONDS)).isTrue();
          }
        }
      }
    }
    try (McpClient client = client(Revision.V2025_11_25)) {
      Thread.sleep(300);
      // The call and its cancellation take turns at the nodes.
      assertThatThrownBy(
              () ->
                  client.callTool(
                      "task",
                      Map.of("id", "slow", "millis", 600_000),
                      new CallOptions().timeout(Duration.ofMillis(500))))
          .isInstanceOf(McpTimeoutException.class);
      CompletableFuture.anyOf(
              Stream.of(0, 1)
                  .map(
                      i ->
                          CompletableFuture.runAsync(
                              () -> cluster.node(i).await("interrupted slow"), Threads::execute))
                  .toArray(CompletableFuture[]::new))
          .get(10, TimeUnit.SECONDS);
    }
  }

  @Test
  void aClientThatListensAgainAtAnotherNodeIsToldThatItMayHaveMissedChanges() throws Exception {
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    String session =
        http.send(initialize(0), HttpResponse.BodyHandlers.discarding())
            .headers()
            .firstValue("Mcp-Session-Id")
            .orElseThrow();
    HttpRequest resume =
        HttpRequest.newBuilder(cluster.node(1).url())
            .header("Mcp-Session-Id", session)
            .header("Accept", "text/event-stream")
            .header("Last-Event-ID", "s1-7")
            .build();
    try (Stream<String> lines = http.send(resume, HttpResponse.BodyHandlers.ofLines()).body()) {
      assertThat(lines.filter(line -> line.startsWith("data:")).findFirst().orElseThrow())
          .contains("list_changed");
    }
  }

  @Test
  void aNodeWithNoKeyOrAWrongPasswordRefusesToStart() {
    String store = cluster.storeUrl();
    assertThat(node().with("--store", store).run().stderr()).contains("Set CHELA_STATE_KEY");
    assertThat(
            node()
                .with("--store", store)
                .env("CHELA_STATE_KEY", "k".repeat(43) + ",short")
                .run()
                .stderr())
        .contains("Key 2 of CHELA_STATE_KEY is not 32 bytes");
    Program.Output refused =
        node()
            .with("--store", store.replace("pass%40word", "wrong-one"))
            .env("CHELA_STATE_KEY", "k".repeat(43))
            .run();
    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(
            node()
                .with("--store", store.replace(":pass%40word@", ""))
                .env("CHELA_STATE_KEY", "k".repeat(43))
                .env("CHELA_STORE_PASSWORD", "wrong-one")
                .run()
                .stderr())
        .contains("WRONGPASS");
    assertThatThrownBy(() -> Store.connect("redis://:se cret@127.0.0.1"))
        .hasMessageContaining("percent-encoded")
        .hasMessageNotContaining("cret")
        .hasNoCause();
    assertThat(refused.stderr()).contains("refused this node").doesNotContain("wrong-one");
  }

  private HttpRequest initialize(int node) {
    return HttpRequest.newBuilder(cluster.node(node).url())
        .version(HttpClient.Version.HTTP_1_1)
        .header("Content-Type", "application/json")
        .POST(
            HttpRequest.BodyPublishers.ofString(
                "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"initialize\",\"params\":{\"protocolVersion\":\"2025-11-25\"}}"))
        .build();
  }

  private void signal(String name) throws Exception {
    assertThat(
            new ProcessBuilder("kill", name, "" + cluster.node(0).process().pid())
                .start()
                .waitFor())
        .isZero();
  }

  private interface Fault {
    void happen() throws Exception;
  }

  /** Has checked clients of both eras call while a fault happens, and returns their errors. */
  private List<String> load(
      String phase, Map<String, Integer> outcomes, List<String> answered, Fault fault)
      throws Exception {
    AtomicBoolean isOver = new AtomicBoolean();
    List<String> failures = new CopyOnWriteArrayList<>();
    List<CompletableFuture<Void>> clients = new ArrayList<>();
    int before = answered.size();
    CountDownLatch connected = new CountDownLatch(16);
    for (int i = 0; i < 16; i++) {
      Revision revision = i % 2 == 0 ? Revision.V2026_07_28 : Revision.V2025_11_25;
      String tool = List.of("echo", "ask", "poll", "task").get(i / 2 % 4);
      clients.add(
          CompletableFuture.runAsync(
              () -> {
                try (McpClient client = client(revision)) {
                  connected.countDown();
                  while (!isOver.get()) {
                    String id = UUID.randomUUID().toString();
                    try {
                      ToolResult result = client.callTool(tool, Map.of("id", id));
                      if (result.isError()) {
                        throw new McpException(result.text());
                      }
                      assertThat(result.text()).isEqualTo(id);
                      answered.add(id);
                    } catch (McpException e) {
                      assertThat(e)
                          .as("%s %s %s", phase, revision, tool)
                          .isNotInstanceOf(McpTimeoutException.class);
                      failures.add(revision + " " + tool + ": " + e.getMessage());
                      LockSupport.parkNanos(100_000_000);
                    }
                  }
                }
              },
              Threads::execute));
    }
    assertThat(connected.await(30, TimeUnit.SECONDS)).isTrue();
    Thread.sleep(500);
    fault.happen();
    isOver.set(true);
    clients.forEach(CompletableFuture::join);
    outcomes.merge(phase + ": answered", answered.size() - before, Integer::sum);
    failures.forEach(
        failure ->
            outcomes.merge(
                "\n" + phase + ": " + failure.replaceAll("[0-9a-f-]{36}|:\\d{5}", ""),
                1,
                Integer::sum));
    return failures;
  }

  private McpClient client(Revision revision) {
    return McpClient.builder(HttpTransport.to(cluster.url()).streamableHttp())
        .revision(revision)
        .requestTimeout(Duration.ofSeconds(25))
        .onElicitation(question -> ElicitationResult.accept(Map.of("word", question.message())))
        .connect();
  }

  private Program node() {
    return Program.isolated(folder, Checkout.java(Ledger.class))
        .with("--transport", "streamable-http");
  }
}
