/** The servers saved under {@code mcp.servers}, and how to reach them. Not a public API. */
@NullMarked
package dev.chela.openclaw.registry;

import org.jspecify.annotations.NullMarked;
