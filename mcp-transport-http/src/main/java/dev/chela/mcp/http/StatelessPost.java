package dev.chela.mcp.http;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.internal.web.MirroredHeaders;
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
  private @Nullable EventStream events;

  private StatelessPost(McpEndpoint endpoint, HttpCall call, Message message, Duration silence) {
    super(endpoint, call, message, silence);
    connection = endpoint.service.connect(NO_SESSION);
    isSubscription = isSubscription(message);
  }

  static boolean isSubscription(Message message) {
    return message instanceof Message.Request request
        && request.method().equals("subscriptions/listen");
  }

  static void serve(McpEndpoint endpoint, HttpCall call, Message.Request request) {
    try {
      check(call, request);
    } catch (RpcException refusal) {
      call.respond(400, new Message.Failure(request.id(), refusal));
      return;
    }
    if (isSubscription(request) && !call.accepts(HttpCall.EVENTS)) {
      call.refuse(406, "A subscription is a stream, so Accept must include " + HttpCall.EVENTS);
      return;
    }
    StatelessPost post =
        new StatelessPost(endpoint, call, request, silence(endpoint, call, request));
    post.serve(post.connection, request);
  }

  /** Serves a notification, which only an extension can have defined. */
  static void tell(McpEndpoint endpoint, HttpCall call, Message notification) {
    StatelessPost post = new StatelessPost(endpoint, call, notification, endpoint.keepAlive);
    post.serve(post.connection, notification);
  }

  /**
   * Leaving is how a client cancels, so where only a write shows that, a running call writes often.
   */
  private static Duration silence(McpEndpoint endpoint, HttpCall call, Message.Request request) {
    boolean probesByWriting = call.hidesDisconnects() && !isSubscription(request);
    return probesByWriting
        ? Collections.min(List.of(endpoint.keepAlive, Duration.ofSeconds(1)))
        : endpoint.keepAlive;
  }

  private static void check(HttpCall call, Message.Request request) {
    JsonObject meta = request.params().object("_meta");
    String revision = meta.string(Meta.REVISION);
    if (revision == null || !(meta.get(Meta.CLIENT_CAPABILITIES) instanceof JsonObject)) {
      throw RpcException.invalidParams(
          "The request's _meta needs \""
              + Meta.REVISION
              + "\" and \""
              + Meta.CLIENT_CAPABILITIES
              + "\"");
    }
    MirroredHeaders.require(
        StreamableHttp.REVISION, call.header(StreamableHttp.REVISION), revision);
    // A revision that we do not know may have other headers, and is refused for what it is.
    if (revision.equals(Revision.V2026_07_28.id())) {
      MirroredHeaders.require("Mcp-Method", call.header("Mcp-Method"), request.method());
      String name = MirroredHeaders.name(request.method(), request.params());
      if (name != null) {
        MirroredHeaders.require("Mcp-Name", call.header("Mcp-Name"), name);
      }
    } else if (Revision.find(revision) != null) {
      throw RpcException.invalidParams(
          "Protocol version " + revision + " opens with \"initialize\"");
    }
  }

  @Override
  void openStream() {
    events = new EventStream(call, silence);
  }

  @Override
  void stream(@Nullable Message message, boolean last) {
    EventStream stream = requireNonNull(events);
    if (message == null) {
      stream.write(HttpCall.NOTHING, true);
    } else if (last || stream.hasRoomFor(message, EventStream.MAX_BACKLOG)) {
      stream.write(EventStream.event(null, message), last);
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
  void divert(Message message) {}

  @Override
  int status(RpcException error) {
    return switch (error.code()) {
      case RpcException.METHOD_NOT_FOUND -> 404;
      case RpcException.HEADER_MISMATCH, RpcException.MISSING_CAPABILITY -> 400;
      default -> commonStatus(error);
    };
  }

  /** A call cannot be resumed, so it is left to finish unless its token was revoked. */
  @Override
  void lapsed() {
    if (isSubscription) {
      // With no result, which would say that the server means the subscription to be over.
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
