/** What differs between revisions of the protocol. */
@NullMarked
package dev.chela.mcp.protocol.internal.revisions;

import org.jspecify.annotations.NullMarked;
