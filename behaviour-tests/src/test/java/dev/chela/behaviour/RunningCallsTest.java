package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.ProgressUpdate;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class RunningCallsTest extends Rig {
  private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
  private final CyclicBarrier together = new CyclicBarrier(50);

  @Tool
  String block(Cancellation cancellation, Progress progress) {
    events.add("started");
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      progress.report(1, 1);
      events.add("interrupted, cancelled: " + cancellation.isCancelled());
    }
    return "too late";
  }

  @Tool
  CompletableFuture<String> never() {
    CompletableFuture<String> future = new CompletableFuture<>();
    var unused =
        future.whenComplete((result, failure) -> events.add("cancelled: " + future.isCancelled()));
    events.add("started");
    return future;
  }

  @Tool
  String count(int to, int pauseMillis, Progress progress) throws InterruptedException {
    for (int i = 1; i <= to; i++) {
      Thread.sleep(pauseMillis);
      progress.report(i, to, "step " + i);
      progress.report(i, to, "no further");
    }
    return "counted";
  }

  @Tool
  int meet(int n, Progress progress) throws Exception {
    progress.report(1, 2);
    together.await(20, TimeUnit.SECONDS);
    return n;
  }

  @Tool
  String who(RequestContext context) {
    return context.clientInfo().name()
        + " "
        + context.meta().get("trace")
        + " "
        + Thread.currentThread().isInterrupted();
  }

  @Wire.Every
  void progressComesInOrderBeforeTheResultAndOnlyIfAskedFor(Wire wire) {
    McpClient client = connect(wire, this);
    List<ProgressUpdate> updates = new ArrayList<>();
    Map<String, Integer> arguments = Map.of("to", 3, "pauseMillis", 0);

    client.callTool("count", arguments, new CallOptions().onProgress(updates::add));
    traffic.received.clear();
    client.callTool("count", arguments);

    assertThat(updates).extracting(ProgressUpdate::done).containsExactly(1.0, 2.0, 3.0);
    assertThat(updates.get(0).total()).hasValue(3);
    assertThat(updates.get(0).message())
        .isEqualTo(wire.since(Revision.V2025_03_26) ? "step 1" : "");
    assertThat(traffic.received).hasSize(1);
  }

  @Wire.Every
  void cancellingStopsTheHandlerAndSilencesTheCall(Wire wire) throws Exception {
    McpClient client = connect(wire, this);
    Cancellation stop = new Cancellation();
    traffic.received.clear();
    var call =
        inBackground(
            () ->
                client.callTool(
                    "block", Map.of(), new CallOptions().cancelOn(stop).onProgress(p -> {})));

    assertThat(take(events)).isEqualTo("started");
    stop.cancel();

    assertThat(take(events)).isEqualTo("interrupted, cancelled: true");
    assertThatThrownBy(call::join).hasCauseInstanceOf(CancellationException.class);
    assertThat(client.callTool("who", Map.of()).text()).isEqualTo("chela null false");
    assertThat(traffic.received).hasSize(1);
  }

  @Wire.Every
  void interruptingTheCallerCancelsAnAsynchronousHandler(Wire wire) throws Exception {
    McpClient client = connect(wire, this);
    BlockingQueue<String> caller = new LinkedBlockingQueue<>();
    Thread thread =
        Threads.start(
            "caller",
            () ->
                caller.add(
                    catchThrowable(() -> client.callTool("never", Map.of())).getMessage()
                        + " "
                        + Thread.interrupted()));

    assertThat(take(events)).isEqualTo("started");
    thread.interrupt();

    assertThat(take(caller)).isEqualTo("tools/call \"never\" was interrupted true");
    assertThat(take(events)).isEqualTo("cancelled: true");
  }

  @Wire.Every
  void aTimeoutCancelsTheCall(Wire wire) throws Exception {
    McpClient client =
        closing(client(wire, server(this).build()).requestTimeout(Duration.ofDays(1)).connect());

    assertThatThrownBy(
            () ->
                client.callTool(
                    "block", Map.of(), new CallOptions().timeout(Duration.ofMillis(150))))
        .isInstanceOf(McpTimeoutException.class)
        .hasMessage("tools/call \"block\" got no answer within 150 ms");
    assertThat(traffic.sent).last().extracting("method").isEqualTo("notifications/cancelled");
  }

  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void progressExtendsATimeoutUpToItsCeiling() {
    McpClient client = connect(new Wire(Wire.Kind.MEMORY, Revision.V2026_07_28), this);
    CallOptions patient =
        new CallOptions().timeout(Duration.ofMillis(600)).maxTimeout(Duration.ofSeconds(30));

    assertThat(client.callTool("count", Map.of("to", 16, "pauseMillis", 50), patient).text())
        .isEqualTo("counted");
    assertThatThrownBy(
            () ->
                client.callTool(
                    "count",
                    Map.of("to", 999, "pauseMillis", 50),
                    patient.maxTimeout(Duration.ofMillis(700))))
        .hasMessage("tools/call \"count\" got no answer within 700 ms");
  }

  @Wire.Every
  @Execution(ExecutionMode.SAME_THREAD)
  void blockingCallsDoNotHoldUpEachOther(Wire wire) {
    McpClient client = connect(wire, this).with(new CallOptions().onProgress(update -> {}));

    var calls =
        IntStream.range(0, 200)
            .mapToObj(n -> inBackground(() -> client.callTool("meet", Map.of("n", n))))
            .toList();

    for (int n = 0; n < 200; n++) {
      assertThat(calls.get(n).join().text()).isEqualTo(Integer.toString(n));
    }
  }

  @Wire.Every
  void callsOverTheLimitAreRefusedByName(Wire wire) throws Exception {
    McpClient client = closing(client(wire, server(this).maxCallsInFlight(1).build()).connect());
    var unused = inBackground(() -> client.callTool("block", Map.of()));
    take(events);

    assertThatThrownBy(() -> client.callTool("who", Map.of()))
        .isInstanceOf(RpcException.class)
        .hasMessageContaining("limit of 1 calls in flight (maxCallsInFlight)");
  }

  @Wire.Every
  void closingFailsCallsInFlightAndLaterOnes(Wire wire) throws Exception {
    McpClient client = connect(wire, this);
    var call = inBackground(() -> client.callTool("block", Map.of()));
    take(events);

    client.close();

    assertThatThrownBy(call::join).hasRootCauseMessage("The client is closed");
    assertThatThrownBy(client::listTools)
        .isInstanceOf(TransportException.class)
        .hasMessage("The client is closed");
  }

  @Wire.Every
  void interceptorsSeeAndChangeRequestsOnBothSides(Wire wire) {
    List<String> seen = new CopyOnWriteArrayList<>();
    McpServer server =
        server(this)
            .intercept(
                (call, next) -> {
                  seen.add("server " + call.target());
                  if ("block".equals(call.target())) {
                    throw new RpcException(403, "Not today");
                  }
                  return next.proceed(call);
                })
            .intercept(
                (call, next) ->
                    next.proceed(
                        "alias".equals(call.target())
                            ? call.withParams(call.params().with("name", "who"))
                            : call))
            .build();
    McpClient client =
        closing(
            client(wire, server)
                .clientInfo("host", "2")
                .intercept(
                    (call, next) -> {
                      seen.add("client " + call.target());
                      return next.proceed(call);
                    })
                .connect());
    seen.clear();

    assertThat(client.callTool("alias", Map.of(), new CallOptions().meta("trace", 7)).text())
        .isEqualTo("host 7 false");
    assertThat(seen).containsExactly("client alias", "server alias");
    assertThatThrownBy(() -> client.callTool("block", Map.of())).hasMessage("Not today");
    assertThatThrownBy(() -> client.callTool("absent", Map.of()))
        .hasMessage("Unknown tool: \"absent\".");
    assertThat(events).isEmpty();
  }

  @Tool
  void spin(Cancellation cancellation) {
    events.add("started");
    while (!cancellation.isCancelled()) {
      Thread.onSpinWait();
    }
    events.add("stopped");
  }

  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void moreBusyHandlersThanCoresCanAllBeCancelled() throws Exception {
    Cancellation stop = new Cancellation();
    McpClient client =
        connect(new Wire(Wire.Kind.STDIO, Revision.V2026_07_28), this)
            .with(new CallOptions().cancelOn(stop));
    int busy = Runtime.getRuntime().availableProcessors() + 1;

    for (int i = 0; i < busy; i++) {
      var unused = inBackground(() -> client.callTool("spin", Map.of()));
      assertThat(take(events)).isEqualTo("started");
    }
    stop.cancel();

    for (int i = 0; i < busy; i++) {
      assertThat(take(events)).isEqualTo("stopped");
    }
  }
}
