/** What Java declarations say: types, annotations, properties and recorded Javadoc. */
@NullMarked
package dev.chela.mcp.schema.internal.reflect;

import org.jspecify.annotations.NullMarked;
