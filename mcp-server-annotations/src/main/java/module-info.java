/**
 * MCP servers. A module opens the packages of its handlers to this one and to {@code
 * dev.chela.mcp.schema}.
 */
module dev.chela.mcp.server {
  requires transitive dev.chela.mcp.schema;
  requires transitive dev.chela.mcp.stdio;
  requires static transitive org.jspecify;
  requires static com.google.errorprone.annotations;
  requires static io.github.classgraph;

  exports dev.chela.mcp.server;
}
