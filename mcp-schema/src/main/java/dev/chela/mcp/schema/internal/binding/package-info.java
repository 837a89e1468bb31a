/** What a model of a type is, and the models of scalars. */
@NullMarked
package dev.chela.mcp.schema.internal.binding;

import org.jspecify.annotations.NullMarked;
