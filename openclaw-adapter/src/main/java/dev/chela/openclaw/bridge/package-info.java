/** The server behind {@code chela mcp serve}. */
@NullMarked
package dev.chela.openclaw.bridge;

import org.jspecify.annotations.NullMarked;
