package dev.chela.mcp.oauth;

import dev.chela.mcp.protocol.JsonObject;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** Keeps what signing in yields, under a key for each server. Safe for any thread. */
public interface TokenStore {
  /** Returns a store that lasts as long as the process. */
  static TokenStore inMemory() {
    Map<String, Entry> entries = new ConcurrentHashMap<>();
    return new TokenStore() {
      @Override
      public Entry read(String key) {
        return entries.getOrDefault(key, Entry.EMPTY);
      }

      @Override
      public synchronized Entry update(String key, UnaryOperator<Entry> change) {
        Entry changed = change.apply(read(key));
        entries.put(key, changed);
        return changed;
      }
    };
  }

  /** Returns a store of owner-only files, which any number of processes may share. */
  static TokenStore inFolder(Path folder) {
    return new FileTokenStore(folder);
  }

  /** Returns the entry, which is empty if there is none. */
  Entry read(String key);

  /**
   * Replaces an entry, and returns the new one. While {@code change} runs, which may take as long
   * as a request does, no other thread or process may update that key: that is what makes a
   * single-use refresh token be used once. If it throws, the entry stays.
   */
  Entry update(String key, UnaryOperator<Entry> change);

  /**
   * One server's tokens, registration and unfinished sign-in. A store keeps it whole, and secret.
   *
   * @param json the contents, which carry the version of their format
   */
  record Entry(JsonObject json) {
    /** The entry of a server that was never signed in to. */
    public static final Entry EMPTY = new Entry(JsonObject.EMPTY);

    /** Leaves out the contents. */
    @Override
    public String toString() {
      return "TokenStore.Entry";
    }
  }
}
