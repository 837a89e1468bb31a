package dev.chela.mcp.protocol;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.internal.threads.Sweeper;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A store for one process. Messages are delivered on the thread that publishes them. */
final class MemoryStore implements Store {
  private static final int SWEEP_SECONDS = 10;

  private final class Kept {
    volatile JsonObject json;
    volatile long expires;

    Kept(JsonObject json, Duration lifetime) {
      this.json = json;
      renew(lifetime);
    }

    void renew(Duration lifetime) {
      expires = now() + Threads.nanos(lifetime) / 1_000_000;
    }

    boolean hasExpired() {
      return now() > expires;
    }
  }

  private final class Subscription implements Registration {
    final String channel;
    final Consumer<JsonObject> listener;

    Subscription(String channel, Consumer<JsonObject> listener) {
      this.channel = channel;
      this.listener = listener;
    }

    @Override
    public void close() {
      subscriptions.remove(this);
    }
  }

  private final InstantSource clock;
  private final Map<String, Kept> records = new ConcurrentHashMap<>();
  private final Map<Subscription, Boolean> subscriptions = new ConcurrentHashMap<>();

  @GuardedBy("this")
  private @Nullable Sweeper sweeper;

  MemoryStore(InstantSource clock) {
    this.clock = clock;
  }

  @Override
  public void put(String key, JsonObject record, Duration lifetime) {
    records.put(key, new Kept(record, lifetime));
    sweeper().wake();
  }

  @Override
  public boolean putUnless(String mark, String key, JsonObject record, Duration lifetime) {
    Kept fresh = new Kept(record, lifetime);
    Kept kept =
        records.merge(
            key,
            fresh,
            (old, unused) -> !old.hasExpired() && old.json.containsKey(mark) ? old : fresh);
    sweeper().wake();
    return fresh.equals(kept);
  }

  @Override
  public @Nullable JsonObject get(String key) {
    Kept record = live(key);
    return record == null ? null : record.json;
  }

  @Override
  public @Nullable JsonObject renew(String key, Duration lifetime) {
    Kept record = live(key);
    if (record == null) {
      return null;
    }
    record.renew(lifetime);
    return record.json;
  }

  @Override
  public void update(String key, JsonObject members) {
    Kept record = live(key);
    if (record != null) {
      synchronized (record) {
        JsonObject json = record.json;
        for (Map.Entry<String, @Nullable Object> member : members.entrySet()) {
          json = json.withOptional(member.getKey(), member.getValue());
        }
        record.json = json;
      }
    }
  }

  @Override
  public void remove(String key) {
    records.remove(key);
  }

  @Override
  public void publish(String channel, JsonObject message) {
    for (Subscription subscription : subscriptions.keySet()) {
      if (subscription.channel.equals(channel)) {
        subscription.listener.accept(message);
      }
    }
  }

  @Override
  public Registration subscribe(String channel, Consumer<JsonObject> listener) {
    Subscription subscription = new Subscription(channel, listener);
    subscriptions.put(subscription, true);
    return subscription;
  }

  /** The system's clock jumps when it is set, which must not expire records. */
  private long now() {
    return clock.equals(InstantSource.system()) ? System.nanoTime() / 1_000_000 : clock.millis();
  }

  private @Nullable Kept live(String key) {
    Kept record = records.get(key);
    return record == null || record.hasExpired() ? null : record;
  }

  private synchronized Sweeper sweeper() {
    if (sweeper == null) {
      sweeper =
          new Sweeper(
              Duration.ofSeconds(SWEEP_SECONDS),
              () -> records.values().removeIf(Kept::hasExpired),
              records::isEmpty);
    }
    return sweeper;
  }
}
