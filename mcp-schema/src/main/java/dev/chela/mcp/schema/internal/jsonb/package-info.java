/** Types that JSON-B binds, through Yasson. */
@NullMarked
package dev.chela.mcp.schema.internal.jsonb;

import org.jspecify.annotations.NullMarked;
