/** OpenTelemetry spans and metrics for MCP. */
module dev.chela.mcp.otel {
  requires transitive dev.chela.mcp.protocol;
  requires transitive io.opentelemetry.api;
  requires io.opentelemetry.context;
  requires static transitive org.jspecify;

  exports dev.chela.mcp.otel;
}
