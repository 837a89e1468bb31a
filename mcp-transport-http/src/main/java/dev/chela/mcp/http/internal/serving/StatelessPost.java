package dev.chela.mcp.http.internal.serving;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.http.internal.sse.EventWriter;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Service;
import dev.chela.mcp.protocol.transport.Session;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request of 2026-07-28. It has a connection of its own, and ends if its client leaves. */
final class StatelessPost extends Post {
  private static final Session NO_SESSION = Session.none();

  private final Service.Connection connection;
  private final boolean isSubscription;

  @GuardedBy("this")
  private @Nullable EventStream events;

  private StatelessPost(Endpoint endpoint, HttpCall call, Message message) {
    super(endpoint, call, message, silence(endpoint, call, message));
    connection = endpoint.service.connect(NO_SESSION);
    isSubscription = isSubscription(message);
  }

  static boolean isSubscription(Message message) {
    return Http.isRequest(message, "subscriptions/listen");
  }

  static void serve(Endpoint endpoint, HttpCall call, Message message) {
    if (isSubscription(message) && !call.accepts(Http.EVENTS)) {
      call.refuse(406, "A subscription is a stream, so Accept must include " + Http.EVENTS);
      return;
    }
    StatelessPost post = new StatelessPost(endpoint, call, message);
    post.serve(post.connection, message);
  }

  /** A client cancels by disconnecting. If only a write reveals that, write every second. */
  private static Duration silence(Endpoint endpoint, HttpCall call, Message message) {
    boolean probesByWriting =
        call.hidesDisconnects && message instanceof Message.Request && !isSubscription(message);
    return probesByWriting
        ? Collections.min(List.of(endpoint.keepAlive, Duration.ofSeconds(1)))
        : endpoint.keepAlive;
  }

  @Override
  synchronized void openStream() {
    events = new EventStream(call, silence);
  }

  @Override
  synchronized void stream(@Nullable Message message, boolean last) {
    EventStream stream = requireNonNull(events);
    if (message == null) {
      stream.write(HttpCall.NOTHING, true);
    } else if (last || stream.hasRoomFor(message, EventStream.MAX_BACKLOG)) {
      stream.write(EventWriter.event(null, message), last);
    }
  }

  @Override
  public synchronized void tick(long nanoTime) {
    super.tick(nanoTime);
    if (events != null) {
      events.keepAlive(nanoTime);
    }
  }

  @Override
  int status(RpcException error) {
    return switch (error.code()) {
      case RpcException.METHOD_NOT_FOUND -> 404;
      case RpcException.HEADER_MISMATCH, RpcException.MISSING_CAPABILITY -> 400;
      default -> super.status(error);
    };
  }

  /** A call cannot be resumed, so it is left to finish unless its token was revoked. */
  @Override
  void lapsed() {
    if (isSubscription) {
      // Send no result, or the client would take the subscription as ended and not renew it.
      finish(null);
      Threads.execute(connection::close);
    } else if (call.isRevoked() && cutOff()) {
      Threads.execute(connection::close);
    }
  }

  @Override
  public void disconnected() {
    connection.close();
  }

  @Override
  public void stopping() {
    var unused = connection.drain();
  }
}
