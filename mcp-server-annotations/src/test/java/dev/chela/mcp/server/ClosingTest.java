package dev.chela.mcp.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.Store;
import dev.chela.testing.BaseRig;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ClosingTest extends BaseRig {
  private static final String TOOL_CHANGES = "{'notifications':{'toolsListChanged':true}}";

  private final McpServer.Builder builder = McpServer.builder("test", "1.0").add(this);
  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch interrupted = new CountDownLatch(1);

  @Tool(task = TaskSupport.REQUIRED)
  void endless() {
    started.countDown();
    try {
      new CountDownLatch(1).await();
    } catch (InterruptedException e) {
      interrupted.countDown();
    }
  }

  private static String startTask(DirectClient client) throws InterruptedException {
    return "{'taskId':'" + client.call("endless").string("taskId") + "'}";
  }

  @Test
  void closingFailsTasksForOtherServersToSee() throws Exception {
    McpServer server = builder.store(Store.inMemory()).build();
    String task = startTask(new DirectClient(server));
    await(started);
    server.close();

    await(interrupted);
    assertThat(new DirectClient(closing(builder.build())).ask("tasks/get", task))
        .containsEntry("status", "failed")
        .containsEntry("statusMessage", "The server stopped before the task had ended");
  }

  @Test
  void closingEndsStreamsAndRefusesLaterRequests() throws Exception {
    McpServer server = closing(builder.build());
    DirectClient client = new DirectClient(server);
    client.ask("subscriptions/listen", TOOL_CHANGES);
    server.close();

    assertThat(client.next()).containsEntry("resultType", "complete");
    assertThat(client.next()).containsEntry("method", "notifications/cancelled");
    assertThat(client.ask("tools/list", "{}"))
        .isEqualTo(json("{'code':-32603,'message':'The server has been closed'}"));
  }

  @Test
  void closingReleasesTheStoreButLeavesItOpen() throws Exception {
    Store memory = Store.inMemory();
    Set<Object> channels = ConcurrentHashMap.newKeySet();
    Object watched =
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              assertThat(method.getName()).isNotEqualTo("close");
              if (!method.getName().equals("subscribe")) {
                return method.invoke(memory, arguments);
              }
              channels.add(arguments[0]);
              return (Registration) () -> channels.remove(arguments[0]);
            });
    McpServer server = builder.store((Store) watched).build();
    startTask(new DirectClient(server));
    assertThat(channels).hasSize(2);
    server.close();

    assertThat(channels).isEmpty();
  }

  @Test
  void twoServersFromOneBuilderShareNeitherTasksNorChanges() throws Exception {
    McpServer first = closing(builder.offerPrompts().build());
    McpServer second = closing(builder.build());
    DirectClient client = new DirectClient(second);
    assertThat(client.ask("tasks/get", startTask(new DirectClient(first))).string("message"))
        .startsWith("There is no task");

    client.ask(
        "subscriptions/listen",
        "{'notifications':{'toolsListChanged':true,'promptsListChanged':true}}");
    first.toolsChanged();
    // Closing publishes the change at once, so it would come before the next.
    first.close();
    second.promptsChanged();
    assertThat(client.next()).containsEntry("method", "notifications/prompts/list_changed");
  }
}
