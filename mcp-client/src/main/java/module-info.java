/** The MCP client, and a catalogue of many servers' tools. */
module dev.chela.mcp.client {
  requires transitive dev.chela.mcp.schema;
  requires transitive dev.chela.mcp.stdio;
  requires static transitive org.jspecify;
  requires static com.google.errorprone.annotations;

  exports dev.chela.mcp.client;
  exports dev.chela.mcp.client.catalogue;
}
