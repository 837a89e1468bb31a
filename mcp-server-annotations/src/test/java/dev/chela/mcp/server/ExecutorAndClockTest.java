package dev.chela.mcp.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.testing.BaseRig;
import dev.chela.testing.PipedServer;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ExecutorAndClockTest extends BaseRig {
  private final ExecutorService pool =
      Executors.newSingleThreadExecutor(work -> new Thread(work, "own"));
  private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
  private volatile Instant now = Instant.parse("2001-02-03T04:05:06Z");
  private final McpServer.Builder builder =
      McpServer.builder("test", "1.0").add(this).executor(pool).clock(() -> now);

  @AfterEach
  void stopPool() {
    pool.shutdownNow();
  }

  @Tool(task = TaskSupport.OPTIONAL)
  void where() {
    events.add(Thread.currentThread().getName());
  }

  @Tool(task = TaskSupport.REQUIRED)
  void endless() {
    events.add("started");
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      events.add("interrupted");
    }
  }

  @Tool
  String thread() {
    return Thread.currentThread().getName();
  }

  @Tool
  CompletableFuture<Object> later() {
    return CompletableFuture.completedFuture(InputRequired.of("sure", Question.confirm("Sure?")));
  }

  @Tool
  String greet(@Ask("Name?") String name) {
    return "Hello " + name;
  }

  @Test
  void tasksRunOnTheExecutor() throws Exception {
    new DirectClient(closing(builder.build())).call("where");

    assertThat(take(events)).isEqualTo("own");
  }

  @Test
  void aToolThatAnInterceptorRenamesRunsOnTheExecutor() throws Exception {
    builder.intercept(
        (call, next) ->
            next.proceed(
                new Invocation(
                    call.method(),
                    call.params().with("name", "thread"),
                    call.revision(),
                    call.id())));

    assertThat(new ToolResult(new DirectClient(closing(builder.build())).call("alias")).text())
        .isEqualTo("own");
  }

  @Test
  void anExecutorThatCannotStartAThreadGetsAReplyAndFreesTheSlot() throws Exception {
    AtomicBoolean hasFailed = new AtomicBoolean();
    builder
        .maxCallsInFlight(1)
        .executor(
            work -> {
              if (hasFailed.compareAndSet(false, true)) {
                throw new Error("unable to create native thread");
              }
              pool.execute(work);
            });
    DirectClient client = new DirectClient(closing(builder.build()));

    assertThat(client.call("thread").string("message"))
        .isEqualTo("The server's executor is full or stopped, and did not run this request");
    assertThat(new ToolResult(client.call("thread")).text()).isEqualTo("own");
  }

  /**
   * A subscriber's trial read waits for this result on the executor, and may hold its one thread.
   */
  @Test
  void aFutureThatAsksAStatelessClientNeedsNoSecondThread() throws Exception {
    AtomicBoolean hasRunOne = new AtomicBoolean();
    builder.executor(
        work -> {
          if (hasRunOne.compareAndSet(false, true)) {
            pool.execute(work);
          }
        });

    assertThat(new DirectClient(closing(builder.build())).call("later"))
        .containsEntry("resultType", "input_required");
  }

  @Test
  void theCallsOfABatchRunOnTheExecutor() throws Exception {
    PipedServer server = raw(closing(builder.build()));
    server.initialize(Revision.V2025_03_26);
    server.send("[{'jsonrpc':'2.0','id':5,'method':'tools/call','params':{'name':'where'}}]");

    assertThat(take(events)).isEqualTo("own");
  }

  @Test
  void aCancellationDoesNotWaitForAFreeThread() throws Exception {
    DirectClient client = new DirectClient(closing(builder.build()));
    String id = client.call("endless").string("taskId");
    assertThat(take(events)).isEqualTo("started");
    client.ask("tasks/cancel", "{'taskId':'" + id + "'}");

    assertThat(take(events)).isEqualTo("interrupted");
  }

  @Test
  void aTaskThatTheExecutorRejectsFailsAsOverload() throws Exception {
    AtomicBoolean hasRunOne = new AtomicBoolean();
    builder.executor(
        work -> {
          if (!hasRunOne.compareAndSet(false, true)) {
            throw new RejectedExecutionException();
          }
          pool.execute(work);
        });
    DirectClient client = new DirectClient(closing(builder.build()));
    String task = "{'taskId':'" + client.call("where").string("taskId") + "'}";

    JsonObject state;
    do {
      state = client.ask("tasks/get", task);
    } while ("working".equals(state.get("status")));
    assertThat(state.object("error").string("message"))
        .isEqualTo("The server's executor is full or stopped, and did not run this request");
    assertThat(events).isEmpty();
  }

  @Test
  void aTasksTimesComeFromTheClock() throws Exception {
    DirectClient client = new DirectClient(closing(builder.build()));
    String task = "{'taskId':'" + client.call("endless").string("taskId") + "'}";
    now = now.plusSeconds(60);
    client.ask("tasks/cancel", task);

    assertThat(client.ask("tasks/get", task))
        .containsEntry("createdAt", "2001-02-03T04:05:06Z")
        .containsEntry("lastUpdatedAt", "2001-02-03T04:06:06Z");
  }

  @Test
  void requestStateExpiresByTheClock() throws Exception {
    DirectClient client = new DirectClient(closing(builder.build()));
    String answer =
        "{'name':'greet','requestState':'%s','inputResponses':{'name':{'action':'accept','content':{'value':'Ada'}}}}"
            .formatted(client.call("greet").string("requestState"));

    now = now.plusSeconds(599);
    assertThat(new ToolResult(client.ask("tools/call", answer)).text()).isEqualTo("Hello Ada");
    now = now.plusSeconds(1);
    assertThat(client.ask("tools/call", answer).string("message"))
        .isEqualTo(
            "The requestState is invalid or has expired. Send the request again without it.");
  }
}
