/** The view of a call, and the settings, that all other rooms work with. */
@NullMarked
package dev.chela.mcp.server.internal.calls;

import org.jspecify.annotations.NullMarked;
