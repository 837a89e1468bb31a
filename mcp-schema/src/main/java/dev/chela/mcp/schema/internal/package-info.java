/** What Chela's modules share about schemas. Not for users. */
@NullMarked
package dev.chela.mcp.schema.internal;

import org.jspecify.annotations.NullMarked;
