/** MCP on standard input and output, at both ends. */
module dev.chela.mcp.stdio {
  requires transitive dev.chela.mcp.protocol;
  requires static transitive org.jspecify;
  requires static com.google.errorprone.annotations;

  exports dev.chela.mcp.stdio;
}
