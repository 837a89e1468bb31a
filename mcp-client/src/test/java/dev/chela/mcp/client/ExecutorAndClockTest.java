package dev.chela.mcp.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Root;
import dev.chela.mcp.protocol.RpcException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class ExecutorAndClockTest {
  private static final Executor MINE = work -> new Thread(work, "mine").start();

  private final StubServer server = new StubServer();
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);

  @Test
  void listenersAndHandlersRunOnTheExecutor() throws Exception {
    CompletableFuture<String> listener = new CompletableFuture<>();
    CompletableFuture<String> handler = new CompletableFuture<>();
    McpClient.Builder builder =
        server
            .client()
            .executor(MINE)
            .roots(
                () -> {
                  handler.complete(Thread.currentThread().getName());
                  return List.<Root>of();
                });
    try (McpClient client = builder.connect()) {
      client.onToolsChanged(() -> listener.complete(Thread.currentThread().getName()));
      server.changeTools();

      assertThat(server.ask("roots/list")).isInstanceOf(Message.Result.class);
      assertThat(handler.get()).isEqualTo("mine");
      assertThat(listener.get()).isEqualTo("mine");
    }
  }

  @Test
  void anExecutorThatRejectsWorkLosesNoReplyAndNoListener() throws Exception {
    AtomicBoolean full = new AtomicBoolean(true);
    Executor executor =
        work -> {
          if (full.get()) {
            throw new RejectedExecutionException("full");
          }
          MINE.execute(work);
        };
    try (McpClient client = server.client().executor(executor).roots(List::of).connect()) {
      CountDownLatch ran = new CountDownLatch(1);
      client.onToolsChanged(ran::countDown);
      server.changeTools();

      RpcException error = ((Message.Failure) server.ask("roots/list")).error();
      assertThat(error.code()).isEqualTo(RpcException.OVERLOADED);
      assertThat(error).hasMessage("The client is too busy to answer");
      assertThat(server.ask("ping")).isInstanceOf(Message.Result.class);
      assertThat(client.listTools()).hasSize(1);

      full.set(false);
      server.changeTools();
      ran.await();
    }
  }

  @Test
  void aKeptListExpiresByTheClock() {
    try (McpClient client = server.client().clock(now::get).connect()) {
      client.listTools();
      now.set(Instant.EPOCH.plusSeconds(59));
      client.listTools();
      assertThat(server.methods).containsOnlyOnce("tools/list");

      now.set(Instant.EPOCH.plusSeconds(60));
      client.listTools();
      assertThat(server.methods).filteredOn("tools/list"::equals).hasSize(2);
    }
  }

  @Test
  void aWaitForATaskRunsOutByTheClock() {
    CallOptions options =
        new CallOptions()
            .timeout(Duration.ofHours(1))
            .onProgress(update -> now.set(Instant.EPOCH.plus(Duration.ofHours(2))));
    try (McpClient client = server.client().clock(now::get).connect()) {
      assertThatThrownBy(() -> client.callTool("slow", Map.of(), options))
          .isInstanceOf(McpTimeoutException.class)
          .hasMessage("Task t did not end within 3600 s");
    }
  }
}
