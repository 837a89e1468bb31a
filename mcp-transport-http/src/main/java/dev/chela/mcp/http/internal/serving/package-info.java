/** The server's end: admits requests, keeps sessions, and streams replies. */
@NullMarked
package dev.chela.mcp.http.internal.serving;

import org.jspecify.annotations.NullMarked;
