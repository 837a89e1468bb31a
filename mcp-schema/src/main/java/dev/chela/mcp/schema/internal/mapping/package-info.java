/** What the Jackson and JSON-B mappers have in common. */
@NullMarked
package dev.chela.mcp.schema.internal.mapping;

import org.jspecify.annotations.NullMarked;
