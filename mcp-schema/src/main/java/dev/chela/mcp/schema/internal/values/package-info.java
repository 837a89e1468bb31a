/** Builds the models of plain values: records, enums, collections and codecs. */
@NullMarked
package dev.chela.mcp.schema.internal.values;

import org.jspecify.annotations.NullMarked;
