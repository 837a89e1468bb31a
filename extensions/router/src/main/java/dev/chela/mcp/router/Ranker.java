package dev.chela.mcp.router;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.client.catalogue.CatalogueTool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ranks a fixed list of tools by words and by meaning. Safe for any thread. */
final class Ranker {
  private static final float NAMES_SHARE = 0.3f;
  private static final double WORDS_SHARE = 0.3;

  /** How far above chance a cosine is when two texts are plainly about one thing. */
  private static final double SURE_MARGIN = 0.5;

  /** The deviation of cosines between unrelated texts. */
  private static final double NOISE = 0.055;

  private static final double SHORT_QUERY_TERMS = 3;

  final List<CatalogueTool> tools;
  private final Bm25 words;

  /** For each tool, a vector for each chunk, with its names mixed in; or null if any is missing. */
  private final float @Nullable [][][] meanings;

  private final Map<String, List<Integer>> byName = new HashMap<>();

  Ranker(List<CatalogueTool> tools, Function<CatalogueTool, @Nullable List<float[]>> vectors) {
    this.tools = tools;
    words = new Bm25(tools);
    float[][][] mixed = new float[tools.size()][][];
    boolean isComplete = true;
    for (int i = 0; i < tools.size(); i++) {
      CatalogueTool tool = tools.get(i);
      String bare = tool.original().name();
      for (String name : List.of(tool.name(), bare, tool.server() + "__" + bare)) {
        byName.computeIfAbsent(name.toLowerCase(Locale.ROOT), unused -> new ArrayList<>(1)).add(i);
      }
      List<float[]> own = isComplete ? vectors.apply(tool) : null;
      isComplete = own != null;
      mixed[i] =
          own == null
              ? new float[0][]
              : own.stream().skip(1).map(chunk -> mix(chunk, own.get(0))).toArray(float[][]::new);
    }
    meanings = isComplete && !tools.isEmpty() ? mixed : null;
  }

  /** Returns the length of the vectors, or 0 if it ranks by words alone. */
  int dimensions() {
    return meanings == null ? 0 : meanings[0][0].length;
  }

  /** Returns the tools that have this name, qualified or not, in its exact case. */
  List<CatalogueTool> named(String name) {
    List<CatalogueTool> all =
        byName.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()).stream()
            .distinct()
            .map(tools::get)
            .toList();
    List<CatalogueTool> qualified = all.stream().filter(tool -> tool.name().equals(name)).toList();
    return qualified.isEmpty()
        ? all.stream()
            .filter(
                tool ->
                    tool.original().name().equals(name)
                        || name.equals(tool.server() + "__" + tool.original().name()))
            .toList()
        : qualified;
  }

  /**
   * Returns the best tools. Their order is by scores that are standardised over all tools, and so
   * say nothing of whether any tool fits. A hit's own score says that.
   */
  List<Hit> rank(String query, float @Nullable [] meaning, int limit, RouterSettings settings) {
    Bm25.Scores byWords = words.score(query);
    float[] cosines = meaning == null ? new float[tools.size()] : cosines(meaning);
    double wordsScale = WORDS_SHARE / deviation(byWords.values());
    double cosineScale = (1 - WORDS_SHARE) / deviation(cosines);
    double chance = settings.embedder == null ? 0 : settings.embedder.chance();
    List<Integer> exact = byName.getOrDefault(query.strip().toLowerCase(Locale.ROOT), List.of());

    // Among many tools, some are close to any text. Weak hits count only beside a clear one,
    // which needs less of a long request, since that is about several things at once.
    double brevity = Math.min(1, SHORT_QUERY_TERMS / byWords.terms());
    double margin = NOISE * Math.sqrt(2 * Math.log(tools.size() + 1.0) * brevity);
    boolean hasClearHit = meaning == null || settings.minScore == 0 || !exact.isEmpty();
    for (int i = 0; i < tools.size() && !hasClearHit; i++) {
      hasClearHit = cosines[i] + margin * byWords.coverage(i) >= chance + margin;
    }
    if (!hasClearHit) {
      return List.of();
    }

    record Ranked(int tool, double order, double score) {}
    Comparator<Ranked> worstFirst =
        Comparator.comparingDouble(Ranked::order).thenComparingInt(ranked -> -ranked.tool);
    PriorityQueue<Ranked> best = new PriorityQueue<>(worstFirst);
    for (int i = 0; i < tools.size(); i++) {
      boolean isExact = !exact.isEmpty() && exact.contains(i);
      double order =
          byWords.values()[i] * wordsScale + cosines[i] * cosineScale + (isExact ? 1e6 : 0);
      if (best.size() == limit && order <= best.element().order) {
        continue;
      }
      double lexical = byWords.coverage(i);
      double semantic = Math.max(0, Math.min(1, (cosines[i] - chance) / SURE_MARGIN));
      double score =
          isExact
              ? 1
              : meaning == null
                  ? Math.sqrt(lexical)
                  : 1 - (1 - 0.6 * lexical) * (1 - Math.sqrt(semantic) * 0.9);
      if (score > 0 && score >= settings.minScore) {
        best.add(new Ranked(i, order, score));
        if (best.size() > limit) {
          best.remove();
        }
      }
    }
    List<Hit> hits = new ArrayList<>();
    double ceiling = 1;
    for (Ranked ranked : best.stream().sorted(worstFirst.reversed()).toList()) {
      ceiling = Math.min(ceiling, ranked.score);
      hits.add(new Hit(tools.get(ranked.tool), ceiling));
    }
    return hits;
  }

  private float[] cosines(float[] query) {
    float[][][] all = requireNonNull(meanings);
    float[] cosines = new float[all.length];
    for (int i = 0; i < all.length; i++) {
      cosines[i] = -1;
      for (float[] chunk : all[i]) {
        cosines[i] = Math.max(cosines[i], dot(query, chunk));
      }
    }
    return cosines;
  }

  /** With four sums, because the JIT may not reorder the additions of one. */
  static float dot(float[] a, float[] b) {
    float first = 0;
    float second = 0;
    float third = 0;
    float fourth = 0;
    int i = 0;
    for (; i + 3 < a.length; i += 4) {
      first += a[i] * b[i];
      second += a[i + 1] * b[i + 1];
      third += a[i + 2] * b[i + 2];
      fourth += a[i + 3] * b[i + 3];
    }
    for (; i < a.length; i++) {
      first += a[i] * b[i];
    }
    return first + second + third + fourth;
  }

  private static float[] mix(float[] chunk, float[] names) {
    float[] mixed = new float[chunk.length];
    for (int i = 0; i < mixed.length; i++) {
      mixed[i] = (1 - NAMES_SHARE) * chunk[i] + NAMES_SHARE * names[i];
    }
    return mixed;
  }

  private static double deviation(float[] values) {
    double sum = 0;
    double squares = 0;
    for (float value : values) {
      sum += value;
      squares += (double) value * value;
    }
    return Math.sqrt(Math.max(1e-12, squares / values.length - Math.pow(sum / values.length, 2)));
  }
}
