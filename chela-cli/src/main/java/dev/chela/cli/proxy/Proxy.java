package dev.chela.cli.proxy;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.cli.ChelaException;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.ModelText;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.server.Relay;
import dev.chela.mcp.server.RelayedRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Passes a server's requests on to another server, the target.
 *
 * <p>The target learns what a client can do when it is connected to, so that happens on a client's
 * first request. Each session gets a connection of its own, as it would without the proxy.
 * Stateless clients share one if they are one caller and declare the same capabilities.
 */
public final class Proxy implements Relay, AutoCloseable {
  private static final int MAX_CONNECTIONS = 32;

  private final Supplier<McpClient.Builder> target;
  private final Supplier<Object> version;
  private final UnaryOperator<String> report;
  private final Predicate<String> permitted;

  /** By session, or by caller and capabilities, the least recently used first. */
  @GuardedBy("this")
  private final Map<Object, Upstream> upstreams = new LinkedHashMap<>(16, 0.75f, true);

  @GuardedBy("this")
  private boolean closed;

  /**
   * Makes a proxy that has not yet connected.
   *
   * @param target gives a new builder for each connection
   * @param version gives a value that changes when connections are to be made afresh
   * @param report takes the reason why the target gave no answer, and masks its secrets. The client
   *     is told the cause alone, without the target's address, command or output
   */
  public Proxy(
      Supplier<McpClient.Builder> target, Supplier<Object> version, UnaryOperator<String> report) {
    this(target, version, report, method -> true);
  }

  /**
   * Makes a proxy for a target whose clients have an interceptor that withholds resources or
   * prompts. Capabilities, subscriptions and notifications pass no interceptor, so they ask this.
   *
   * @param permitted says whether a method, such as {@code resources/read}, is let through now
   */
  public Proxy(
      Supplier<McpClient.Builder> target,
      Supplier<Object> version,
      UnaryOperator<String> report,
      Predicate<String> permitted) {
    this.permitted = permitted;
    this.version = version;
    this.target = target;
    this.report = report;
  }

  @Override
  public Object answer(RelayedRequest request) {
    try {
      Object latest = version.get();
      Upstream upstream = enter(request, latest);
      try {
        upstream.follow(latest, target);
        return upstream.answer(request);
      } finally {
        upstream.leave(request);
      }
    } catch (RpcException e) {
      throw e;
    } catch (McpException | ChelaException | CancellationException e) {
      if (request.context().cancellation().isCancelled()) {
        throw e;
      }
      throw new RpcException(
          RpcException.INTERNAL_ERROR,
          "chela proxy: " + ModelText.cause(report.apply(String.valueOf(e.getMessage()))));
    }
  }

  /** Ends every connection to the target. Its processes have gone on return. */
  @Override
  public void close() {
    List<Upstream> open;
    synchronized (this) {
      closed = true;
      open = List.copyOf(upstreams.values());
    }
    open.stream()
        .map(upstream -> CompletableFuture.runAsync(upstream::close, Threads::execute))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private synchronized Upstream enter(RelayedRequest request, Object latest) {
    if (closed) {
      throw new McpException("The proxy is stopping");
    }
    boolean stateless = !Translation.hasSession(request);
    Object key =
        stateless
            ? List.of(request.context().caller().name(), Translation.capabilities(request))
            : request.session();
    Upstream upstream = upstreams.get(key);
    if (upstream == null) {
      makeRoom();
      upstream = new Upstream(target.get(), latest, request, permitted);
      upstreams.put(key, upstream);
      if (!stateless) {
        request.watchSession(upstream::notified, () -> Threads.execute(() -> end(key)));
      }
    }
    upstream.enter(request);
    return upstream;
  }

  /** Many clients never end their sessions. One that does come back is connected again. */
  @GuardedBy("this")
  private void makeRoom() {
    if (upstreams.size() >= MAX_CONNECTIONS) {
      Upstream idle =
          upstreams.values().stream()
              .filter(Upstream::isIdle)
              .findFirst()
              .orElseThrow(
                  () ->
                      new RpcException(
                          RpcException.OVERLOADED,
                          "chela proxy is at its limit of "
                              + MAX_CONNECTIONS
                              + " busy connections to the target, and did not send this request"));
      upstreams.values().remove(idle);
      Threads.execute(idle::close);
    }
  }

  private void end(Object key) {
    Upstream upstream;
    synchronized (this) {
      upstream = upstreams.get(key);
    }
    if (upstream != null) {
      // Keep it in the map while it closes, so that close() waits for its process too.
      upstream.close();
      synchronized (this) {
        upstreams.remove(key);
      }
    }
  }
}
