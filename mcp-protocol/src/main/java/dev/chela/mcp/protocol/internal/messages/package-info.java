/** Names that messages hold, and the first use of their codec. */
@NullMarked
package dev.chela.mcp.protocol.internal.messages;

import org.jspecify.annotations.NullMarked;
