/** Types that Jackson binds. */
@NullMarked
package dev.chela.mcp.schema.internal.jackson;

import org.jspecify.annotations.NullMarked;
