module com.acme.app {
  requires dev.chela.mcp.client;
  requires dev.chela.mcp.server;

  opens com.acme.app to
      dev.chela.mcp.schema,
      dev.chela.mcp.server,
      tools.jackson.databind;
}
