/** What the annotation processor and the type model share. Not for users. */
@NullMarked
package dev.chela.mcp.schema.internal;

import org.jspecify.annotations.NullMarked;
