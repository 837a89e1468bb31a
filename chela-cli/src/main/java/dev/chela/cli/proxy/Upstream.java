package dev.chela.cli.proxy;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.Forwarder;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ServerDescription;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.LogMessage;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.requests.PeerError;
import dev.chela.mcp.protocol.internal.requests.ResumableCall;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.server.RelayedRequest;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection to the target: sends it requests, and finds the client for what it sends. */
final class Upstream implements Forwarder {
  private static final Set<String> MAY_ASK = Set.of("tools/call", "prompts/get", "resources/read");

  private final JsonObject capabilities;
  private volatile McpClient target;
  private volatile Tools tools;

  @GuardedBy("this")
  private Object version;

  /** Earlier targets, on which calls may still run. */
  private final Queue<McpClient> retired = new ConcurrentLinkedQueue<>();

  private final Predicate<String> permitted;
  private final Changes changes;
  private final boolean answersQuestions;

  /** The session's first request, used to reach the client at any time; null if stateless. */
  private final @Nullable RelayedRequest session;

  /** Opens when the session's handshake is over, before which the client takes no questions. */
  private final CountDownLatch initialized = new CountDownLatch(1);

  /** The newest first. */
  private final Deque<RelayedRequest> running = new ConcurrentLinkedDeque<>();

  private final Map<String, StatelessCall> statelessCalls = new ConcurrentHashMap<>();

  Upstream(
      McpClient.Builder builder,
      Object version,
      RelayedRequest first,
      Predicate<String> permitted) {
    this.permitted = permitted;
    this.version = version;
    capabilities = Translation.capabilities(first);
    answersQuestions =
        Stream.of("elicitation", "sampling", "roots").anyMatch(capabilities::containsKey);
    session = Translation.hasSession(first) ? first : null;
    target = client(builder);
    tools = new Tools(target);
    changes = new Changes(target, permitted);
  }

  private McpClient client(McpClient.Builder builder) {
    capabilities.keySet().forEach(name -> builder.capability(name, capabilities.object(name)));
    // Each client sets its own log level later, so ask for every level; log() filters them.
    return builder.onLog(LogLevel.DEBUG, message -> {}).forwardTo(this).build();
  }

  /** Connects afresh if the target's settings have changed. Calls under way run to their end. */
  synchronized void follow(Object latest, Supplier<McpClient.Builder> builder) {
    if (!latest.equals(version)) {
      McpClient next = client(builder.get());
      retired.add(target);
      version = latest;
      target = next;
      tools = new Tools(next);
      // Close the old process first: it may hold a port or a lock that the new one needs.
      closeRetired(1);
      changes.moveTo(next);
    }
  }

  private void closeRetired(int idleRequests) {
    if (!retired.isEmpty() && running.size() <= idleRequests && statelessCalls.isEmpty()) {
      for (McpClient old = retired.poll(); old != null; old = retired.poll()) {
        old.close();
      }
    }
  }

  void enter(RelayedRequest request) {
    running.addFirst(request);
    if (!request.method().equals("initialize")) {
      initialized.countDown();
    }
  }

  void leave(RelayedRequest request) {
    running.remove(request);
    closeRetired(0);
  }

  boolean isIdle() {
    return running.isEmpty() && statelessCalls.isEmpty() && !changes.hasSubscribers();
  }

  void close() {
    statelessCalls.values().forEach(call -> call.cancellation.cancel());
    retired.forEach(McpClient::close);
    target.close();
  }

  Object answer(RelayedRequest request) {
    ServerDescription server = target.server();
    if (session != null) {
      changes.followLists(this::tellSession);
    }
    try {
      return Translation.result(result(request, server), server, request);
    } catch (PeerError e) {
      throw Translation.error(e, server, request);
    }
  }

  private JsonObject result(RelayedRequest request, ServerDescription server) {
    return switch (request.method()) {
      case "initialize", "server/discover" -> Translation.introduction(server, request, permitted);
      case "subscriptions/listen" -> changes.listen(request);
      case "resources/subscribe" -> changes.subscribe(request, true);
      case "resources/unsubscribe" -> changes.subscribe(request, false);
      default -> forward(request);
    };
  }

  /** Takes a notification from the session's client. */
  void notified(Message.Notification notification) {
    if (notification.method().equals("notifications/initialized")) {
      initialized.countDown();
    } else if (notification.method().equals("notifications/roots/list_changed")) {
      try {
        target.rootsChanged();
      } catch (McpException e) {
        // The target is down. It will ask for the roots again when it reconnects.
      }
    }
  }

