/** What Chela's modules share. It is not API, and changes without notice. */
@NullMarked
package dev.chela.mcp.protocol.internal;

import org.jspecify.annotations.NullMarked;
