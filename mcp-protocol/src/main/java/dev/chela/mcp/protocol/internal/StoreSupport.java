package dev.chela.mcp.protocol.internal;

import dev.chela.mcp.protocol.Store;

/** How a server reaches the Redis module, which it must work without. */
public interface StoreSupport {
  /** See {@link Store#connect}. */
  Store connect(String url);
}
