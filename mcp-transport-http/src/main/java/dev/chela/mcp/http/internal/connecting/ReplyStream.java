package dev.chela.mcp.http.internal.connecting;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.http.internal.sse.EventReader;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.requests.MalformedReply;
import dev.chela.mcp.protocol.internal.secrets.SentSecrets;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.SessionEndedException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;

/**
 * What comes back for one request, or with no request, what the server sends unasked. A session's
 * stream is resumed from its last event when it breaks; the request is never sent again.
 */
final class ReplyStream {
  static final String BOTH = Http.JSON + ", " + Http.EVENTS;

  private static final int MAX_FAILED_ATTEMPTS = 3;
  private static final Duration MAX_DELAY = Duration.ofSeconds(30);
  private static final long HEALTHY_NANOS = 5_000_000_000L;
  private static final Duration TIME_TO_MAKE_TASK = Duration.ofSeconds(2);
  private static final Duration TIME_IN_TRANSIT = Duration.ofMillis(500);

  /** With these statuses, the body is never taken for a JSON-RPC reply. */
  private static final Set<Integer> NOT_REPLIES = Set.of(401, 403, 405, 407, 502, 504);

  final Map<String, String> userHeaders;
  private final Map<String, String> ofThisCall;
  private final StreamableChannel channel;
  private final Fetcher fetcher;
  private final Message.@Nullable Request request;
  private final long made = System.nanoTime();
  private volatile @Nullable Fetch latest;

  /** The latest fetch, until it has ended. */
  private volatile @Nullable Fetch current;

  private volatile boolean over;
  private volatile @Nullable Registration lingering;
  private @Nullable String lastEventId;
  private Duration retry = Duration.ofSeconds(1);
  private int failedAttempts;
  private boolean everOpened;

  /** Whether resuming got 401, so that the token which the request was sent with is of no use. */
  private volatile boolean needsFreshToken;

  ReplyStream(
      StreamableChannel channel,
      Message.@Nullable Request request,
      Map<String, String> ofThisCall) {
    this.channel = channel;
    this.request = request;
    this.ofThisCall = ofThisCall;
    fetcher = channel.fetcher;
    userHeaders = fetcher.headers(ofThisCall);
  }

  void post() {
    Message.Request sent = requireNonNull(request);
    start(
        () -> channel.headers(userHeaders, BOTH, channel.toolHeaders.mirror(sent)), sent.encode());
  }

  void reopen() {
    Map<String, String> from =
        lastEventId == null ? Map.of() : Map.of("Last-Event-ID", lastEventId);
    start(() -> channel.headers(headersToReopen(), Http.EVENTS, from), null);
  }

  private Map<String, String> headersToReopen() {
    if (request == null) {
      return fetcher.headers(Map.of());
    }
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.putAll(userHeaders);
    if (needsFreshToken) {
      headers.putAll(fetcher.headers(ofThisCall));
    }
    return headers;
  }

  void abort() {
    over = true;
    Fetch fetch = current;
    if (fetch != null) {
      fetch.abort();
    }
  }

  /**
   * Gives up a call that may be answered with a task. Closing its stream would lose an id that is
   * on its way, and leave the task running, so the stream stays open for a moment. A server makes a
   * task at once if at all, so a call that is older only gets the time that a reply is in transit.
   */
  void abortUnlessAnswered() {
    Fetch fetch = current;
    Runnable abort =
        () -> {
          fail(new McpException("The call was cancelled"));
          abort();
        };
    if (fetch == null || !fetch.sendNoMore()) {
      abort.run();
    } else {
      Duration left = TIME_TO_MAKE_TASK.minusNanos(System.nanoTime() - made);
      Threads.schedule(Collections.max(List.of(left, TIME_IN_TRANSIT)), abort);
    }
  }

  boolean isToolCall() {
    return Http.isRequest(request, "tools/call");
  }

  /** Returns the secrets that the request carried. */
  SentSecrets secrets() {
    return latest == null ? new SentSecrets(List.of()) : latest.secrets();
  }

  /** Notes that the reply has come. The connection is kept if the server ends the stream soon. */
  Message.Request answered() {
    over = true;
    if (current != null) {
      lingering = Threads.schedule(Duration.ofSeconds(1), this::abort)::run;
    }
    return requireNonNull(request);
  }

  private void start(Supplier<Map<String, String>> headers, byte @Nullable [] body) {
    try {
      Fetch fetch = new Attempt(headers.get(), body);
      latest = fetch;
      current = fetch;
      if (!over && !fetcher.closed) {
        fetch.start();
      }
    } catch (RuntimeException e) {
      fail(new TransportException("Cannot send to " + fetcher.target + ": " + e.getMessage(), e));
    }
  }

  private void fail(McpException cause) {
    over = true;
    if (request != null && channel.settle(request.id())) {
      if (lastEventId != null) {
        // A refusal to resume would otherwise pass for a refusal to run the request.
        cause.addSuppressed(new McpException("The server had accepted the request"));
      }
      channel.receiver.failed(request.id(), cause);
    }
  }

