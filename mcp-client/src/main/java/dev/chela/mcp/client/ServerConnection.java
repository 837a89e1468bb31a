package dev.chela.mcp.client;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.encoding.SentOften;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.requests.MalformedReply;
import dev.chela.mcp.protocol.internal.requests.PendingRequests;
import dev.chela.mcp.protocol.internal.requests.RoundLimit;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection to the server: sends requests in its revision, and sorts what comes back. */
final class ServerConnection implements ClientTransport.Receiver {
  static final String CLOSED = "The client is closed";

  final Settings settings;
  private final Answers answers;
  final ListCache lists = new ListCache();
  final UnclaimedTasks tasks = new UnclaimedTasks(this);

  /** By progress token. */
  final Map<Object, OlderTaskProgress> olderTasks = new ConcurrentHashMap<>();

  private final Subscriptions subscriptions;
  private final Runnable onExpiry;
  final PendingRequests pending = new PendingRequests();
  private final AtomicLong lastId = new AtomicLong();
  private final CompletableFuture<ClientTransport.Channel> channel = new CompletableFuture<>();

  private volatile boolean alive = true;

  /** Whether anything but a request has been sent since the last result came. */
  private volatile boolean hasSentOneWay;

  private volatile @Nullable ServerDescription server;

  /** Until the handshake has ended, the server is taken to keep a session. */
  volatile RevisionRules rules = new RevisionRules(Revision.V2025_11_25);

  /** What each request carries in {@code _meta}. */
  private JsonObject identity = JsonObject.EMPTY;

  ServerConnection(Settings settings, Subscriptions subscriptions, Runnable onExpiry) {
    this.onExpiry = onExpiry;
    this.settings = settings;
    this.subscriptions = subscriptions;
    answers = new Answers(settings);
    // The transport may deliver a message, and so ask for a reply, before it has returned.
    channel.complete(settings.transport.open(this, settings.limits));
  }

  void established(ServerDescription server) {
    rules = new RevisionRules(server.revision());
    if (!rules.hasSession()) {
      identity = JsonObject.copyOf(new SentOften(identity(server.revision())));
    }
    this.server = server;
  }

  ServerDescription server() {
    return requireNonNull(server);
  }

  boolean isAlive() {
    return alive;
  }

  /** Returns what a stateless request says in place of a handshake. */
  JsonObject identity(Revision revision) {
    return JsonObject.of(
            Meta.REVISION, revision.id(),
            Meta.CLIENT_INFO, settings.info,
            Meta.CLIENT_CAPABILITIES, settings.capabilities(revision))
        .withOptional(Meta.LOG_LEVEL, settings.logLevel == null ? null : settings.logLevel.id());
  }

  ClientTransport.Channel channel() {
    return channel.join();
  }

  /** Returns the headers and {@code _meta} by which a server could tell callers apart. */
  Object asker(CallOptions options) {
    return List.of(channel().userHeaders(options.headers), options.meta);
  }

  /** Resolves this thread's supplied headers now, so that another thread can send with them. */
  CallOptions withCallersHeaders(CallOptions options) {
    return options.withHeaders(channel().userHeaders(options.headers));
  }

  /** Sends a request through the interceptors, and waits for its result. */
  JsonObject request(String method, JsonObject params, CallOptions options) {
    JsonObject withMeta = options.meta.isEmpty() ? params : Meta.add(params, options.meta);
    Object firstId = nextId();
    // An interceptor may proceed more than once, and no id may be sent twice.
    AtomicBoolean taken = new AtomicBoolean();
    Interceptor.Chain wire =
        call ->
            sendUntilComplete(
                taken.getAndSet(true) ? nextId() : firstId, call.method(), call.params(), options);
    return wire.behind(settings.interceptors)
        .proceed(new Invocation(method, withMeta, server().revision(), firstId));
  }

