/** Tells clients what has changed. */
@NullMarked
package dev.chela.mcp.server.internal.changes;

import org.jspecify.annotations.NullMarked;
