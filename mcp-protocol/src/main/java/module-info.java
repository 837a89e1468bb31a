/**
 * JSON, JSON-RPC, the types of MCP, and the interfaces that join transports to servers and clients.
 */
module dev.chela.mcp.protocol {
  requires tools.jackson.core;
  requires static transitive org.jspecify;
  requires static com.google.errorprone.annotations;

  exports dev.chela.mcp.protocol;
  exports dev.chela.mcp.protocol.transport;
  exports dev.chela.mcp.protocol.internal.encoding to
      dev.chela.mcp.client,
      dev.chela.mcp.server;
  exports dev.chela.mcp.protocol.internal.logging to
      dev.chela.cli,
      dev.chela.mcp.client,
      dev.chela.mcp.http,
      dev.chela.mcp.oauth,
      dev.chela.mcp.redis,
      dev.chela.mcp.router,
      dev.chela.mcp.server,
      dev.chela.mcp.stdio,
      dev.chela.openclaw;
  exports dev.chela.mcp.protocol.internal.messages to
      dev.chela.cli,
      dev.chela.mcp.client,
      dev.chela.mcp.http,
      dev.chela.mcp.otel,
      dev.chela.mcp.router,
      dev.chela.mcp.server,
      dev.chela.mcp.stdio,
      dev.chela.openclaw;
  exports dev.chela.mcp.protocol.internal.requests to
      dev.chela.cli,
      dev.chela.mcp.client,
      dev.chela.mcp.http,
      dev.chela.mcp.router,
      dev.chela.mcp.server,
      dev.chela.mcp.stdio,
      dev.chela.openclaw;
  exports dev.chela.mcp.protocol.internal.revisions to
      dev.chela.cli,
      dev.chela.mcp.client,
      dev.chela.mcp.otel,
      dev.chela.mcp.server,
      dev.chela.openclaw;
  exports dev.chela.mcp.protocol.internal.schemas to
      dev.chela.cli,
      dev.chela.mcp.client,
      dev.chela.mcp.schema,
      dev.chela.openclaw;
  exports dev.chela.mcp.protocol.internal.secrets to
      dev.chela.cli,
      dev.chela.mcp.client,
      dev.chela.mcp.http,
      dev.chela.mcp.oauth,
      dev.chela.mcp.router,
      dev.chela.mcp.server,
      dev.chela.mcp.stdio,
      dev.chela.openclaw;
  exports dev.chela.mcp.protocol.internal.spelling to
      dev.chela.cli,
      dev.chela.mcp.client,
      dev.chela.mcp.router,
      dev.chela.mcp.schema,
      dev.chela.mcp.server,
      dev.chela.openclaw;
  exports dev.chela.mcp.protocol.internal.threads to
      dev.chela.cli,
      dev.chela.mcp.client,
      dev.chela.mcp.http,
      dev.chela.mcp.minilm,
      dev.chela.mcp.oauth,
      dev.chela.mcp.redis,
      dev.chela.mcp.router,
      dev.chela.mcp.server,
      dev.chela.mcp.stdio,
      dev.chela.openclaw;
  exports dev.chela.mcp.protocol.internal.web to
      dev.chela.cli,
      dev.chela.mcp.client,
      dev.chela.mcp.http,
      dev.chela.mcp.oauth,
      dev.chela.mcp.server,
      dev.chela.openclaw;

  uses dev.chela.mcp.protocol.Store.Provider;
  uses dev.chela.mcp.protocol.internal.web.HttpSupport;
}
