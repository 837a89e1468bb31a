/** OAuth for MCP servers and clients. */
module dev.chela.mcp.oauth {
  requires transitive dev.chela.mcp.http;
  requires com.nimbusds.jose.jwt;
  requires jdk.httpserver;
  requires json.smart;
  requires oauth2.oidc.sdk;
  requires static transitive org.jspecify;
  requires static com.google.errorprone.annotations;

  exports dev.chela.mcp.oauth;
}
