package dev.chela.testing;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.protocol.transport.Service;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;

/** Closes what a test opened, and fails the test if a message broke the specification's schema. */
public abstract class BaseRig {
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final List<Supplier<List<String>>> faults = new ArrayList<>();

  /** The last transport that was checked. */
  public SpecCheckedTransport traffic;

  /** Returns a transport that checks what these ends send: "Client", "Server" or both. */
  public ClientTransport checked(ClientTransport transport, String... senders) {
    traffic = new SpecCheckedTransport(transport, senders);
    faults.add(traffic::faults);
    return traffic;
  }

  public PipedServer raw(Service server) {
    PipedServer piped = closing(new PipedServer(server));
    faults.add(piped.check::faults);
    return piped;
  }

  public <T extends AutoCloseable> T closing(T resource) {
    opened.push(resource);
    return resource;
  }

  public static void await(CountDownLatch latch) throws InterruptedException {
    assertThat(latch.await(20, TimeUnit.SECONDS)).as("the awaited event").isTrue();
  }

  public static <T> T take(BlockingQueue<T> queue) throws InterruptedException {
    return requireNonNull(queue.poll(20, TimeUnit.SECONDS), "Nothing came");
  }

  public static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Threads::execute);
  }

  /** Returns the JSON-RPC error that a call gets. */
  public static JsonObject errorOf(Runnable call) {
    Throwable thrown = catchThrowable(call::run);
    assertThat(thrown).isInstanceOf(RpcException.class);
    return ((RpcException) thrown).json();
  }

  /** Waits for something that gives no signal when it happens. */
  public static void eventually(Runnable assertion) throws InterruptedException {
    for (int tries = 0; tries < 400 && catchThrowable(assertion::run) != null; tries++) {
      Thread.sleep(50);
    }
    assertion.run();
  }

  /** Reads JSON that is written with single quotes. */
  public static JsonObject json(String text) {
    return JsonObject.parse(text.replace('\'', '"'));
  }

  @AfterEach
  void closeAndCheck() throws Exception {
    for (AutoCloseable resource : opened) {
      resource.close();
    }
    assertThat(faults.stream().flatMap(found -> found.get().stream())).isEmpty();
  }
}
