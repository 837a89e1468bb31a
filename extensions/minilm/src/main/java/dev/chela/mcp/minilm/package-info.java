/** The router's built-in embedding model. */
@NullMarked
package dev.chela.mcp.minilm;

import org.jspecify.annotations.NullMarked;
