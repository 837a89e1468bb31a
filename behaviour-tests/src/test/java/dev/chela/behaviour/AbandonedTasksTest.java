package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.ScriptedHttp;
import dev.chela.testing.ScriptedServer;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A task that no caller has a handle to ends with its call, in both task protocols. */
class AbandonedTasksTest extends Rig {
  private static final String TASKS = "io.modelcontextprotocol/tasks";
  private static final String DISCOVERED =
      "{'supportedVersions':['2026-07-28'],'capabilities':{'extensions':{'io.modelcontextprotocol/tasks':{}}}}";
  private static final String INITIALIZED =
      "{'protocolVersion':'2025-11-25','capabilities':{'tools':{},'tasks':{}}}";
  private static final String LISTED =
      "{'tools':[{'name':'t','inputSchema':{'type':'object'},'execution':{'taskSupport':'required'}}]}";
  private static final String DONE = "{'content':[{'type':'text','text':'done'}]}";

  private final Cancellation stop = new Cancellation();
  private final CallOptions stoppable = new CallOptions().cancelOn(stop);
  private final CountDownLatch gaveUp = new CountDownLatch(1);
  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch interrupted = new CountDownLatch(1);

  private static String task(boolean stateless) {
    return stateless ? "{'resultType':'task','taskId':'a'}" : "{'task':{'taskId':'a'}}";
  }

  private static ScriptedServer scripted(boolean stateless) {
    ScriptedServer server =
        new ScriptedServer().on("initialize", INITIALIZED).on("tools/list", LISTED);
    return stateless ? server.on("server/discover", DISCOVERED) : server;
  }

  private ScriptedHttp http(boolean stateless) throws IOException {
    ScriptedHttp server = closing(new ScriptedHttp());
    if (stateless) {
      server.on("server/discover", asked -> asked.reply(200, asked.result(DISCOVERED)));
    }
    server.on("initialize", asked -> asked.reply(200, asked.result(INITIALIZED)));
    server.on("tools/list", asked -> asked.reply(200, asked.result(LISTED)));
    server.on("tasks/cancel", asked -> asked.reply(200, asked.result("{}")));
    return server;
  }

