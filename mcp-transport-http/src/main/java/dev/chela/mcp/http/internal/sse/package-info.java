/** Reads and writes server-sent events. */
@NullMarked
package dev.chela.mcp.http.internal.sse;

import org.jspecify.annotations.NullMarked;
