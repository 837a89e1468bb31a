package dev.chela.mcp.protocol;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a server keeps its sessions and tasks, and how it announces changes. Servers that share a
 * store act as one. Safe for any thread.
 *
 * <p>A record is a JSON object under a key, which disappears when its lifetime is up.
 */
public interface Store {
  /** Returns a store for one process. */
  static Store inMemory() {
    return new MemoryStore();
  }

  /** Makes a record, or replaces the one under that key. */
  void put(String key, JsonObject record, Duration lifetime);

  /** Returns a record, or null. */
  @Nullable JsonObject get(String key);

  /** Returns a record and starts its lifetime anew, or returns null. */
  @Nullable JsonObject renew(String key, Duration lifetime);

  /** Sets members of a record, if there is one, all at once. A member that is null is removed. */
  void update(String key, JsonObject members);

  /** Removes a record, if there is one. */
  void remove(String key);

  /** Hands a message to the channel's subscribers in every process, this one included. */
  void publish(String channel, JsonObject message);

  /** Adds a listener, which gets one publisher's messages in order. */
  Registration subscribe(String channel, Consumer<JsonObject> listener);
}
