/** The router's built-in embedding model. */
module dev.chela.mcp.minilm {
  requires com.microsoft.onnxruntime;
  requires dev.chela.mcp.router;
  requires langchain4j.embeddings.all.minilm.l6.v2.q;
  requires static transitive org.jspecify;
  requires static com.google.errorprone.annotations;

  exports dev.chela.mcp.minilm;

  provides dev.chela.mcp.router.Embedder with
      dev.chela.mcp.minilm.MiniLm;
}
