package dev.chela.mcp.router;

import dev.chela.mcp.protocol.McpException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** Turns texts into vectors that are close if the texts mean much the same. Safe for any thread. */
public interface Embedder {
  /**
   * Returns what tells this model from any other, promptly. Another model's vectors are dropped.
   */
  String id();

  /**
   * Returns a vector, of any length but always the same, for each text.
   *
   * @param areQueries whether they are searches, which some models want marked
   * @throws McpException if the model cannot be reached or loaded
   */
  List<float[]> embed(List<String> texts, boolean areQueries);

  /** Returns the cosine that texts with nothing in common reach by chance. */
  default double chance() {
    return 0.1;
  }

  /**
   * Returns the model of {@code dev.chela:mcp-minilm}, which loads on first use.
   *
   * @throws McpException if the class loader does not have that module
   */
  static Embedder builtIn(ClassLoader loader) {
    return ServiceLoader.load(Embedder.class, loader)
        .findFirst()
        .orElseThrow(
            () -> new McpException("The built-in model needs the dependency dev.chela:mcp-minilm"));
  }

  /**
   * Returns a model behind an OpenAI-style endpoint, such as Ollama's.
   *
   * @param baseUrl what comes before {@code /embeddings}, such as {@code http://localhost:11434/v1}
   */
  static Embedder remote(URI baseUrl, String model, Map<String, String> headers) {
    return new RemoteEmbedder(baseUrl, model, headers);
  }
}
