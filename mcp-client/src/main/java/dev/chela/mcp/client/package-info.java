/** MCP clients. Start at {@link dev.chela.mcp.client.McpClient}. */
@NullMarked
package dev.chela.mcp.client;

import org.jspecify.annotations.NullMarked;
