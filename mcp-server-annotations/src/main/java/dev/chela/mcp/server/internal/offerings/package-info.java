/** A server's tools, resources and prompts, and who may see them. */
@NullMarked
package dev.chela.mcp.server.internal.offerings;

import org.jspecify.annotations.NullMarked;
