/** What HTTP asks of modules that must work without it. */
@NullMarked
package dev.chela.mcp.protocol.internal.web;

import org.jspecify.annotations.NullMarked;
