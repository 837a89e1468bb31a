/** Logging. */
@NullMarked
package dev.chela.mcp.protocol.internal.logging;

import org.jspecify.annotations.NullMarked;
