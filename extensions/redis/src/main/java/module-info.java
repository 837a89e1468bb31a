/** The store that nodes share, which {@code Store.connect} finds. */
module dev.chela.mcp.redis {
  requires dev.chela.mcp.protocol;
  requires org.apache.commons.pool2;
  requires redis.clients.jedis;
  requires static transitive org.jspecify;

  exports dev.chela.mcp.redis;

  provides dev.chela.mcp.protocol.Store.Provider with
      dev.chela.mcp.redis.RedisSupport;
}
