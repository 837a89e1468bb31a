package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ToolTask;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.TaskContext;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.TaskWork;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import dev.chela.testing.PipedServer;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TasksTest extends Rig {
  private static final Wire MEMORY = new Wire(Wire.Kind.MEMORY, Revision.V2026_07_28);

  private final CountDownLatch released = new CountDownLatch(1);
  private final BlockingQueue<String> events = new LinkedBlockingQueue<>();

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("statelessWires")
  @interface OnEveryTransport {}

  static List<Wire> statelessWires() {
    return Wire.all().stream().filter(wire -> wire.revision().isStateless()).toList();
  }

  @Tool(task = TaskSupport.OPTIONAL)
  List<String> slow(Progress progress) {
    events.add("started");
    progress.report(1, 2, "halfway");
    try {
      released.await();
    } catch (InterruptedException e) {
      events.add("interrupted");
    }
    return List.of("done");
  }

  @Tool(task = TaskSupport.REQUIRED)
  String fail(boolean protocol) {
    throw protocol ? new RpcException(-7, "No quota") : new ToolException("Too big.");
  }

  @Tool(task = TaskSupport.OPTIONAL)
  String interview(@Ask("Name?") String name, TaskContext task) {
    events.add("started");
    return name
        + " "
        + task.ask(Question.of("Age, " + name + "?", Integer.class)).value().orElseThrow();
  }

  static class Mistake {
    @Tool
    void asks(TaskContext task) {}
  }

  @Wire.Every
  void anOptionalTaskGivesItsResultAndProgressToEveryClient(Wire wire) {
    List<String> progress = new ArrayList<>();
    CallOptions options =
        new CallOptions()
            .onProgress(
                update -> {
                  progress.add(update.done() + " of " + update.total().orElseThrow());
                  released.countDown();
                });

    assertThat(connect(wire, this).callTool("slow", Map.of(), options).text())
        .isEqualTo("[\"done\"]");
    assertThat(progress).containsExactly("1.0 of 2.0");
    assertThat(List.copyOf(traffic.sent).toString().contains("tasks/get"))
        .isEqualTo(wire.revision().isStateless());
  }

  @Wire.Every
  void aRequiredTaskFailsAsACallWouldOrRefusesOlderClients(Wire wire) {
    McpClient client = connect(wire, this);

    if (wire.revision().isStateless()) {
      ToolResult result = client.callTool("fail", Map.of("protocol", false));
      assertThat(result.isError()).isTrue();
      assertThat(result.text()).isEqualTo("Too big.");
      assertThat(errorOf(() -> client.callTool("fail", Map.of("protocol", true))))
          .isEqualTo(json("{'code':-7,'message':'No quota'}"));
      assertThat(client.startTool("fail", Map.of()).id())
          .as("bad arguments start no task")
          .isNull();
    } else {
      assertThat(errorOf(() -> client.callTool("fail", Map.of("protocol", false))))
          .containsEntry("code", -32021);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.chela.behaviour.QuestionsTest#wiresThatAsk")
  void aTaskAsksBeforeAndDuringItsOneRun(Wire wire) {
    McpClient client =
        closing(
            client(wire, server(this).build())
                .onElicitation(
                    question ->
                        ElicitationResult.accept(
                            Map.of("value", question.message().equals("Age, Crab?") ? 3 : "Crab")))
                .connect());

    assertThat(client.callTool("interview", Map.of()).text()).isEqualTo("Crab 3");
    assertThat(events).containsExactly("started");
  }

  @OnEveryTransport
  void aHandleOutlivesItsConnection(Wire wire) throws Exception {
    assumeThat(wire.kind())
        .as("a server on stdio ends with its client")
        .isNotEqualTo(Wire.Kind.STDIO);
    McpServer server = server(this).build();
    McpClient first = connect(wire, server);
    ToolTask started = first.startTool("slow", Map.of());
    take(events);
    assertThat(started.status()).isEqualTo(ToolTask.Status.WORKING);
    first.close();

    released.countDown();
    ToolTask found = connect(wire, server).task(started.id());

    assertThat(found.await().structuredContent()).isEqualTo(List.of("done"));
    assertThat(found.status()).isEqualTo(ToolTask.Status.COMPLETED);
  }

  @OnEveryTransport
  void cancellingStopsTheBody(Wire wire) throws Exception {
    ToolTask task = connect(wire, this).startTool("slow", Map.of());
    take(events);

    task.cancel();

    assertThat(take(events)).isEqualTo("interrupted");
    assertThat(task.status()).isEqualTo(ToolTask.Status.CANCELLED);
    assertThatThrownBy(task::await).isInstanceOf(CancellationException.class);
  }

  @Test
  void aTimeoutCancelsTheTaskOfACallButNotOfAHandle() throws Exception {
    McpClient client =
        connect(MEMORY, this).with(new CallOptions().timeout(Duration.ofMillis(300)));

    ToolTask task = client.startTool("slow", Map.of());
    assertThatThrownBy(task::await).hasMessageEndingWith("did not end within 300 ms");
    assertThat(task.status()).isEqualTo(ToolTask.Status.WORKING);
    assertThatThrownBy(() -> client.callTool("slow", Map.of()))
        .isInstanceOf(McpTimeoutException.class);

    assertThat(List.of(take(events), take(events), take(events)))
        .containsExactly("started", "started", "interrupted");
    task.cancel();
  }

  @Test
  void aTaskIsVisibleOnlyToItsCaller() {
    McpServer server = server(this).build();
    ToolTask mine =
        closing(client(InMemoryTransport.to(server).as(Caller.named("me"))).connect())
            .startTool("slow", Map.of());
    ToolTask theirs =
        closing(client(InMemoryTransport.to(server).as(Caller.named("you"))).connect())
            .task(mine.id());

    assertThatThrownBy(theirs::status).hasMessageStartingWith("There is no task");
    assertThatThrownBy(theirs::cancel).hasMessageStartingWith("There is no task");
    released.countDown();
    assertThat(mine.await().isError()).isFalse();
  }

  @Test
  void serversThatShareAStoreShareTasksAndChanges() throws Exception {
    Store store = Store.inMemory();
    McpServer first = server(this).store(store).build();
    McpClient ofSecond = connect(MEMORY, server(this).store(store).build());
    ToolTask task = connect(MEMORY, first).startTool("slow", Map.of());
    take(events);
    ofSecond.onToolsChanged(() -> events.add("changed"));

    ofSecond.task(task.id()).cancel();
    assertThat(take(events)).isEqualTo("interrupted");
    first.toolsChanged();
    assertThat(take(events)).isEqualTo("changed");
  }

  @Test
  void tasksAreBoundedAndExpire() throws Exception {
    McpClient client =
        connect(MEMORY, server(this).maxTasks(1).taskRetention(Duration.ofMillis(400)).build());
    ToolTask task = client.startTool("slow", Map.of());

    assertThatThrownBy(() -> client.startTool("slow", Map.of()))
        .hasMessageContaining("limit of 1 tasks (maxTasks)");
    Thread.sleep(600);
    assertThat(task.status())
        .as("a running task outlives the retention")
        .isEqualTo(ToolTask.Status.WORKING);
    task.cancel();
    eventually(
        () ->
            assertThatThrownBy(client.task(task.id())::status)
                .hasMessageEndingWith("it may have expired"));
  }

  @Test
  void aClientWithoutTheExtensionCallsPlainlyOrIsRefusedBeforeTheBodyRuns() {
    PipedServer server = raw(server(this).build());

    assertThat(
            server
                .ask("tools/call", "{" + PipedServer.META + ",'name':'interview'}")
                .object("error"))
        .containsEntry("code", -32021);
    assertThat(server.ask("tasks/get", "{" + PipedServer.META + ",'taskId':'x'}").object("error"))
        .containsEntry("code", -32021);
    assertThat(events).isEmpty();
    released.countDown();
    assertThat(
            server.ask("tools/call", "{" + PipedServer.META + ",'name':'slow'}").object("result"))
        .containsEntry("structuredContent", List.of("done"));
  }

  @Test
  void aSubscriberHearsOfItsTasksEnd() {
    String meta =
        PipedServer.META.replace(
            "Capabilities':{}", "Capabilities':{'extensions':{'" + Meta.TASKS + "':{}}}");
    PipedServer server = raw(server(this).build());
    String id =
        server.ask("tools/call", "{" + meta + ",'name':'slow'}").object("result").string("taskId");

    JsonObject granted =
        server.ask(
            "subscriptions/listen",
            "{" + meta + ",'notifications':{'taskIds':['" + id + "','other']}}");
    released.countDown();

    assertThat(granted.object("params").object("notifications").list("taskIds"))
        .containsExactly(id);
    assertThat(
            Stream.generate(server::receive)
                .map(news -> news.object("params"))
                .filter(task -> task.containsKey("result"))
                .findFirst()
                .orElseThrow())
        .containsEntry("status", "completed");
  }

  @Test
  void onlyATaskMayAskFromItsBody() {
    assertThatThrownBy(server(new Mistake())::build)
        .hasMessageContaining("Mistake.asks: only a task can take a TaskContext");
  }

  @Test
  void aListenerHearsOfATaskThatHasEndedAlready() {
    released.countDown();
    McpServer shared = server(this).build();
    ToolTask task = connect(MEMORY, shared).startTool("slow", Map.of());
    task.await();
    PipedServer server = raw(shared);
    server.ask(
        "subscriptions/listen",
        "{'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28','io.modelcontextprotocol/clientCapabilities':{'extensions':{'io.modelcontextprotocol/tasks':{}}}},'notifications':{'taskIds':['"
            + task.id()
            + "']}}");
    assertThat(server.receive().object("params")).containsEntry("status", "completed");
  }

  @Test
  void aTaskIsCancelledWhenItsStdioClientLeaves() throws Exception {
    McpClient client = connect(new Wire(Wire.Kind.STDIO, Revision.V2026_07_28), this);
    client.startTool("slow", Map.of());
    assertThat(take(events)).isEqualTo("started");
    client.close();
    assertThat(take(events)).isEqualTo("interrupted");
  }

  @OnEveryTransport
  void aPlainHandlerGoesOnAsATask(Wire wire) {
    McpServer plain =
        server()
            .tool(
                ToolDefinition.of("t", "Works."),
                (arguments, context) -> new TaskWork(TaskSupport.OPTIONAL, task -> "done"))
            .build();
    ToolTask task = connect(wire, plain).startTool("t", Map.of());
    assertThat(task.id()).isNotNull();
    assertThat(task.await().text()).isEqualTo("done");
  }
}
