package dev.chela.mcp.http;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.transport.Service;
import dev.chela.mcp.protocol.transport.Session;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** This process's part of a session: its running calls and streams. The state is in the store. */
final class HttpSession implements Session {
  final String id;
  final String key;
  final McpEndpoint endpoint;
  final Service.Connection connection;
  final ResumableStream standalone = new ResumableStream(ResumableStream.STANDALONE, this);

  volatile Caller lastCaller = Caller.ANONYMOUS;

  private final Sessions sessions;
  private final Map<String, ResumableStream> streams = new ConcurrentHashMap<>();
  private final AtomicInteger working = new AtomicInteger();

  HttpSession(String id, Sessions sessions, McpEndpoint endpoint) {
    this.id = id;
    this.sessions = sessions;
    this.endpoint = endpoint;
    key = sessions.key(id);
    connection = endpoint.service.connect(this);
  }

  @Override
  public Caller caller() {
    return lastCaller;
  }

  @Override
  public JsonObject state() {
    return requireNonNullElse(endpoint.service.store().get(key), JsonObject.EMPTY);
  }

  @Override
  public void store(String name, @Nullable Object value) {
    endpoint.service.store().update(key, JsonObject.of(name, value));
  }

  @Override
  public void send(Message message) {
    standalone.send(message, false);
  }

  ResumableStream openStream() {
    ResumableStream stream =
        new ResumableStream(
            HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()), this);
    streams.put(stream.id, stream);
    return stream;
  }

  @Nullable ResumableStream stream(String streamId) {
    return streamId.equals(ResumableStream.STANDALONE) ? standalone : streams.get(streamId);
  }

  void completed(ResumableStream stream, long bytes, boolean wasSent) {
    sessions.retain(stream, bytes, wasSent);
  }

  void forget(ResumableStream stream) {
    streams.remove(stream.id);
  }

  void workStarted() {
    working.incrementAndGet();
    endpoint.openCalls.workStarted();
  }

  void workEnded() {
    working.decrementAndGet();
    endpoint.openCalls.workEnded();
  }

  boolean isInUse() {
    return working.get() > 0 || standalone.isAttached();
  }

  void stopping() {
    var unused = connection.drain();
  }

  /** Ends the session everywhere. */
  void end() {
    endpoint.service.store().remove(key);
    sessions.release(this);
  }

  /** Cancels its calls and ends its streams in this process. */
  void close() {
    connection.close();
    standalone.detach();
  }
}
