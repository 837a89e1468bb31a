/** What the client and the catalogue share. */
@NullMarked
package dev.chela.mcp.client.internal;

import org.jspecify.annotations.NullMarked;
