/** What the other modules load from this one. It is not API, and changes without notice. */
@NullMarked
package dev.chela.mcp.http.internal;

import org.jspecify.annotations.NullMarked;
