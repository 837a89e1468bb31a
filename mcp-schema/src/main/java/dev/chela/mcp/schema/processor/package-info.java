/** The annotation processor that keeps Javadoc and parameter names for use at run time. */
@NullMarked
package dev.chela.mcp.schema.processor;

import org.jspecify.annotations.NullMarked;
