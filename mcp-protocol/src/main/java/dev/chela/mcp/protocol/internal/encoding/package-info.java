/** Hints for the JSON writer. */
@NullMarked
package dev.chela.mcp.protocol.internal.encoding;

import org.jspecify.annotations.NullMarked;
