/** Admits requests, runs them and replies. It joins the other rooms. */
@NullMarked
package dev.chela.mcp.server.internal.serving;

import org.jspecify.annotations.NullMarked;
