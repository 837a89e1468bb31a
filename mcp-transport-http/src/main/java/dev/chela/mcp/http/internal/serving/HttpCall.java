package dev.chela.mcp.http.internal.serving;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.InputStream;
import java.security.Principal;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One HTTP request and its response, whichever container carries them. */
public abstract class HttpCall {
  static final byte[] NOTHING = new byte[0];

  /** What looks after a response that is not yet complete. */
  interface Watcher {
    /** The client has gone, or has stopped reading. */
    default void disconnected() {}

    /** Time has passed. */
    void tick(long nanoTime);

    /** The server is stopping. */
    void stopping();
  }

  final String method;

  /** As the client sent it, with any prefix. */
  public final String path;

  final @Nullable String query;

  /** The host that was asked for, without the port. */
  final String host;

  /** Whether the container's thread may wait. If so, it has to read the body too. */
  boolean isBlocking;

  /** Whether a client that has gone is noticed only when something is written to it. */
  boolean hidesDisconnects;

  /** The container's user, until an authenticator has found a better answer. */
  Caller caller = Caller.ANONYMOUS;

  /** Null if nobody has been authenticated. */
  volatile @Nullable Access access;

  /** Runs at each tick once access has lapsed, until the response ends. It must not block. */
  volatile Runnable onLapse = () -> {};

  @Nullable Executor threadContext;
  volatile @Nullable Watcher watcher;
  @Nullable OpenCalls owner;

  /** Guards the container's objects, which are reused for the next request once this has ended. */
  private final Object lock = new Object();

  @GuardedBy("lock")
  private boolean committed;

  @GuardedBy("lock")
  private boolean ending;

  volatile boolean aborted;
  private final AtomicBoolean ended = new AtomicBoolean();

  HttpCall(String method, String path, @Nullable String query, String host) {
    this.method = method;
    this.path = path;
    this.query = query;
    this.host = host;
  }

  abstract @Nullable String header(String name);

  /** Returns all headers, by a name in any case. It works even after the call has ended. */
  abstract Map<String, String> headers();

  final boolean hasLapsed() {
    Access current = access;
    return current != null && current.hasLapsed();
  }

  final boolean isRevoked() {
    Access current = access;
    return current != null && current.isRevoked();
  }

  /** Reads the body, or answers by {@link #refuseOversized} or {@link #refuseUnreadable}. */
  abstract void readBody(Limits limits, Consumer<byte[]> next);

  protected abstract void putHeader(String name, String value);

  protected abstract void setStatus(int status);

  /** Writes, and calls back with whether that worked. The last write ends the response. */
  protected abstract void writeBytes(byte[] bytes, boolean last, Consumer<Boolean> done);

  /** Completes the response, or breaks its connection. */
  protected abstract void complete(boolean whole);

  /** Returns whether the connection is known to be closed, for containers that do not say so. */
  protected abstract boolean isConnectionClosed();

  /** Sets a header of the response, unless that has begun. */
  final void setHeader(String name, String value) {
    synchronized (lock) {
      if (!committed && !ending) {
        putHeader(name, value);
      }
    }
  }

  final boolean hasJsonBody() {
    String type = header("Content-Type");
    return type != null
        && type.regionMatches(true, 0, Http.JSON, 0, Http.JSON.length())
        && (type.length() == Http.JSON.length()
            || type.charAt(Http.JSON.length()) == ';'
            || type.charAt(Http.JSON.length()) == ' ');
  }

  final boolean accepts(String type) {
    String accept = header("Accept");
    if (accept == null || accept.contains(type)) {
      return true;
    }
    String lowerCase = accept.toLowerCase(Locale.ROOT);
    return lowerCase.contains(type)
        || lowerCase.contains("*/*")
        || lowerCase.contains(type.substring(0, type.indexOf('/')) + "/*");
  }

  final void respond(int status) {
    respond(status, null, NOTHING);
  }

  final void respond(int status, Message message) {
    respond(status, Http.JSON, message.encode());
  }

