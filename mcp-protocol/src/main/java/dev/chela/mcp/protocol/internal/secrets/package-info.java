/** Keeping secrets out of messages, child processes and other users' reach. */
@NullMarked
package dev.chela.mcp.protocol.internal.secrets;

import org.jspecify.annotations.NullMarked;
