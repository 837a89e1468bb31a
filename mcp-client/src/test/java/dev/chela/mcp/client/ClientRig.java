package dev.chela.mcp.client;

import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.testing.BaseRig;

/** Makes clients of scripted servers, and checks what they send against the specification. */
abstract class ClientRig extends BaseRig {
  McpClient.Builder client(ClientTransport transport) {
    return McpClient.builder(checked(transport, "Client"));
  }
}
