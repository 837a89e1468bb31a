package dev.chela.mcp.http.internal.serving;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.threads.LatencyTracker;
import dev.chela.mcp.protocol.transport.Service;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One server at one URL: admits each request, and passes it to the transport's binding. */
public final class Endpoint {
  /** What the endpoint's builder has been told. */
  public static final class Settings {
    public final Set<String> hosts = new HashSet<>();
    public final Set<String> origins = new HashSet<>();
    public Duration sessionTimeout = Duration.ofHours(1);
    public Duration keepAlive = Duration.ofSeconds(15);
    public int maxSessions = 100_000;
    public @Nullable Supplier<Executor> threadContext;
    public boolean olderSse;
  }

  /** A stopping node that gets no request for this long has left the load balancer. */
  private static final Duration QUIET = Duration.ofSeconds(1);

  private static final Duration MAX_LINGER = Duration.ofSeconds(5);

  final Service service;
  private final Origins origins;
  public final Gate gate;
  final Duration sessionTimeout;
  final Duration keepAlive;
  private final int maxSessions;
  final OpenCalls openCalls = new OpenCalls();

  private final @Nullable Supplier<Executor> threadContext;
  private final Binding binding;
  private final Lanes lanes = new Lanes();
  private final LatencyTracker admission = new LatencyTracker();
  private volatile boolean stopping;
  private volatile boolean stopped;
  private volatile long lastUse;

  public Endpoint(Service service, Settings settings) {
    this.service = service;
    gate = new Gate(service);
    Set<String> hosts = new HashSet<>(settings.hosts);
    gate.publicHost().ifPresent(hosts::add);
    origins = new Origins(hosts, settings.origins);
    sessionTimeout = settings.sessionTimeout;
    keepAlive = settings.keepAlive;
    maxSessions = settings.maxSessions;
    threadContext = settings.threadContext;
    binding = settings.olderSse ? new OlderSse(this) : new StreamableHttp(this);
  }

  /** Stops gracefully. */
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

  /** Notes that this node still gets requests, which delays stopping. */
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
  public void handle(HttpCall call) {
    openCalls.add(call);
    if (!origins.admit(call)) {
      return;
    } else if (stopping && (stopped || (!isAboutTask(call) || service.store().isShared()))) {
      noteUse();
      call.refuseWhileStopping();
      return;
    }
    call.threadContext = threadContext == null ? null : threadContext.get();
    gate.pass(call, () -> serve(call));
  }

  private void serve(HttpCall call) {
    if (!call.method.equals("POST")) {
      admit(call, () -> binding.serveWithoutBody(call));
    } else if (!call.hasJsonBody()) {
      call.refuse(
          415,
          "The Content-Type must be application/json, but was "
              + Json.describe(call.header("Content-Type")));
    } else {
      call.readBody(service.limits(), body -> admit(call, () -> post(call, body)));
    }
  }

  private void post(HttpCall call, byte[] body) {
    binding.post(call, Message.decode(body, 0, body.length, service.limits()));
  }

  /** Stopping waits for tasks, so their clients must still be able to poll them. */
  private static boolean isAboutTask(HttpCall call) {
    return requireNonNullElse(call.header("Mcp-Method"), "").startsWith("tasks/");
  }

  /** Refuses a request for a new session if there are too many, and returns whether it did. */
  boolean refuseIfFull(int sessions, HttpCall call) {
    if (sessions >= maxSessions) {
      call.refuseForNow(
          60, "The server is at its limit of " + maxSessions + " sessions (maxSessions)");
    }
    return sessions >= maxSessions;
  }

  /** Runs the work that {@link Service.Connection#accept} returned. */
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
}
