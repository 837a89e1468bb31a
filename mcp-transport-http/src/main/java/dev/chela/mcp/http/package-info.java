/**
 * MCP over HTTP. A {@link dev.chela.mcp.http.McpEndpoint} is served by a {@link
 * dev.chela.mcp.http.McpHttpServer}, or mounted in your own Jetty or servlet container.
 */
@NullMarked
package dev.chela.mcp.http;

import org.jspecify.annotations.NullMarked;
