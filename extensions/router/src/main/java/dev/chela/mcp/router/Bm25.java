package dev.chela.mcp.router;

import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.protocol.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Scores tools by the words of a query, where a word counts for more in a name than in prose. */
final class Bm25 {
  /** Of the server's name, the tool's name, its description and its parameters. */
  private static final double[] WEIGHTS = {1, 2, 1, 0.3};

  private static final double SATURATION = 1.2;
  private static final double LENGTH_PENALTY = 0.75;

  private record Posting(int tool, float strength) {}

  private final Map<String, List<Posting>> postings = new HashMap<>();
  private final int size;

  /**
   * Each tool's score.
   *
   * @param attainable about what a tool that had every word would score
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Scores(float[] values, double attainable, int terms) {
    /** Returns how much of the query a tool has, from 0 to 1. */
    double coverage(int tool) {
      return values[tool] == 0 ? 0 : Math.min(1, values[tool] / attainable);
    }
  }

  Bm25(List<CatalogueTool> tools) {
    size = tools.size();
    List<List<List<String>>> fields = tools.parallelStream().map(Bm25::fields).toList();
    double[] meanLength = new double[WEIGHTS.length];
    for (List<List<String>> tool : fields) {
      for (int field = 0; field < WEIGHTS.length; field++) {
        meanLength[field] += (double) tool.get(field).size() / size;
      }
    }
    for (int tool = 0; tool < size; tool++) {
      Map<String, Double> frequencies = new HashMap<>();
      for (int field = 0; field < WEIGHTS.length; field++) {
        List<String> terms = fields.get(tool).get(field);
        double weight =
            WEIGHTS[field]
                / (1 - LENGTH_PENALTY + LENGTH_PENALTY * terms.size() / meanLength[field]);
        terms.forEach(term -> frequencies.merge(term, weight, Double::sum));
      }
      for (Map.Entry<String, Double> term : frequencies.entrySet()) {
        postings
            .computeIfAbsent(term.getKey(), unused -> new ArrayList<>())
            .add(new Posting(tool, (float) (term.getValue() / (SATURATION + term.getValue()))));
      }
    }
  }

  Scores score(String query) {
    float[] scores = new float[size];
    double attainable = 0;
    Set<String> terms = new LinkedHashSet<>(SearchTerms.of(query));
    for (String term : terms) {
      List<Posting> found = postings.getOrDefault(term, List.of());
      float rarity = rarity(Math.max(1, found.size()));
      attainable += rarity / 2;
      for (Posting posting : found) {
        scores[posting.tool] += rarity * posting.strength;
      }
    }
    // No tool has every word of a long request. A few rare ones are evidence enough.
    return new Scores(scores, Math.min(attainable, rarity(1) * 1.5), terms.size());
  }

  private float rarity(int toolsWithTerm) {
    return (float) Math.log(1 + (size - toolsWithTerm + 0.5) / (toolsWithTerm + 0.5));
  }

  private static List<List<String>> fields(CatalogueTool tool) {
    JsonObject json = tool.original().json();
    StringJoiner parameters = new StringJoiner(" ");
    JsonObject properties = tool.original().inputSchema().object("properties");
    for (String name : properties.keySet()) {
      JsonObject property = properties.object(name);
      parameters.add(name).add(property.string("description", ""));
      property.strings("enum").forEach(parameters::add);
    }
    return Stream.of(
            tool.server(),
            tool.original().name(),
            json.string("title", "") + " " + json.string("description", ""),
            parameters.toString())
        .map(SearchTerms::of)
        .toList();
  }
}
