package dev.chela.openclaw.router;

import dev.chela.cli.ChelaException;
import dev.chela.cli.source.ClassPaths;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.internal.web.WebUrls;
import dev.chela.mcp.router.Embedder;
import dev.chela.openclaw.registry.Registry;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Chooses the embedding model. */
final class Models {
  private Models() {}

  /** Returns the model that the {@code embedding} settings name, or else the built-in one. */
  static Embedder chosen(Registry registry) {
    JsonObject written = registry.routerConfig().settings().object("embedding");
    if (written.isEmpty()) {
      return BuiltIn.MODEL;
    }
    JsonObject embedding = registry.entry("embedding", written).resolved();
    String provider = embedding.string("provider", "ollama");
    String url =
        embedding.string(
            "baseUrl",
            embedding.get("url") instanceof String older
                ? older.replaceFirst("(/v1)?/*$", "") + "/v1"
                : provider.equals("ollama") ? "http://localhost:11434/v1" : "");
    if (url.isEmpty()) {
      throw new ChelaException("The embedding provider " + provider + " needs embedding.baseUrl");
    }
    List<String> unset = registry.entry("embedding", written).unsetVariables();
    if (!unset.isEmpty()) {
      return new Absent(
          "The embedding settings need " + String.join(", ", unset) + ", which is not set");
    }
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (embedding.get("apiKey") instanceof String key) {
      headers.put("Authorization", "Bearer " + key);
    }
    embedding.object("headers").forEach((name, value) -> headers.put(name, String.valueOf(value)));
    try {
      return Embedder.remote(
          WebUrls.parse(url), embedding.string("model", "embeddinggemma"), headers);
    } catch (IllegalArgumentException quotesTheUrl) {
      throw new ChelaException("embedding.baseUrl must be an http or https URL");
    }
  }

  /** Fails each use with the reason, which searches and reports then pass on. */
  private record Absent(String reason) implements Embedder {
    @Override
    public String id() {
      return "none";
    }

    @Override
    public List<float[]> embed(List<String> texts, boolean areQueries) {
      throw new McpException(reason);
    }
  }

  /** Its jars are large, so they are in a folder of their own, which the launcher names. */
  private static final class BuiltIn {
    static final Embedder MODEL = load();

    private static Embedder load() {
      try {
        List<URL> jars = new ArrayList<>();
        String folder = System.getProperty("chela.model");
        for (Path jar :
            folder == null ? List.<Path>of() : ClassPaths.parse(folder + File.separator + "*")) {
          jars.add(jar.toUri().toURL());
        }
        return Embedder.builtIn(
            new URLClassLoader(jars.toArray(URL[]::new), Models.class.getClassLoader()));
      } catch (MalformedURLException | ChelaException | McpException e) {
        return new Absent("The built-in model is not installed. " + e.getMessage());
      }
    }
  }
}
