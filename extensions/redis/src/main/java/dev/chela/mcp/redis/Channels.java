package dev.chela.mcp.redis;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.internal.Log;
import dev.chela.mcp.protocol.internal.Sweeper;
import dev.chela.mcp.protocol.internal.Threads;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.exceptions.JedisException;

/** The one connection on which a process hears its channels, made again whenever it is lost. */
final class Channels {
  /** A connection that does not answer pings for this long is taken to be dead. */
  static final int SILENCE_MILLIS = 5_000;

  private static final Duration PING_PERIOD = Duration.ofSeconds(1);
  private static final long RETRY_NANOS = 100_000_000;
  private static final long SETTLE_NANOS = 5 * RETRY_NANOS;

  private final Supplier<Connection> connections;

  /** Always subscribed to, since a connection with no channel stops listening. */
  private final String idleChannel;

  private final Map<String, List<Consumer<JsonObject>>> listeners = new ConcurrentHashMap<>();
  private volatile boolean closed;

  // This object's lock guards the rest, and writing to the connection.
  private final Set<String> confirmed = new HashSet<>();
  private @Nullable Subscriber current;
  private boolean hasTried;
  private boolean wasLost;
  private long settledAt;

  Channels(Supplier<Connection> connections, String idleChannel) {
    this.connections = connections;
    this.idleChannel = idleChannel;
    Threads.start("chela-redis", this::listen);
    new Sweeper(PING_PERIOD, () -> tell(Subscriber::ping), () -> closed).wake();
  }

  /** Returns once Redis has the subscription, unless Redis is down. */
  synchronized Registration subscribe(String channel, Consumer<JsonObject> listener) {
    List<Consumer<JsonObject>> all =
        listeners.computeIfAbsent(channel, unused -> new CopyOnWriteArrayList<>());
    all.add(listener);
    tell(subscriber -> subscriber.subscribe(channel));
    await(() -> confirmed.contains(channel) || (hasTried && current == null));
    return () -> all.remove(listener);
  }

  /** Returns whether a message that is published now can be expected to reach every node. */
  synchronized boolean awaitSettled() {
    await(() -> hasTried && (current == null || System.nanoTime() - settledAt >= 0));
    return current != null;
  }

  void close() {
    closed = true;
    tell(Subscriber::unsubscribe);
  }

  private void listen() {
    while (!closed) {
      try (Connection connection = connections.get()) {
        new Subscriber().proceed(connection, idleChannel);
      } catch (JedisException e) {
        Log.debug(() -> "The connection for Redis's messages was lost: " + e.getMessage());
      }
      synchronized (this) {
        current = null;
        confirmed.clear();
        hasTried = true;
        wasLost = true;
        notifyAll();
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
  }

  private synchronized void tell(Consumer<Subscriber> command) {
    try {
      if (current != null) {
        command.accept(current);
      }
    } catch (JedisException e) {
      // The listening thread finds that out too, and connects again.
    }
  }

  private void await(BooleanSupplier condition) {
    long start = System.nanoTime();
    try {
      while (!condition.getAsBoolean() && System.nanoTime() - start < 2 * SETTLE_NANOS) {
        wait(20);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void deliver(String channel, Supplier<JsonObject> message) {
    for (Consumer<JsonObject> listener : listeners.getOrDefault(channel, List.of())) {
      Log.guard("A message from Redis could not be handled", () -> listener.accept(message.get()));
    }
  }

  private final class Subscriber extends JedisPubSub {
    @Override
    public void onSubscribe(String channel, int count) {
      boolean mayHaveMissed;
      synchronized (Channels.this) {
        if (channel.equals(idleChannel)) {
          current = this;
          hasTried = true;
          settledAt = System.nanoTime() + (wasLost ? SETTLE_NANOS : 0);
          listeners.keySet().forEach(this::subscribe);
          if (closed) {
            unsubscribe();
          }
        }
        mayHaveMissed = confirmed.add(channel) && wasLost;
        Channels.this.notifyAll();
      }
      if (mayHaveMissed) {
        Threads.execute(() -> deliver(channel, () -> JsonObject.EMPTY));
      }
    }

    @Override
    public void onMessage(String channel, String message) {
      deliver(channel, () -> JsonObject.parse(message));
    }
  }
}
