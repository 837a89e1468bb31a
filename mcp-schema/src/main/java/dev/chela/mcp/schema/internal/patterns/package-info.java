/** Regular expressions: JavaScript's dialect, and a limit on their work. */
@NullMarked
package dev.chela.mcp.schema.internal.patterns;

import org.jspecify.annotations.NullMarked;
