package dev.chela.mcp.http.internal.connecting;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.secrets.SentSecrets;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The client's end of Streamable HTTP: puts each message in a POST with its era's headers. */
public final class StreamableChannel implements ClientTransport.Channel {
  private static final int MAX_REDELIVERIES = 30;
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  final Fetcher fetcher;
  final ClientTransport.Receiver receiver;
  final ToolHeaders toolHeaders = new ToolHeaders();
  volatile @Nullable String sessionId;
  volatile @Nullable String sessionRevision;

  private final Map<Object, ReplyStream> awaited = new ConcurrentHashMap<>();

  /** Notifications and responses that are on their way, and that closing waits for. */
  private final Set<Delivery> deliveries = ConcurrentHashMap.newKeySet();

  /** Some servers refuse a request that overtakes {@code notifications/initialized}. */
  private volatile CompletableFuture<Void> ready = CompletableFuture.completedFuture(null);

  private volatile @Nullable OlderSseChannel fallback;
  private volatile boolean offersTasks;

  StreamableChannel(Fetcher fetcher, ClientTransport.Receiver receiver) {
    this.fetcher = fetcher;
    this.receiver = receiver;
  }

  /** Returns the id of the request that a message answers, or null. */
  static @Nullable Object answeredId(Message message) {
    if (message instanceof Message.Result result) {
      return result.id();
    } else if (message instanceof Message.Failure failure) {
      return failure.id();
    }
    return message instanceof Message.Malformed bad && bad.isResponse() ? bad.id() : null;
  }

  @Override
  public void send(Message message) {
    send(message, Map.of());
  }

  @Override
  public void send(Message message, Map<String, String> ofThisCall) {
    if (fallback != null) {
      fallback.send(message, ofThisCall);
      return;
    }
    if (message instanceof Message.Request request) {
      ReplyStream reply = new ReplyStream(this, request, ofThisCall);
      awaited.put(request.id(), reply);
      var unused = ready.thenRun(reply::post);
      return;
    } else if (message instanceof Message.Notification news
        && news.method().equals(Http.CANCELLED)) {
      cancel(news);
      return;
    }
    Map<String, String> headers = fetcher.headers(ofThisCall);
    CompletableFuture<Void> delivered = deliver("POST", message, headers, MAX_REDELIVERIES);
    if (Http.isNotification(message, "notifications/initialized")) {
      ready = delivered;
      var unused = delivered.thenRun(new ReplyStream(this, null, headers)::reopen);
    }
  }

  @Override
  public boolean answersEveryRequest() {
    return true;
  }

  @Override
  public Map<String, String> userHeaders(Map<String, String> further) {
    return fetcher.headers(further);
  }

  @Override
  public void close() {
    var pending = deliveries.stream().map(each -> each.done).toArray(CompletableFuture<?>[]::new);
    await(CompletableFuture.allOf(pending));
    try {
      if (sessionId != null && !fetcher.closed) {
        await(deliver("DELETE", null, fetcher.headers(Map.of()), 0));
      }
    } catch (RuntimeException e) {
      // The user's supplier of headers has failed. The session will expire by itself.
      Log.debug(() -> "Cannot end the session with " + fetcher.target + ": " + e.getClass());
    } finally {
      fetcher.close();
    }
  }

  /** Returns the user's headers with those that the protocol needs. */
  Map<String, String> headers(Map<String, String> users, String accept, Map<String, String> more) {
    Map<String, String> headers = new LinkedHashMap<>(users);
    headers.put("Accept", accept);
    if (sessionId != null) {
      headers.put(Http.SESSION, sessionId);
    }
    if (sessionRevision != null) {
      headers.put(Http.REVISION, sessionRevision);
    }
    headers.putAll(more);
    return headers;
  }

  /** Stops waiting for a request's reply. Returns false if that has already happened. */
  boolean settle(Object id) {
    return awaited.remove(id) != null;
  }

  /** Passes on a message from the server, whichever stream it came on. */
  void received(Message message) {
    Object id = answeredId(message);
    ReplyStream stream = id == null ? null : awaited.remove(id);
    Message passed = message;
    if (stream != null) {
      Message.Request request = stream.answered();
      passed = SentSecrets.maskError(message, stream::secrets);
      if (message instanceof Message.Result result && request.method().equals("server/discover")) {
        offersTasks =
            result.result().object("capabilities").object("extensions").containsKey(Meta.TASKS);
      } else if (message instanceof Message.Result result
          && request.method().equals("initialize")) {
        sessionRevision = result.result().string("protocolVersion");
      } else if (message instanceof Message.Result result
          && request.method().equals("tools/list")
          && sessionRevision == null) {
        passed = toolHeaders.learn(result);
      }
    }
    if (message instanceof Message.Batch batch
        && batch.messages().stream().noneMatch(Message.Request.class::isInstance)) {
      batch.messages().forEach(this::received);
    } else {
      receiver.received(passed);
    }
  }

  /**
   * Returns whether a refusal of {@code initialize} has moved the connection to the older
   * transport.
   */
  boolean fallsBack(Message.Request request, HttpStatusException refusal) {
    if (!request.method().equals("initialize")
        || fetcher.target.kind != Target.Kind.AUTOMATIC
        || !Set.of(400, 404, 405).contains(refusal.status())) {
      return false;
    }
    fallback = new OlderSseChannel(fetcher, receiver, refusal);
    fallback.send(request);
    return true;
  }

  private void cancel(Message.Notification news) {
    Object id = requireNonNullElse(news.params().get("requestId"), "");
    ReplyStream abandoned = awaited.get(id);
    if (abandoned != null && offersTasks && sessionRevision == null && abandoned.isToolCall()) {
      abandoned.abortUnlessAnswered();
    } else if (abandoned != null && settle(id)) {
      abandoned.abort();
      receiver.failed(id, new McpException("The request was cancelled"));
      // With no session, closing the stream is the cancellation.
      if (sessionRevision != null) {
        var unused = deliver("POST", news, abandoned.userHeaders, MAX_REDELIVERIES);
      }
    }
  }

  private CompletableFuture<Void> deliver(
      String method, @Nullable Message message, Map<String, String> headers, int triesLeft) {
    Delivery delivery =
        new Delivery(
            fetcher,
            method,
            fetcher.target.uri,
            headers(headers, ReplyStream.BOTH, Map.of()),
            message) {
          @Override
          void undelivered(McpException cause) {
            super.undelivered(cause);
            // Try again: a call is waiting for this message, and a duplicate does no harm.
            if (triesLeft > 0
                && cause instanceof HttpStatusException refusal
                && refusal.status() > 501) {
              Threads.schedule(
                  Duration.ofSeconds(1),
                  () -> {
                    if (!fetcher.closed) {
                      var unused = deliver(method, message, headers, triesLeft - 1);
                    }
                  });
            }
          }
        };
    deliveries.add(delivery);
    var unused = delivery.done.thenRun(() -> deliveries.remove(delivery));
    delivery.start();
    return delivery.done;
  }

  private static void await(CompletableFuture<Void> work) {
    work.copy().completeOnTimeout(null, CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).join();
  }
}
