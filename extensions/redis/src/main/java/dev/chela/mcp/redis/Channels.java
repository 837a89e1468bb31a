package dev.chela.mcp.redis;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.XReadParams;
import redis.clients.jedis.resps.StreamEntry;

/**
 * The one connection on which a process hears its channels. Each is a Redis stream, since with
 * pub/sub a node that is reconnecting would lose answers and cancellations.
 */
final class Channels {
  /** The field of a stream's entry that holds the message. */
  static final String MESSAGE = "message";

  /** How long one read blocks. A new channel is first read when the current read ends. */
  private static final int READ_MILLIS = 200;

  private static final long RETRY_NANOS = 100_000_000;

  private final Supplier<Jedis> connections;
  private final Map<String, List<Consumer<JsonObject>>> listeners = new ConcurrentHashMap<>();
  private final Map<String, StreamEntryID> lastRead = new ConcurrentHashMap<>();
  private volatile boolean closed;
  private boolean wasLost;

  Channels(Supplier<Jedis> connections) {
    this.connections = connections;
    Threads.start("chela-redis", this::listen);
  }

  /** Adds a listener. If it is the channel's first, it hears what comes after {@code latest}. */
  synchronized Registration subscribe(
      String channel, StreamEntryID latest, Consumer<JsonObject> listener) {
    List<Consumer<JsonObject>> all =
        listeners.computeIfAbsent(channel, unused -> new CopyOnWriteArrayList<>());
    all.add(listener);
    lastRead.putIfAbsent(channel, latest);
    return () -> unsubscribe(channel, all, listener);
  }

  private synchronized void unsubscribe(
      String channel, List<Consumer<JsonObject>> all, Consumer<JsonObject> listener) {
    if (all.remove(listener) && all.isEmpty()) {
      listeners.remove(channel);
      lastRead.remove(channel);
    }
  }

  void close() {
    closed = true;
  }

  private void listen() {
    while (!closed) {
      try (Jedis redis = lastRead.isEmpty() ? null : connections.get()) {
        while (redis != null && !closed && !lastRead.isEmpty()) {
          read(redis);
        }
      } catch (JedisException e) {
        wasLost = true;
        Log.debug(() -> "The connection for Redis's messages was lost: " + e.getMessage());
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  private void read(Jedis redis) {
    Map<String, List<StreamEntry>> news =
        redis.xreadAsMap(
            XReadParams.xReadParams().count(64).block(READ_MILLIS), new HashMap<>(lastRead));
    if (wasLost) {
      // Redis may have lost its data.
      wasLost = false;
      lastRead
          .keySet()
          .forEach(channel -> Threads.execute(() -> deliver(channel, () -> JsonObject.EMPTY)));
    }
    if (news != null) {
      news.forEach((channel, entries) -> entries.forEach(entry -> deliver(channel, entry)));
    }
  }

  private void deliver(String channel, StreamEntry entry) {
    lastRead.replace(channel, entry.getID());
    deliver(channel, () -> JsonObject.parse(entry.getFields().getOrDefault(MESSAGE, "")));
  }

  private void deliver(String channel, Supplier<JsonObject> message) {
    for (Consumer<JsonObject> listener : listeners.getOrDefault(channel, List.of())) {
      Log.guard("A message from Redis could not be handled", () -> listener.accept(message.get()));
    }
  }
}
