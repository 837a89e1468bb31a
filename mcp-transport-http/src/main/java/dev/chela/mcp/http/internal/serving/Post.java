package dev.chela.mcp.http.internal.serving;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Service;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The answer to one POST: plain JSON, unless there turns out to be something to stream. */
abstract class Post extends HttpExchange implements HttpCall.Watcher {
  final Endpoint endpoint;

  /** How long the response may be silent. */
  final Duration silence;

  private final long arrived = System.nanoTime();
  private final @Nullable Object requestId;

  @GuardedBy("this")
  private boolean streaming;

  @GuardedBy("this")
  private boolean finished;

  Post(Endpoint endpoint, HttpCall call, Message message, Duration silence) {
    super(call);
    this.silence = silence;
    this.endpoint = endpoint;
    requestId = message instanceof Message.Request request ? request.id() : null;
  }

  /** Starts the stream of events, which is kept alive from then on. */
  abstract void openStream();

  /** Sends a message on the stream. With {@code last}, it is the reply, or null for none. */
  abstract void stream(@Nullable Message message, boolean last);

  /** Deals with a message that cannot be sent, since the client takes only JSON. */
  void divert(Message message) {}

  /** Deals with the caller's access having lapsed. See {@link HttpCall#onLapse}. */
  abstract void lapsed();

  /** Admits the message, and dispatches its work. */
  final void serve(Service.Connection connection, Message message) {
    call.onLapse = this::lapsed;
    call.watcher = this;
    endpoint.dispatch(connection.accept(message, this));
    // The client may have left before there was anything to cancel.
    if (call.aborted) {
      Threads.execute(this::disconnected);
    }
  }

  @Override
  public final synchronized void send(Message message) {
    Message sent =
        call.hasLapsed() && !StreamableHttp.canPoll(call) && !call.hasEnded()
            ? EventStream.essential(message)
            : message;
    if (finished || sent == null) {
      return;
    } else if (startStream()) {
      stream(sent, false);
    } else {
      divert(sent);
    }
  }

  @Override
  public void finish(@Nullable Message reply) {
    answer(reply);
  }

  /** Answers that access has ended. Returns false if the handler had already answered. */
  final synchronized boolean cutOff() {
    boolean wasOpen = !finished;
    // No AccessException: its 401 would tell the client to send the request again.
    answer(
        new Message.Failure(
            requestId,
            new RpcException(
                AccessException.CODE,
                "The caller's access ended while this request ran. It may have had its effect")));
    return wasOpen;
  }

  private synchronized void answer(@Nullable Message reply) {
    if (finished) {
      return;
    }
    int status = 200;
    if (reply instanceof Message.Failure failure) {
      status =
          failure.error() instanceof AccessException refusal
              ? endpoint.gate.challenge(call, refusal)
              : status(failure.error());
    }
    boolean asEvent = reply != null && status == 200 && !call.accepts(Http.JSON);
    if (streaming || (asEvent && startStream())) {
      stream(reply, true);
    } else if (reply == null && requestId != null) {
      // A cancelled request gets an empty stream, since a JSON response would have to hold a reply.
      call.respond(200, Http.EVENTS, HttpCall.NOTHING);
    } else if (reply == null) {
      call.respond(202);
    } else {
      if (status == 503 || status == 429) {
        call.setHeader("Retry-After", "1");
      }
      call.respond(status, reply);
    }
    finished = true;
  }

  @Override
  public synchronized void tick(long nanoTime) {
    if (nanoTime - arrived >= Threads.nanos(silence)) {
      startStream();
    }
  }

  /** Returns whether the response is, or has now become, a stream. */
  final synchronized boolean startStream() {
    if (!streaming && !finished && call.accepts(Http.EVENTS)) {
      streaming = true;
      openStream();
    }
    return streaming;
  }

  /** Returns the status for a JSON-RPC error. In a session, 404 would mean that it has ended. */
  int status(RpcException error) {
    return switch (error.code()) {
      case RpcException.PARSE_ERROR,
          RpcException.INVALID_REQUEST,
          RpcException.UNSUPPORTED_REVISION ->
          400;
      case RpcException.OVERLOADED ->
          "caller".equals(error.json().object("data").get("limit")) ? 429 : 503;
      default -> 200;
    };
  }
}
