package dev.chela.mcp.http.internal.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A response of server-sent events. What waits for a slow reader is bounded. */
final class EventStream {
  /** Past this, progress and log messages are dropped, and other news breaks the connection. */
  static final int MAX_BACKLOG = 1 << 20;

  private static final byte[] COMMENT = ":\n\n".getBytes(UTF_8);

  final HttpCall call;
  private final long keepAliveNanos;

  @GuardedBy("this")
  private final List<byte[]> queue = new ArrayList<>();

  @GuardedBy("this")
  private long backlog;

  @GuardedBy("this")
  private boolean writing;

  @GuardedBy("this")
  private boolean closing;

  private volatile long lastWrite;

  EventStream(HttpCall call, Duration keepAlive) {
    this.call = call;
    keepAliveNanos = Threads.nanos(keepAlive);
    lastWrite = System.nanoTime() - keepAliveNanos;
    call.commit(200, Http.EVENTS);
  }

  static boolean isDispensable(Message message) {
    return Http.isNotification(message, "notifications/progress")
        || Http.isNotification(message, "notifications/message");
  }

  /**
   * Returns what a call still sends when its access has lapsed, and its client could not come back
   * for the reply: questions, and bare progress, without which the client might give up.
   */
  static @Nullable Message essential(Message message) {
    if (!(message instanceof Message.Notification news) || news.method().equals(Http.CANCELLED)) {
      return message;
    }
    return news.method().equals("notifications/progress")
        ? new Message.Notification(news.method(), news.params().without("message"))
        : null;
  }

  /** Returns whether a message for a session may hold what its caller's scopes give. */
  static boolean dependsOnScopes(Message message) {
    return !(message instanceof Message.Notification news)
        || news.method().equals("notifications/resources/updated")
        || isDispensable(message);
  }

  /** Returns whether a message may be sent, having dealt with a reader that is too far behind. */
  boolean hasRoomFor(Message message, int maxBacklog) {
    long waiting;
    synchronized (this) {
      waiting = backlog;
    }
    boolean dispensable = isDispensable(message);
    if (!dispensable && waiting > maxBacklog) {
      call.abort();
    }
    return waiting <= (dispensable ? MAX_BACKLOG : maxBacklog);
  }

  synchronized boolean isKeepingUp() {
    return backlog <= MAX_BACKLOG;
  }

  /** Queues bytes; with {@code last}, the response ends after them. */
  void write(byte[] bytes, boolean last) {
    synchronized (this) {
      if (closing) {
        return;
      }
      queue.add(bytes);
      backlog += bytes.length;
      closing = last;
      if (writing) {
        return;
      }
      writing = true;
    }
    pump();
  }

  /** Sends a comment, which gets the headers out and which clients ignore. */
  void comment() {
    write(COMMENT, false);
  }

  void keepAlive(long nanoTime) {
    if (nanoTime - lastWrite >= keepAliveNanos) {
      lastWrite = nanoTime;
      comment();
    }
  }

  private void pump() {
    // A write may call back at once, and this loop keeps that from becoming recursion.
    for (boolean again = true; again; ) {
      byte[] batch;
      boolean last;
      synchronized (this) {
        if (queue.isEmpty()) {
          writing = false;
          return;
        }
        batch = take();
        last = closing;
      }
      lastWrite = System.nanoTime();
      AtomicBoolean secondToFinish = new AtomicBoolean();
      call.write(
          batch,
          last,
          worked -> {
            if (secondToFinish.getAndSet(true)) {
              pump();
            }
          });
      again = secondToFinish.getAndSet(true);
    }
  }

  @GuardedBy("this")
  private byte[] take() {
    byte[] batch = queue.get(0);
    if (queue.size() > 1) {
      ByteBuffer joined = ByteBuffer.allocate((int) backlog);
      queue.forEach(joined::put);
      batch = joined.array();
    }
    queue.clear();
    backlog = 0;
    return batch;
  }
}
