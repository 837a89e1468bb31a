package dev.chela.mcp.protocol;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a server keeps its sessions and tasks, and how it announces changes. Servers that share a
 * store act as one. Safe for any thread.
 *
 * <p>A record is a JSON object under a key, which disappears when its lifetime is up. A store that
 * cannot be reached throws {@link StoreException}.
 */
public interface Store extends AutoCloseable {
  /** Returns a store for one process. */
  static Store inMemory() {
    return inMemory(InstantSource.system());
  }

  /** Returns a store for one process, whose records expire by {@code clock}. */
  static Store inMemory(InstantSource clock) {
    return new MemoryStore(clock);
  }

  /**
   * Connects to {@code redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE]}, or {@code rediss://} for
   * TLS. A URL with no password takes it from {@code CHELA_STORE_PASSWORD}. A store that is down is
   * used once it is up.
   *
   * @throws IllegalArgumentException if the URL is of another kind
   * @throws IllegalStateException if {@code dev.chela:mcp-redis} is missing, or Redis refuses
   */
  static Store connect(String url) {
    if (!url.matches("(?s)rediss?://.*")) {
      throw new IllegalArgumentException("A store's URL starts with redis:// or rediss://");
    }
    return ServiceLoader.load(Provider.class, Provider.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "A store needs the dependency dev.chela:mcp-redis, which is not on the class path"))
        .connect(url);
  }

  /** Returns whether other processes use it too. */
  default boolean isShared() {
    return false;
  }

  /**
   * Returns a text that changes whenever the store may have gone back to an earlier state, as after
   * a restart from a snapshot; or an empty one if it never does. It does not block, and is up to
   * date by the time that any record of the new generation is returned.
   */
  default String generation() {
    return "";
  }

  /** Makes a record, or replaces the one under that key. */
  void put(String key, JsonObject record, Duration lifetime);

  /**
   * Like {@link #put}, but leaves a record that has the member {@code mark}, all in one step.
   *
   * @return whether the record was stored
   */
  boolean putUnless(String mark, String key, JsonObject record, Duration lifetime);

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

  /**
   * Adds a listener, which gets one publisher's messages in order, and an empty one if it may have
   * missed some.
   */
  Registration subscribe(String channel, Consumer<JsonObject> listener);

  /** Ends its connections. A server does not close the store that it is given. */
  @Override
  default void close() {}

  /** What a module gives {@link ServiceLoader}, for {@link #connect} to find. */
  interface Provider {
    /** See {@link Store#connect}. */
    Store connect(String url);
  }
}
