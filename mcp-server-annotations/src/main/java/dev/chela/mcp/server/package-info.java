/** MCP servers. Start at {@link dev.chela.mcp.server.McpServer}. */
@NullMarked
package dev.chela.mcp.server;

import org.jspecify.annotations.NullMarked;
