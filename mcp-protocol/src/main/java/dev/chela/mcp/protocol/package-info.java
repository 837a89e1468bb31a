/**
 * JSON values, JSON-RPC messages and the MCP types.
 *
 * <p>The types model the newest revision. Each is a view of the JSON that it was made from, so
 * fields that a newer peer adds pass through untouched.
 */
@NullMarked
package dev.chela.mcp.protocol;

import org.jspecify.annotations.NullMarked;
