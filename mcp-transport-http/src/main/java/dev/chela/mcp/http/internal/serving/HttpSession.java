package dev.chela.mcp.http.internal.serving;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.messages.Topic;
import dev.chela.mcp.protocol.transport.Service;
import dev.chela.mcp.protocol.transport.Session;
import java.util.ArrayDeque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** This process's part of a session: its running calls and streams. The state is in the store. */
final class HttpSession implements Session {
  private static final int MAX_UNDELIVERED = 1000;

  /** In a shared record, the scopes of the latest request, whichever node it came to. */
  static final String SCOPES = "scopes";

  private record Undelivered(Message message, Caller audience) {}

  final String id;
  final String key;
  final String owner;
  final Endpoint endpoint;
  final Service.Connection connection;
  final ResumableStream standalone =
      new ResumableStream(ResumableStream.STANDALONE + newStreamId(), this, Caller.ANONYMOUS);

  final Sessions sessions;
  private volatile Caller lastCaller;
  private volatile @Nullable Map<String, String> headers;
  private volatile @Nullable Executor threadContext;
  private final Map<String, ResumableStream> streams = new ConcurrentHashMap<>();

  /** The record as it was last read, so that a request asks the store once. */
  private volatile JsonObject state = JsonObject.EMPTY;

  /** Counts changes to the record. The state is current if it was read at the latest count. */
  private final AtomicInteger changes = new AtomicInteger();

  private volatile int stateReadAt = -1;
  private final AtomicInteger working = new AtomicInteger();
  private volatile boolean closed;

  /** Whether the client is expected to listen on this node, which then keeps its messages. */
  volatile boolean hasListener;

  /** What came while the client was between two connections. */
  @GuardedBy("itself")
  private final Queue<Undelivered> undelivered = new ArrayDeque<>(0);

  HttpSession(String id, Caller caller, JsonObject record, Sessions sessions, Endpoint endpoint) {
    owner = caller.name();
    lastCaller = caller;
    state = record;
    this.id = id;
    this.sessions = sessions;
    this.endpoint = endpoint;
    key = sessions.key(id);
    connection = endpoint.service.connect(this);
  }

  @Override
  public Caller caller() {
    Caller last = lastCaller;
    return endpoint.service.store().isShared()
        ? new Caller(
            owner, Set.copyOf(state().strings(SCOPES)), last.hasEveryScope(), last.attributes())
        : last;
  }

  @Override
  public @Nullable Map<String, String> headers() {
    return headers;
  }

  @Override
  public @Nullable Executor threadContext() {
    return threadContext;
  }

  /** Makes a request's token the one that decides what the session hears of, on every node. */
  void noteCaller(HttpCall call, JsonObject record) {
    Caller caller = call.caller;
    lastCaller = caller;
    // Copying the headers of every call would slow it, and changes go to the GET stream.
    if (!owner.isEmpty() && (headers == null || call.method.equals("GET"))) {
      headers = call.headers();
      threadContext = call.threadContext;
    }
    if (endpoint.service.store().isShared()
        && !caller.scopes().equals(Set.copyOf(record.strings(SCOPES)))) {
      store(SCOPES, List.copyOf(caller.scopes()));
    }
  }

  @Override
  public JsonObject state() {
    int count = changes.get();
    if (stateReadAt != count) {
      try {
        noteState(requireNonNullElse(endpoint.service.store().get(key), JsonObject.EMPTY), count);
      } catch (StoreException e) {
        // A call that is running can go on with what it knew.
      }
    }
    return state;
  }

  @Override
  public void store(String name, @Nullable Object value) {
    endpoint.service.store().update(key, JsonObject.of(name, value));
    synchronized (this) {
      state = state.withOptional(name, value);
    }
    forgetState();
    sessions.others.tryTell(OtherNodes.News.CHANGED, id, JsonObject.EMPTY);
  }

  @Override
  public void send(Message message) {
    // Each node announces changes for itself.

    if (Topic.isChange(message)
        || !endpoint.service.store().isShared()
        || standalone.isAttached()) {
      standalone.send(message, false);
    } else {
      sessions.others.tryTell(
          OtherNodes.News.TO_CLIENT, id, JsonObject.of("message", message.toJson()));
    }
  }

  /** Takes a message that some node has for the client. */
  void offer(Message message) {
    synchronized (undelivered) {
      if (standalone.isAttached()) {
        standalone.send(message, false);
      } else if (hasListener
          && !EventStream.isDispensable(message)
          && undelivered.size() < MAX_UNDELIVERED) {
        Caller audience = EventStream.dependsOnScopes(message) ? caller() : Caller.ANONYMOUS;
        undelivered.add(new Undelivered(message, audience));
      }
    }
  }

  /** Notes that the client has begun to listen, at this node or at another. */
  void listening(boolean isHere) {
    List<Undelivered> kept;
    synchronized (undelivered) {
      hasListener = isHere;
      if (!isHere) {
        standalone.detach();
      }
      kept = List.copyOf(undelivered);
      undelivered.clear();
    }
    kept.stream()
        .filter(each -> Access.covers(caller(), each.audience))
        .forEach(each -> send(each.message));
    if (isHere) {
      sessions.others.tryTell(OtherNodes.News.LISTENING, id, JsonObject.EMPTY);
    }
  }

  /** Returns what to give {@link #noteState} with a record that is read after this. */
  int changeCount() {
    return changes.get();
  }

  synchronized void noteState(JsonObject record, int changeCount) {
    state = record;
    stateReadAt = changeCount;
  }

  void forgetState() {
    changes.incrementAndGet();
  }

  ResumableStream openStream(Caller creator) {
    ResumableStream stream = new ResumableStream(newStreamId(), this, creator);
    streams.put(stream.id, stream);
    return stream;
  }

  @Nullable ResumableStream stream(String streamId) {
    return streamId.equals(standalone.id) ? standalone : streams.get(streamId);
  }

  void forget(ResumableStream stream) {
    streams.remove(stream.id);
  }

  void workStarted() {
    working.incrementAndGet();
    endpoint.openCalls.detachedWork.incrementAndGet();
  }

  void workEnded() {
    working.decrementAndGet();
    endpoint.openCalls.detachedWork.decrementAndGet();
  }

  boolean isInUse() {
    return working.get() > 0 || standalone.isAttached();
  }

  boolean isClosed() {
    return closed;
  }

  void stopping() {
    // Another node can still pass on the answer to a question.
    if (!endpoint.service.store().isShared()) {
      var unused = connection.drain();
    }
  }

  /** Ends the session everywhere. */
  void end() {
    endpoint.service.store().remove(key);
    sessions.release(this);
    sessions.others.tryTell(OtherNodes.News.ENDED, id, JsonObject.EMPTY);
  }

  /** Cancels its calls and ends its streams in this process. */
  void close() {
    closed = true;
    connection.close();
    standalone.detach();
  }

  private static String newStreamId() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }
}