  @ParameterizedTest
  @CsvSource({"true,cancel", "true,timeout", "true,interrupt", "false,cancel", "false,timeout"})
  void anIdThatComesLateIsCancelled(boolean stateless, String how) throws Exception {
    Thread caller = Thread.currentThread();
    ScriptedServer server =
        scripted(stateless)
            .on(
                "tools/call",
                request -> {
                  switch (how) {
                    case "cancel" -> stop.cancel();
                    case "interrupt" -> caller.interrupt();
                    default -> {}
                  }
                  return null;
                });
    McpClient client = closing(McpClient.connect(server));
    client.listTools();
    CallOptions options =
        how.equals("timeout") ? new CallOptions().timeout(Duration.ofMillis(50)) : stoppable;

    assertThatThrownBy(() -> client.callTool("t", Map.of(), options))
        .isInstanceOfAny(CancellationException.class, McpTimeoutException.class);
    assertThat(Thread.interrupted()).isEqualTo(how.equals("interrupt"));
    Object id = server.next(Message.Request.class, r -> r.method().equals("tools/call")).id();
    // A server of 2025-11-25 that heard of the cancellation would keep the id to itself.
    assertThat(server.got).hasSize(stateless ? 1 : 0);
    server.send(new Message.Result(id, json(task(stateless))));

    assertThat(server.next(Message.Request.class, r -> r.method().equals("tasks/cancel")).params())
        .containsEntry("taskId", "a");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void overHttpItIsCancelledAsItsCallerBeforeTheClientCloses(boolean stateless) throws Exception {
    ScriptedHttp server = http(stateless);
    server.on(
        "tools/call",
        asked -> {
          stop.cancel();
          gaveUp.await();
          asked.reply(200, asked.result(task(stateless)));
        });
    ThreadLocal<String> user = ThreadLocal.withInitial(() -> "nobody");
    user.set("ann");
    HttpTransport transport =
        HttpTransport.to(server.uri("", "/mcp")).headers(() -> Map.of("Who", user.get()));

    try (McpClient client = McpClient.connect(transport)) {
      assertThatThrownBy(() -> client.with(stoppable).startTool("t", Map.of()))
          .isInstanceOf(CancellationException.class);
      gaveUp.countDown();
    }

    assertThat(server.seen("tasks/cancel"))
        .extracting(asked -> asked.headers.get("Who") + asked.body.object("params").get("taskId"))
        .containsExactly("anna");
  }

  @ParameterizedTest
  @CsvSource({"true,tasks/get", "false,tasks/result"})
  void closingTheClientCancelsTheTaskThatACallWaitsFor(boolean stateless, String wait)
      throws Exception {
    ScriptedHttp server = http(stateless);
    server.on("tools/call", asked -> asked.reply(200, asked.result(task(stateless))));
    server.on(
        wait,
        asked -> {
          started.countDown();
          gaveUp.await();
        });
    McpClient client = McpClient.connect(server.uri("", "/mcp"));
    CompletableFuture<?> call = inBackground(() -> client.callTool("t", Map.of()));
    await(started);

    client.close();

    assertThatThrownBy(call::join).hasRootCauseMessage("The client is closed");
    assertThat(server.seen("tasks/cancel")).hasSize(1);
  }

  @Test
  void aCancelledCallIsNotSentAgainWhileItsIdIsAwaited() throws Exception {
    ScriptedHttp server = http(true);
    server.on(
        "tools/call",
        asked -> {
          stop.cancel();
          gaveUp.await();
          asked.reply(307, "", "Location: /elsewhere");
        });

    try (McpClient client = McpClient.connect(server.uri("", "/mcp"))) {
      assertThatThrownBy(() -> client.callTool("t", Map.of(), stoppable))
          .isInstanceOf(CancellationException.class);
      gaveUp.countDown();
    }

    assertThat(server.seen("tools/call")).hasSize(1);
  }

  @Tool(task = TaskSupport.REQUIRED)
  void endless() {
    started.countDown();
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      interrupted.countDown();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STDIO", "HTTP"})
  void ourServerEndsATaskWhoseCallIsCancelledBeforeItsReply(Wire.Kind kind) throws Exception {
    Semaphore mayReply = new Semaphore(0);
    McpServer server =
        server(this)
            .intercept(
                (call, next) -> {
                  JsonObject result = next.proceed(call);
                  if (call.method().equals("tools/call")) {
                    mayReply.acquireUninterruptibly();
                  }
                  return result;
                })
            .build();
    McpClient client = connect(new Wire(kind, Revision.V2026_07_28), server);
    closing(mayReply::release);
    var unused = inBackground(() -> client.callTool("endless", Map.of(), stoppable));
    await(started);

    stop.cancel();

    await(interrupted);
  }

  static class Plain {
    @Tool
    String now() {
      return "now";
    }
  }

  /** A client has to hold a cancelled call open for a server that offers them. */
  @Test
  void aServerOffersTasksOnlyIfAToolCanBeOne() {
    McpServer.Builder handled =
        server(new Plain()).tool(ToolDefinition.of("t", "T"), (arguments, request) -> "t");

    assertThat(extensions(server(new Plain()))).isEmpty();
    assertThat(extensions(server(new Plain()).add(this))).containsKey(TASKS);
    assertThat(extensions(handled)).containsKey(TASKS);
  }

  private JsonObject extensions(McpServer.Builder server) {
    McpClient client = connect(new Wire(Wire.Kind.HTTP, Revision.V2026_07_28), server.build());
    return client.server().capabilities().object("extensions");
  }

  @Test
  void anOlderTaskReportsProgressUnderItsCallsToken() {
    ScriptedServer server = scripted(false);
    BlockingQueue<Object> token = new LinkedBlockingQueue<>();
    server.on(
        "tools/call",
        request -> {
          token.add(request.params().object("_meta").get("progressToken"));
          server.send(new Message.Result(request.id(), json(task(false))));
          server.send(progress(token.peek(), 1));
          started.countDown();
          return null;
        });
    server.on(
        "tasks/result",
        request -> {
          try {
            await(started);
          } catch (InterruptedException e) {
            throw new AssertionError(e);
          }
          server.send(progress(token.peek(), 2));
          return json(DONE);
        });
    List<Double> heard = new ArrayList<>();

    closing(McpClient.connect(server))
        .callTool("t", Map.of(), new CallOptions().onProgress(update -> heard.add(update.done())));

    assertThat(heard).containsExactly(1.0, 2.0);
  }

  @Test
  void anOlderTaskThatOnlyHasAStatusReportsThat() {
    CompletableFuture<JsonObject> result = new CompletableFuture<>();
    ScriptedServer server =
        scripted(false)
            .on("tools/call", "{'task':{'taskId':'a','statusMessage':'Queued','pollInterval':10}}")
            .on("tasks/get", "{'taskId':'a','status':'working','statusMessage':'Reading'}")
            .on("tasks/result", request -> result.join());
    List<String> heard = new ArrayList<>();
    CallOptions options =
        new CallOptions()
            .timeout(Duration.ofSeconds(10))
            .onProgress(
                update -> {
                  heard.add(update.message());
                  if (heard.size() == 2) {
                    result.complete(json(DONE));
                  }
                });

    assertThat(closing(McpClient.connect(server)).callTool("t", Map.of(), options).text())
        .isEqualTo("done");
    assertThat(heard).containsExactly("Queued", "Reading");
  }

  private static Message progress(Object token, int done) {
    return new Message.Notification(
        "notifications/progress", JsonObject.of("progressToken", token, "progress", done));
  }
}
