/** MCP over standard input and output: one JSON message a line, in UTF-8. */
@NullMarked
package dev.chela.mcp.stdio;

import org.jspecify.annotations.NullMarked;
