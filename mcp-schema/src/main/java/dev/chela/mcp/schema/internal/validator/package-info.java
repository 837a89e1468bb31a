/** Checks values against hand-written schemas. */
@NullMarked
package dev.chela.mcp.schema.internal.validator;

import org.jspecify.annotations.NullMarked;