  /** Sends a request, and again with answers for as long as the server says that it needs some. */
  private JsonObject sendUntilComplete(
      Object firstId, String method, JsonObject params, CallOptions options) {
    JsonObject sent = params;
    Set<Object> visited = new HashSet<>(0);
    JsonObject result = JsonObject.EMPTY;
    for (int round = 0; round <= RoundLimit.MAX; round++) {
      try {
        result = exchange(round == 0 ? firstId : nextId(), method, sent, options);
      } catch (RpcException e) {
        if (round < RoundLimit.MAX
            && rules.asksForVisitsByError()
            && answers.visitsRequiredPages(e, visited, options.cancellation)) {
          continue;
        }
        throw e;
      }
      String type = result.string("resultType", "complete");
      if (type.equals("complete") || (ToolTask.isTask(result) && method.equals("tools/call"))) {
        return result;
      } else if (!type.equals("input_required")) {
        throw new McpException(
            method + " gave a result of the unknown type " + Json.describe(type));
      } else if (settings.forwarder != null) {
        return result;
      } else if (round < RoundLimit.MAX) {
        JsonObject responses = answers.toAll(result.object("inputRequests"), options.cancellation);
        sent =
            params
                .withOptional("inputResponses", responses.isEmpty() ? null : responses)
                .withOptional("requestState", result.get("requestState"));
      }
    }
    throw new McpException(
        method + " still needed input after " + RoundLimit.reached(result.object("inputRequests")));
  }

  JsonObject exchange(Object id, String method, JsonObject params, CallOptions options) {
    if (Thread.currentThread().isInterrupted()) {
      throw Threads.interrupted(method);
    } else if (options.cancellation != null && options.cancellation.isCancelled()) {
      throw new CancellationException(method + " was cancelled");
    }
    JsonObject sent = Dialect.request(method, params, server().revision());
    if (method.equals("tools/call") && (rules.serverStartsTasks() || params.containsKey("task"))) {
      return mayStartTask(id, sent, withCallersHeaders(options));
    }
    return await(send(id, method, sent, options), options);
  }

  /** Exchanges a call that may be answered with a task, even after its caller has given up. */
  private JsonObject mayStartTask(Object id, JsonObject params, CallOptions options) {
    UnclaimedTasks.Entry task = tasks.expect(id, options);
    Consumer<Message> out =
        message -> {
          if (message instanceof Message.Request || rules.serverStartsTasks()) {
            send(message, options);
          } else {
            task.afterId(message);
          }
        };
    try {
      JsonObject result = await(send(id, "tools/call", params, options, out), options);
      task.release();
      return result;
    } catch (Throwable e) {
      task.giveUp();
      throw e;
    }
  }

  private static JsonObject await(PendingRequests.Pending request, CallOptions options) {
    return request.await(
        options.timeoutOrDefault(), options.ceiling(), options.progress, options.cancellation);
  }

  Object nextId() {
    return requireNonNull(Json.valueOf(lastId.incrementAndGet()));
  }

  PendingRequests.Pending send(String method, JsonObject params) {
    return send(nextId(), method, params, new CallOptions());
  }

  PendingRequests.Pending send(Object id, String method, JsonObject params, CallOptions options) {
    return send(id, method, params, options, message -> send(message, options));
  }

  private PendingRequests.Pending send(
      Object id, String method, JsonObject params, CallOptions options, Consumer<Message> out) {
    OlderTaskProgress task = olderTask(options.meta);
    boolean needsToken = task == null && options.wantsProgress();
    JsonObject meta = needsToken ? identity.with(Meta.PROGRESS_TOKEN, id) : identity;
    PendingRequests.Pending sent =
        pending.send(id, method, meta.isEmpty() ? params : Meta.add(params, meta), out);
    if (task != null) {
      task.deliverTo(sent);
    }
    return sent;
  }

  private @Nullable OlderTaskProgress olderTask(JsonObject holdsToken) {
    Object token = holdsToken.get(Meta.PROGRESS_TOKEN);
    return token == null ? null : olderTasks.get(token);
  }

  void send(Message message) {
    send(message, new CallOptions());
  }

  private void send(Message message, CallOptions options) {
    if (!(message instanceof Message.Request)) {
      hasSentOneWay = true;
    }
    channel().send(message, options.headers);
  }