  public final void respond(int status, @Nullable String contentType, byte[] body) {
    if (commit(status, contentType)) {
      write(body, true, worked -> {});
    } else {
      abort();
    }
  }

  public final void refuse(int status, String cause) {
    refuse(status, new RpcException(RpcException.INVALID_REQUEST, cause));
  }

  final void refuse(int status, RpcException error) {
    respond(status, new Message.Failure(null, error));
  }

  /** Answers with 503, and says when to try again. */
  final void refuseForNow(int retrySeconds, String cause) {
    setHeader("Retry-After", Integer.toString(retrySeconds));
    refuse(503, new RpcException(RpcException.OVERLOADED, cause));
  }

  final void refuseWhileStopping() {
    setHeader("Connection", "close");
    refuseForNow(1, "The server is stopping, and did not run this request");
  }

  final void refuseAfter(Throwable failure) {
    if (failure instanceof StoreException outage) {
      setHeader("Retry-After", "1");
      refuse(503, outage);
      return;
    }
    Log.error("An HTTP request failed", failure);
    String cause = "The server failed with " + failure.getClass().getName();
    refuse(500, new RpcException(RpcException.INTERNAL_ERROR, cause));
  }

  final void refuseMethod(String allowed) {
    setHeader("Allow", allowed);
    String cors = ". For CORS, the server needs allowOrigin, or --allow-origin";
    refuse(
        405,
        method + " is not served here; use " + allowed + (method.equals("OPTIONS") ? cors : ""));
  }

  final void refuseOversized(Limits limits) {
    respond(413, Message.oversized(InputStream.nullInputStream(), limits));
  }

  final void refuseUnreadable() {
    setHeader("Connection", "close");
    refuse(400, "The request's body cannot be read: its chunks are malformed, or it broke off");
  }

  /** Sets the status and type. Returns false if a response has already begun, or cannot. */
  final boolean commit(int status, @Nullable String contentType) {
    synchronized (lock) {
      if (committed || ending) {
        return false;
      }
      committed = true;
      setStatus(status);
      if (contentType != null) {
        putHeader("Content-Type", contentType);
      }
      if (Http.EVENTS.equals(contentType)) {
        putHeader("Cache-Control", "no-cache, no-transform");
        putHeader("X-Accel-Buffering", "no");
      }
      return true;
    }
  }

  /** Writes part of the body. The next write must wait for {@code done}. */
  final void write(byte[] bytes, boolean last, Consumer<Boolean> done) {
    boolean open;
    synchronized (lock) {
      open = !ending;
      ending |= last;
    }
    if (!open) {
      done.accept(false);
      return;
    }
    writeBytes(
        bytes,
        last,
        worked -> {
          if (!worked) {
            abort();
          } else if (last) {
            end(true);
          }
          done.accept(worked);
        });
  }

  /** Looks for a client that has gone without a word. */
  final void probe() {
    boolean closed;
    synchronized (lock) {
      closed = !ending && isConnectionClosed();
    }
    if (closed) {
      abort();
    }
  }

  /** Breaks the connection, unless the response is complete, and tells the watcher. */
  final void abort() {
    synchronized (lock) {
      ending = true;
    }
    if (end(false)) {
      aborted = true;
      Watcher told = watcher;
      if (told != null) {
        // The watcher cancels handlers, which runs the user's code.
        Threads.execute(told::disconnected);
      }
    }
  }

  final boolean isCommitted() {
    synchronized (lock) {
      return committed;
    }
  }

  final boolean hasEnded() {
    return ended.get();
  }

  private boolean end(boolean whole) {
    if (!ended.compareAndSet(false, true)) {
      return false;
    }
    try {
      complete(whole);
    } finally {
      if (owner != null) {
        owner.remove(this);
      }
    }
    return true;
  }

  static Caller callerOf(@Nullable Principal user) {
    return user == null || user.getName() == null ? Caller.ANONYMOUS : Caller.named(user.getName());
  }
}
