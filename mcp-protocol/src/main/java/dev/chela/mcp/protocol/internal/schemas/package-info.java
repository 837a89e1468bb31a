/** Walks JSON Schemas and follows their references. */
@NullMarked
package dev.chela.mcp.protocol.internal.schemas;

import org.jspecify.annotations.NullMarked;
