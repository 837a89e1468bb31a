/** Turns annotated methods into tools, resources and prompts. */
@NullMarked
package dev.chela.mcp.server.internal.declaring;

import org.jspecify.annotations.NullMarked;