  private JsonObject forward(RelayedRequest request) {
    String state = request.context().params().string("requestState", "");
    if (state.startsWith(StatelessCall.STATE_PREFIX) && session == null) {
      StatelessCall waiting = statelessCalls.get(state);
      if (waiting == null) {
        throw StatelessCall.unknownState();
      }
      return waiting.resume(request);
    } else if (session != null || !answersQuestions || !MAY_ASK.contains(request.method())) {
      return send(() -> request, request.context().cancellation());
    }
    StatelessCall call = new StatelessCall(request);
    statelessCalls.put(call.state, call);
    var unused = call.cancellation.onCancel(() -> statelessCalls.remove(call.state));
    return call.start(() -> send(call::request, call.cancellation));
  }

  /** Sends the client's request. Progress goes to {@code latest}, since a client may repeat it. */
  private JsonObject send(Supplier<RelayedRequest> latest, Cancellation cancellation) {
    RelayedRequest request = latest.get();
    CallOptions options = new CallOptions().cancelOn(cancellation);
    if (request.context().meta().containsKey(Meta.PROGRESS_TOKEN)) {
      AtomicInteger updates = new AtomicInteger();
      options =
          options
              // Progress restarts a timeout that has been set.
              .maxTimeout(Duration.ofDays(365))
              .onProgress(
                  update -> progress(latest.get(), update.json(), updates.incrementAndGet()));
    }
    JsonObject params = Translation.params(request);
    return switch (request.method()) {
      case "tools/list" -> tools.list(params, options);
      case "tools/call" -> tools.call(params, options, request);
      default -> target.with(options).request(request.method(), params);
    };
  }

  /** A task may report only a message, but a notification needs a number that grows. */
  private static void progress(RelayedRequest request, JsonObject update, int count) {
    Object token = request.context().meta().get(Meta.PROGRESS_TOKEN);
    if (token != null) {
      request.tell(
          "notifications/progress",
          JsonObject.of("progress", count).withAll(update).with(Meta.PROGRESS_TOKEN, token));
    }
  }

  @Override
  public JsonObject ask(String method, JsonObject params) {
    if (session == null) {
      return callThatAsks(method).ask(method, params);
    }
    try {
      initialized.await();
      return nearest(session).ask(method, params);
    } catch (InterruptedException e) {
      throw Threads.interrupted(method);
    }
  }

  /** A target with a session does not say which call a question belongs to. */
  private StatelessCall callThatAsks(String method) {
    List<StatelessCall> candidates =
        ResumableCall.askers(List.copyOf(statelessCalls.values()), each -> each.call);
    if (candidates.isEmpty()) {
      throw new RpcException(
          RpcException.METHOD_NOT_FOUND,
          "The client takes " + method + " only if it has declared that, and only during a call");
    } else if (candidates.size() > 1
        && !candidates.get(0).request().context().headers().isEmpty()) {
      // Over HTTP the calls may be different people's.
      throw ResumableCall.unclearAsker(candidates.size());
    }
    return candidates.get(0);
  }

  @Override
  public void tell(String method, JsonObject params) {
    if (method.equals("notifications/message")) {
      log(params);
    } else if (!method.matches(
        "notifications/(\\w+/list_changed|resources/updated|subscriptions/.*|tasks.*)")) {
      // The excluded ones are forwarded by Changes, or concern only this connection.
      tellSession(method, params);
    }
  }

  /** A log message does not say which request it belongs to. */
  private void log(JsonObject params) {
    LogLevel level = new LogMessage(params).level();
    List<RelayedRequest> requests = running.stream().filter(Upstream::carriesMessages).toList();
    Stream.concat(requests.stream(), Stream.ofNullable(session))
        .filter(request -> request.hears(level))
        .findFirst()
        .ifPresent(
            request -> {
              boolean hasOthers =
                  requests.size() > 1
                      || statelessCalls.values().stream()
                          .anyMatch(call -> !call.request().equals(request));
              if (session == null && hasOthers && !request.context().headers().isEmpty()) {
                // Over HTTP the requests may be different people's.
                Log.warn(
                    "A log message could belong to several requests, so none got it: "
                        + Secrets.mask(Json.write(params)));
              } else {
                request.tell("notifications/message", params);
              }
            });
  }

  private void tellSession(String method, JsonObject params) {
    if (session != null && initialized.getCount() == 0) {
      nearest(session).tell(method, params);
    }
  }

  /** Prefers a running request, since an HTTP client need not keep the session's stream open. */
  private RelayedRequest nearest(RelayedRequest session) {
    return running.stream().filter(Upstream::carriesMessages).findFirst().orElse(session);
  }

  private static boolean carriesMessages(RelayedRequest request) {
    return !request.method().equals("subscriptions/listen");
  }
}
