/** Jakarta Validation constraints, as schema keywords and as checks. */
@NullMarked
package dev.chela.mcp.schema.internal.constraints;

import org.jspecify.annotations.NullMarked;
