package dev.chela.mcp.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.threads.LatencyTracker;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Service;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One server at one URL. It serves Streamable HTTP to stateless clients and to clients with
 * sessions at once. Mount it with {@link McpHttpServer}, {@link McpHandler} or {@link McpServlet}.
 */
public final class McpEndpoint implements AutoCloseable {
  /** How long a node that is stopping has to go unasked before it takes itself to be out of use. */
  private static final Duration QUIET = Duration.ofSeconds(1);

  private static final Duration MAX_LINGER = Duration.ofSeconds(5);

  final Service service;
  final Origins origins;
  final Gate gate;
  final Duration sessionTimeout;
  final Duration keepAlive;
  final int maxSessions;
  final OpenCalls openCalls = new OpenCalls();

  private final @Nullable Supplier<Executor> threadContext;
  private final Binding binding;
  private final Lanes lanes = new Lanes();
  private final LatencyTracker admission = new LatencyTracker();
  private volatile boolean stopping;
  private volatile boolean stopped;
  private volatile long lastUse;

  private McpEndpoint(Builder builder) {
    service = builder.service;
    gate = new Gate(service.authenticator());
    Set<String> hosts = new HashSet<>(builder.hosts);
    gate.publicHost().ifPresent(hosts::add);
    origins = new Origins(hosts, builder.origins);
    sessionTimeout = builder.sessionTimeout;
    keepAlive = builder.keepAlive;
    maxSessions = builder.maxSessions;
    threadContext = builder.threadContext;
    binding = builder.olderSse ? new OlderSse(this) : new StreamableHttp(this);
  }

  /** Returns an endpoint with the default settings. */
  public static McpEndpoint of(Service server) {
    return builder(server).build();
  }

  /** Starts describing an endpoint for a server, which is usually an {@code McpServer}. */
  public static Builder builder(Service server) {
    return new Builder(server);
  }

  /**
   * Stops gracefully: new requests get 503, subscriptions end, and running calls get the server's
   * grace period to finish before they are cancelled. Returns when that is over.
   */
  @Override
  public void close() {
    stopping = true;
    openCalls.drain(service.shutdownGrace());
    if (service.store().isShared()) {
      linger();
    }
    stopped = true;
    binding.close();
    lanes.close();
  }

  /** Says that this node is still being asked for something. */
  void noteUse() {
    lastUse = System.nanoTime();
  }

  /**
   * A load balancer cannot repeat a request that meets a closing socket, but can one that gets 503.
   * And a client may yet come to another node for a reply that is kept here.
   */
  private void linger() {
    noteUse();
    long start = lastUse;
    while (System.nanoTime() - lastUse < QUIET.toNanos()
        && System.nanoTime() - start < MAX_LINGER.toNanos()
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  /** Takes a request on the container's thread, which waits only if the call is blocking. */
  void handle(HttpCall call) {
    openCalls.add(call);
    if (!origins.admit(call)) {
      return;
    } else if (stopping && (stopped || (!isAboutTask(call) || service.store().isShared()))) {
      noteUse();
      refuseWhileStopping(call);
      return;
    }
    call.threadContext = threadContext == null ? null : threadContext.get();
    gate.pass(call, () -> serve(call));
  }

  private void serve(HttpCall call) {
    if (!call.method().equals("POST")) {
      admit(call, () -> binding.bodiless(call));
    } else if (!call.hasJsonBody()) {
      call.refuse(
          415,
          "The Content-Type must be application/json, but was "
              + Json.describe(call.header("Content-Type")));
    } else {
      call.readBody(
          service.limits(),
          body ->
              admit(
                  call,
                  () ->
                      binding.post(call, Message.decode(body, 0, body.length, service.limits()))));
    }
  }

  /** Tasks are waited for when stopping, which is of no use unless they can be followed. */
  private static boolean isAboutTask(HttpCall call) {
    return requireNonNullElse(call.header("Mcp-Method"), "").startsWith("tasks/");
  }

  static void refuseWhileStopping(HttpCall call) {
    call.setHeader("Retry-After", "1");
    call.setHeader("Connection", "close");
    call.refuse(
        503,
        new RpcException(
            RpcException.OVERLOADED, "The server is stopping, and did not run this request"));
  }

  /** Runs what admitting a message has left to do. */
  void dispatch(@Nullable Runnable work) {
    if (work != null) {
      lanes.submit(work);
    }
  }

  /** Parsing a large body or asking the store may take long, so it is tracked like a handler. */
  private void admit(HttpCall call, Runnable work) {
    lanes.submit(
        new LatencyTracker.Tracked() {
          @Override
          public LatencyTracker latency() {
            return admission;
          }

          @Override
          public void run() {
            try {
              work.run();
            } catch (RuntimeException | Error e) {
              call.refuseAfter(e);
            }
          }
        });
  }

  /** Describes an endpoint. Each setter checks its value at once. */
  public static final class Builder {
    private final Service service;
    private final Set<String> hosts = new HashSet<>();
    private final Set<String> origins = new HashSet<>();
    private Duration sessionTimeout = Duration.ofHours(1);
    private Duration keepAlive = Duration.ofSeconds(15);
    private int maxSessions = 100_000;
    private @Nullable Supplier<Executor> threadContext;
    private boolean olderSse;

    private Builder(Service service) {
      this.service = requireNonNull(service);
    }

    /**
     * Accepts requests to a host name, on any port; {@code *} accepts all. By default only {@code
     * localhost} and IP addresses are accepted, which keeps web pages from rebinding a name of
     * theirs to this server.
     */
    public Builder allowHost(String name) {
      hosts.add(Origins.checkedHost(name));
      return this;
    }

    /** Lets pages of an origin, such as {@code https://app.example.com}, use the server (CORS). */
    public Builder allowOrigin(String origin) {
      origins.add(Origins.checkedOrigin(origin));
      return this;
    }

    /** Sets how long a session may go unused before it ends; the default is an hour. */
    public Builder sessionTimeout(Duration timeout) {
      sessionTimeout = Threads.requirePositive("sessionTimeout", timeout);
      return this;
    }

    /** Sets how many sessions there may be before new ones get 503; the default is 100,000. */
    public Builder maxSessions(int sessions) {
      if (sessions < 1) {
        throw new IllegalArgumentException("maxSessions must be positive, but was " + sessions);
      }
      maxSessions = sessions;
      return this;
    }

    /**
     * Sets how long a response may be silent before a comment is sent, so that proxies keep the
     * connection; the default is 15 seconds. A call that lasts so long is answered as a stream.
     */
    public Builder keepAlive(Duration period) {
      keepAlive = Threads.requirePositive("keepAlive", period);
      return this;
    }

    /**
     * Carries thread-local values, such as a security context or an MDC, to handlers. {@code
     * capture} is called on the container's thread. The executor that it returns is given each
     * piece of the request's work, and must run it on the calling thread with the values in place.
     */
    public Builder threadContext(Supplier<Executor> capture) {
      threadContext = requireNonNull(capture);
      return this;
    }

    /** Serves the HTTP+SSE transport of revision 2024-11-05, in place of Streamable HTTP. */
    public Builder olderSse() {
      olderSse = true;
      return this;
    }

    /** Returns the endpoint. */
    public McpEndpoint build() {
      return new McpEndpoint(this);
    }
  }
}
