/** A Java method's parameters as one JSON object, for servers and typed clients. */
@NullMarked
package dev.chela.mcp.schema.internal.methods;

import org.jspecify.annotations.NullMarked;