  private void pass(Message message) {
    if (message instanceof Message.Failure failure && failure.id() == null) {
      if (request != null) {
        channel.received(new Message.Failure(request.id(), failure.error()));
      }
    } else if (message instanceof Message.Malformed bad
        && bad.isResponse()
        && (request != null || bad.id() == null)) {
      fail(new MalformedReply(secrets().mask(String.valueOf(bad.error().getMessage()))));
    } else {
      channel.received(message);
    }
  }

  private final class Attempt extends Fetch {
    private final boolean isPost;
    private final boolean inSession = channel.sessionId != null;
    private final long started = System.nanoTime();
    private @Nullable EventReader events;

    Attempt(Map<String, String> headers, byte @Nullable [] body) {
      super(
          channel.fetcher,
          body == null ? "GET" : "POST",
          channel.fetcher.target.uri,
          headers,
          body);
      isPost = body != null;
      isAwaited = request != null;
    }

    @Override
    EventReader opened(HttpFields responseHeaders) {
      if (Http.isRequest(request, "initialize") && isPost) {
        channel.sessionId = responseHeaders.get(Http.SESSION);
        if (channel.sessionId != null) {
          sessionOpened();
        }
      }
      everOpened = true;
      events =
          new EventReader(
              fetcher.limits,
              (type, data) -> {
                if (type.equals("message")) {
                  pass(data.decodeEvent(fetcher.limits));
                }
              });
      return events;
    }

    @Override
    void completed(Reply reply) {
      stopLingering();
      if (reply.isStream()) {
        broke(new TransportException(fetcher.target + " ended its stream with no reply"));
        return;
      }
      Message message = reply.body().decode(fetcher.limits);
      boolean isError =
          message instanceof Message.Failure failure
              && (failure.id() != null || reply.status() != 404);
      if (inSession && isSessionEnded(reply) && (isPost || everOpened)) {
        sessionEnded();
        return;
      } else if (request != null
          && !NOT_REPLIES.contains(reply.status())
          && !(request.method().equals("server/discover") && isOutage(reply, message))
          && (isError || (reply.status() < 300 && !isNoise(message)))) {
        pass(message);
      }
      if (over) {
        return;
      }
      HttpStatusException refusal = refusal(reply);
      // A server ends a stream when its token expires, and there may soon be a new one.
      boolean hasLapsed =
          !isPost && everOpened && reply.status() == 401 && (request == null || !needsFreshToken);
      needsFreshToken |= hasLapsed;
      if (hasLapsed || (!isPost && (reply.status() >= 500 || isOutage(reply, message)))) {
        broke(refusal);
      } else if (request != null && channel.fallsBack(request, refusal)) {
        channel.settle(request.id());
      } else {
        // The standalone stream is optional, so for it this reports nothing.
        fail(refusal);
      }
    }

    @Override
    void failed(McpException cause) {
      stopLingering();
      if (cause instanceof TransportException && !(cause instanceof HttpStatusException)) {
        broke(cause);
      } else {
        fail(cause);
      }
    }

    /** A gateway's outage may come as a JSON-RPC error. It must not decide the revision. */
    private static boolean isOutage(Reply reply, Message message) {
      return (reply.status() > 501 || reply.status() == 408 || reply.status() == 429)
          && !(message instanceof Message.Failure failure
              && failure.error().code() == RpcException.OVERLOADED);
    }

    private static boolean isNoise(Message message) {
      return message instanceof Message.Malformed bad && !bad.isResponse();
    }

    /** The specification says 404, but servers modelled on the SDKs' examples say 400. */
    private boolean isSessionEnded(Reply reply) {
      String phrases = "(?is).*(no valid|invalid|unknown|invalid or missing) session.*";
      return reply.status() == 404
          || (reply.status() == 400 && reply.body().beginning().matches(phrases));
    }

    private void sessionEnded() {
      String cause = fetcher.target + " has ended the session";
      channel.receiver.expired();
      fail(
          isPost
              ? new SessionEndedException(cause)
              : new TransportException(cause + ", and the reply is lost"));
    }

    private void broke(McpException cause) {
      if (over) {
        return;
      }
      String reached = events == null ? null : events.lastEventId;
      boolean progressed =
          (reached != null && !reached.equals(lastEventId))
              || (events != null && System.nanoTime() - started > HEALTHY_NANOS);
      lastEventId = reached != null ? reached : lastEventId;
      retry = events != null && events.retry != null ? events.retry : retry;
      failedAttempts = progressed ? 0 : failedAttempts + 1;
      // A server that accepts the stream and closes it wants us to poll, which is no failure.
      boolean givesUp = events == null && failedAttempts > MAX_FAILED_ATTEMPTS;
      if (request != null
          && (lastEventId == null
              || givesUp
              || request.params().object("_meta").containsKey(Meta.REVISION))) {
        fail(cause);
        return;
      }
      Duration backOff =
          Duration.ofMillis(100L << Math.min(failedAttempts, request == null ? 9 : 4));
      Threads.schedule(
          Collections.max(List.of(retry, Collections.min(List.of(backOff, MAX_DELAY)))),
          ReplyStream.this::reopen);
    }

    private void stopLingering() {
      current = null;
      if (lingering != null) {
        lingering.close();
      }
    }
  }
}
