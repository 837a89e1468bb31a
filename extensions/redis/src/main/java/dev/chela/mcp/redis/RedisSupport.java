package dev.chela.mcp.redis;

import dev.chela.mcp.protocol.Store;

/** Gives {@link Store#connect} Redis, through {@link java.util.ServiceLoader}. */
public final class RedisSupport implements Store.Provider {

  /** Called by the service loader. */
  public RedisSupport() {}

  @Override
  public Store connect(String url) {
    return new RedisStore(url);
  }
}
