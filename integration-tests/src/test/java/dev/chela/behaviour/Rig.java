package dev.chela.behaviour;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.SpecCheckedTransport;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/**
 * Connects clients for a test, closes them after it, and fails it if a message broke the schema.
 */
abstract class Rig {
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final List<Supplier<List<String>>> faults = new ArrayList<>();

  /** The transport of the last client that was made. */
  SpecCheckedTransport traffic;

  static McpServer.Builder server(Object... handlers) {
    McpServer.Builder builder =
        McpServer.builder("test", "1.0").shutdownGrace(Duration.ofMillis(200));
    Stream.of(handlers).forEach(builder::add);
    return builder;
  }

  McpClient connect(Wire wire, Object handlers) {
    return connect(wire, server(handlers).build());
  }

  McpClient connect(Wire wire, McpServer server) {
    return closing(client(wire, server).connect());
  }

  McpClient.Builder client(Wire wire, McpServer server) {
    ClientTransport transport =
        switch (wire.kind()) {
          case MEMORY -> InMemoryTransport.to(server);
          case STDIO -> PipedServer.transport(server);
          case HTTP -> HttpTransport.to(Hosts.jetty(closing(McpEndpoint.of(server))));
          case SSE ->
              HttpTransport.to(Hosts.jetty(closing(McpEndpoint.builder(server).olderSse().build())))
                  .olderSse();
          case SERVLET -> HttpTransport.to(Hosts.tomcat(closing(McpEndpoint.of(server))));
        };
    return checked(transport, "Client", "Server").revision(wire.revision());
  }

  /** Returns a client, with its own revision left open, of a server that is not ours. */
  McpClient.Builder client(ClientTransport transport) {
    return checked(transport, "Client");
  }

  PipedServer raw(McpServer server) {
    PipedServer piped = closing(new PipedServer(server));
    faults.add(piped.check::faults);
    return piped;
  }

  <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  static void await(CountDownLatch latch) throws InterruptedException {
    assertThat(latch.await(20, TimeUnit.SECONDS)).as("the awaited event").isTrue();
  }

  static <T> T take(BlockingQueue<T> queue) throws InterruptedException {
    return requireNonNull(queue.poll(20, TimeUnit.SECONDS), "Nothing came");
  }

  static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Threads::execute);
  }

  /** Returns the JSON-RPC error that a call gets. */
  static JsonObject errorOf(Runnable call) {
    Throwable thrown = catchThrowable(call::run);
    assertThat(thrown).isInstanceOf(RpcException.class);
    return ((RpcException) thrown).json();
  }

  /** Waits for something that gives no signal when it happens. */
  static void eventually(Runnable assertion) throws InterruptedException {
    for (int tries = 0; tries < 400 && catchThrowable(assertion::run) != null; tries++) {
      Thread.sleep(50);
    }
    assertion.run();
  }

  /** Reads JSON that is written with single quotes. */
  static JsonObject json(String text) {
    return JsonObject.parse(text.replace('\'', '"'));
  }

  @AfterEach
  void closeAndCheck() throws Exception {
    for (AutoCloseable resource : opened) {
      resource.close();
    }
    assertThat(faults.stream().flatMap(found -> found.get().stream())).isEmpty();
  }

  private McpClient.Builder checked(ClientTransport transport, String... senders) {
    traffic = new SpecCheckedTransport(transport, senders);
    faults.add(traffic::faults);
    return McpClient.builder(traffic);
  }
}
