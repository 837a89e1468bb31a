/**
 * Java types as JSON. {@link dev.chela.mcp.schema.JsonTypes} is the way in.
 *
 * <p>One model of each type gives its schema, its validation and binding, and its encoding, so that
 * they cannot disagree.
 */
@NullMarked
package dev.chela.mcp.schema;

import org.jspecify.annotations.NullMarked;
