/**
 * Java types as JSON Schema, with validation and binding. A module opens the packages of its own
 * types to this one, and those of its beans to Jackson too.
 */
module dev.chela.mcp.schema {
  requires transitive dev.chela.mcp.protocol;
  requires transitive tools.jackson.databind;
  requires com.networknt.schema;
  requires java.sql;
  requires static transitive org.jspecify;
  requires static com.google.errorprone.annotations;
  requires static jakarta.json.bind;
  requires static jakarta.json;
  requires static jakarta.validation;
  requires static jdk.compiler;
  requires static org.eclipse.yasson;

  exports dev.chela.mcp.schema;
  exports dev.chela.mcp.schema.internal.methods to
      dev.chela.mcp.client,
      dev.chela.mcp.server;
  exports dev.chela.mcp.schema.internal.patterns to
      dev.chela.cli,
      dev.chela.openclaw;
}
