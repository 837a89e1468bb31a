/** Puts a handler's questions to the client. */
@NullMarked
package dev.chela.mcp.server.internal.questions;

import org.jspecify.annotations.NullMarked;
