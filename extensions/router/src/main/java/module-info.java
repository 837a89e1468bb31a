/** Two small tools, search and call, in front of many servers. */
module dev.chela.mcp.router {
  requires transitive dev.chela.mcp.client;
  requires transitive dev.chela.mcp.server;
  requires java.net.http;
  requires org.apache.opennlp.tools;
  requires static transitive org.jspecify;
  requires static com.google.errorprone.annotations;

  exports dev.chela.mcp.router;

  opens dev.chela.mcp.router to
      dev.chela.mcp.schema,
      dev.chela.mcp.server;

  uses dev.chela.mcp.router.Embedder;
}
