package dev.chela.mcp.http.internal.serving;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.threads.Threads;
import org.jspecify.annotations.Nullable;

/** A message within a session. Its work goes on if the client leaves, since it may come back. */
final class SessionPost extends Post {
  private final HttpSession session;
  private final boolean opensSession;

  @GuardedBy("this")
  private @Nullable ResumableStream stream;

  private SessionPost(HttpSession session, HttpCall call, Message message, boolean opensSession) {
    super(session.endpoint, call, message, session.endpoint.keepAlive);
    this.session = session;
    this.opensSession = opensSession;
  }

  static void serve(HttpSession session, HttpCall call, Message message, boolean opensSession) {
    session.workStarted();
    new SessionPost(session, call, message, opensSession).serve(session.connection, message);
  }

  @Override
  public synchronized void finish(@Nullable Message reply) {
    boolean failedToOpen = opensSession && (!(reply instanceof Message.Result) || call.hasEnded());
    try {
      if (opensSession && !failedToOpen) {
        call.setHeader(Http.SESSION, session.id);
      }
      super.finish(reply);
    } finally {
      session.workEnded();
    }
    if (failedToOpen) {
      Threads.execute(session::end);
    }
  }

  @Override
  public synchronized void releaseConnection() {
    if (StreamableHttp.canPoll(call) && startStream()) {
      requireNonNull(stream).detach();
    }
  }

  /** Only clients of 2025-11-25 are sure to come back. Any other call is left to finish. */
  @Override
  synchronized void lapsed() {
    if (StreamableHttp.canPoll(call) && startStream()) {
      requireNonNull(stream).detach(call);
    } else if (call.isRevoked()) {
      var unused = cutOff();
    }
  }

  @Override
  synchronized void openStream() {
    if (opensSession) {
      call.setHeader(Http.SESSION, session.id);
    }
    stream = session.openStream(call.caller);
    stream.attach(call, -1);
  }

  @Override
  synchronized void stream(@Nullable Message message, boolean last) {
    requireNonNull(stream).send(message, last);
  }

  @Override
  void divert(Message message) {
    if (message instanceof Message.Request) {
      session.send(message);
    }
  }

  @Override
  public void stopping() {
    session.stopping();
  }
}
