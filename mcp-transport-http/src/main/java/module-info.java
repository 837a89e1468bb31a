/** MCP over HTTP, at both ends. */
module dev.chela.mcp.http {
  requires transitive dev.chela.mcp.protocol;
  requires transitive org.eclipse.jetty.server;
  requires org.eclipse.jetty.client;
  requires static transitive org.jspecify;
  requires static com.google.errorprone.annotations;
  requires static jakarta.servlet;

  exports dev.chela.mcp.http;
  exports dev.chela.mcp.http.internal.connecting to
      dev.chela.mcp.oauth;

  provides dev.chela.mcp.protocol.internal.web.HttpSupport with
      dev.chela.mcp.http.internal.JettySupport;
}