  @Override
  public void received(Message message) {
    if (message instanceof Message.Notification notification) {
      if (notification.method().equals("notifications/progress")) {
        OlderTaskProgress task = olderTask(notification.params());
        if (task == null) {
          pending.progress(notification.params());
        } else {
          task.notified(notification.params());
        }
      } else if (notification.method().equals("notifications/cancelled")) {
        cancelled(notification.params().get("requestId"));
      } else {
        if (notification.method().endsWith("/list_changed")) {
          lists.changed(notification.method());
        }
        subscriptions.notified(notification);
        Forwarder forwarder = settings.forwarder;
        if (forwarder != null) {
          Log.guard(
              "The forwarder failed",
              () -> forwarder.tell(notification.method(), notification.params()));
        }
      }
    } else if (message instanceof Message.Request request && !rules.hasSession()) {
      Log.warn(
          "%s sent the request %s, which its protocol version does not allow"
              .formatted(settings.transport, Json.describe(request.method())));
    } else if (message instanceof Message.Request request) {
      answerLater(request, this::sendIfOpen);
    } else if (message instanceof Message.Batch batch) {
      receivedBatch(batch.messages());
    } else if (message instanceof Message.Malformed bad && !bad.isResponse()) {
      String cause = bad.error().getMessage();
      Log.warn(settings.transport + " sent something that is not a message. " + cause);
    } else {
      answered(message);
    }
  }

  private void answered(Message answer) {
    if (answer instanceof Message.Result result) {
      hasSentOneWay = false;
      tasks.ended(result.id(), result.result());
    } else if (answer instanceof Message.Failure failure) {
      tasks.ended(failure.id(), JsonObject.EMPTY);
      // Some servers answer a notification or a reply with an error, which has no id either.
      if (failure.id() == null
          && (!hasSentOneWay || failure.error().code() == RpcException.PARSE_ERROR)) {
        pending.failUnidentified(failure.error());
      }
    } else if (answer instanceof Message.Malformed bad) {
      tasks.ended(bad.id(), JsonObject.EMPTY);
      if (bad.id() == null) {
        pending.failUnidentified(new MalformedReply(String.valueOf(bad.error().getMessage())));
      }
    }
    pending.answer(answer);
  }

  /** A stateless server has no requests of its own, so what it cancels is our subscription. */
  private void cancelled(@Nullable Object id) {
    if (id != null && !rules.hasSession()) {
      pending.fail(id, new McpException("The server ended the subscription"));
    } else if (id != null) {
      answers.withdraw(id);
    }
  }

  private void receivedBatch(List<Message> messages) {
    List<Message.Request> requests = new ArrayList<>();
    for (Message message : messages) {
      if (message instanceof Message.Request request) {
        requests.add(request);
      } else {
        received(message);
      }
    }
    if (!requests.isEmpty()) {
      Threads.execute(() -> answerInTurn(requests));
    }
  }

  private void answerInTurn(List<Message.Request> requests) {
    List<Message> replies = new ArrayList<>();
    for (Message.Request request : requests) {
      CompletableFuture<@Nullable Message> reply = new CompletableFuture<>();
      answerLater(request, reply::complete);
      Optional.ofNullable(reply.join()).ifPresent(replies::add);
    }
    sendIfOpen(replies.isEmpty() ? null : new Message.Batch(replies));
  }

  /** Runs handlers on the user's executor. A ping needs none, and must not wait behind them. */
  private void answerLater(Message.Request request, Consumer<@Nullable Message> reply) {
    Cancellation withdrawn = answers.open(request.id());
    try {
      (request.method().equals("ping") ? Threads.SHARED : settings.executor)
          .execute(() -> reply.accept(answer(request, withdrawn)));
    } catch (RejectedExecutionException e) {
      Threads.execute(() -> reply.accept(answers.refuse(request)));
    }
  }

  private @Nullable Message answer(Message.Request request, Cancellation withdrawn) {
    try (Registration ignored =
        request.method().equals("ping") ? null : pending.pauseThoseInFlight()) {
      return answers.reply(request, rules.revision(), withdrawn);
    }
  }

  void sendIfOpen(@Nullable Message message) {
    try {
      if (message != null) {
        send(message);
      }
    } catch (TransportException e) {
      // The server has gone, and no longer waits for this.
    }
  }

  @Override
  public void failed(Object requestId, McpException cause) {
    tasks.ended(requestId, JsonObject.EMPTY);
    pending.fail(requestId, cause);
  }

  @Override
  public Registration pauseTimeouts() {
    return pending.clock.pause();
  }

  @Override
  public void expired() {
    alive = false;
    onExpiry.run();
  }

  @Override
  public void closed(TransportException cause) {
    alive = false;
    pending.end(cause);
    answers.withdrawAll();
  }

  void close() {
    TransportException cause = new TransportException(CLOSED);
    if (alive) {
      alive = false;
      tasks.cancelAll(cause, channel().answersEveryRequest());
    }
    closed(cause);
    channel().close();
  }
}
