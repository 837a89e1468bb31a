/**
 * The interfaces between transports and the two ends. A transport feeds a {@link
 * dev.chela.mcp.protocol.transport.Service} on the server's side, and is a {@link
 * dev.chela.mcp.protocol.transport.ClientTransport} on the client's.
 */
@NullMarked
package dev.chela.mcp.protocol.transport;

import org.jspecify.annotations.NullMarked;
