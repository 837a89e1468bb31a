/** Suggestions for a misspelt name. */
@NullMarked
package dev.chela.mcp.protocol.internal.spelling;

import org.jspecify.annotations.NullMarked;
