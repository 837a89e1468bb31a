/** Requests in flight: their ids, timeouts, pages and failures. */
@NullMarked
package dev.chela.mcp.protocol.internal.requests;

import org.jspecify.annotations.NullMarked;
