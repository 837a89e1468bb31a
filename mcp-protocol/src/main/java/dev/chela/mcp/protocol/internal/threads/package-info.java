/** The shared threads and timers, and the choice of thread for a call. */
@NullMarked
package dev.chela.mcp.protocol.internal.threads;

import org.jspecify.annotations.NullMarked;
