/** A store that several nodes share, on Redis or Valkey. Open one with {@code Store.connect}. */
@NullMarked
package dev.chela.mcp.redis;

import org.jspecify.annotations.NullMarked;
