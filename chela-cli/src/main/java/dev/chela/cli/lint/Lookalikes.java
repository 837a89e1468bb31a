package dev.chela.cli.lint;

import dev.chela.mcp.protocol.ToolDefinition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Finds the tools that a model can hardly tell apart, without comparing every pair. */
final class Lookalikes {
  /** The share of two descriptions' words that both must have. */
  private static final double ALIKE = 0.8;

  /** Bounds the work where thousands of tools are written from one template. */
  private static final int MAX_COMPARISONS = 50;

  /** A tool, and the names of those that are like it, its own first. */
  private record Group(
      Set<String> nameWords, Set<String> opening, Set<String> words, Set<String> members) {
    static Group of(ToolDefinition tool) {
      // Tools that do different things often share a long note after their first line.
      String opening = tool.description().strip().lines().findFirst().orElse("");
      return new Group(
          Keywords.of(tool.name()),
          Keywords.of(opening),
          Keywords.of(tool.description()),
          new LinkedHashSet<>());
    }

    private static boolean alike(Set<String> some, Set<String> others) {
      long shared = some.stream().filter(others::contains).count();
      return shared >= ALIKE * (some.size() + others.size() - shared);
    }

    boolean resembles(Group other) {
      return alike(words, other.words)
          && alike(opening, other.opening)
          && !explainsDifference(other)
          && !other.explainsDifference(this);
    }

    /** As with get_gold and get_silver, whose descriptions differ in just that word. */
    private boolean explainsDifference(Group other) {
      return !Collections.disjoint(
          Keywords.without(nameWords, other.nameWords), Keywords.without(words, other.words));
    }
  }

  private Lookalikes() {}

  static List<Finding> among(List<ToolDefinition> tools) {
    Map<String, Set<String>> spellings = new LinkedHashMap<>();
    Map<String, Group> byText = new LinkedHashMap<>();
    for (ToolDefinition tool : tools) {
      String name = tool.name();
      spellings
          .computeIfAbsent(
              name.toLowerCase(Locale.ROOT).replaceAll("[-_. ]", ""),
              unused -> new LinkedHashSet<>())
          .add(name);
      byText.computeIfAbsent(tool.description(), unused -> Group.of(tool)).members().add(name);
    }
    List<Finding> findings = new ArrayList<>();
    for (Set<String> names : spellings.values()) {
      report(names, "similar-names", "Their names differ only in case or punctuation.", findings);
    }
    for (Group group :
        merge(byText.values().stream().filter(group -> !group.words().isEmpty()).toList())) {
      report(
          group.members(),
          "similar-tools",
          "Their descriptions are nearly the same, so a model may pick the wrong one.",
          findings);
    }
    return findings;
  }

  private static void report(
      Set<String> names, String rule, String problem, List<Finding> findings) {
    if (names.size() > 1) {
      findings.add(
          new Finding(
              false,
              rule,
              List.copyOf(names),
              problem,
              "Make plain in each name and description when to use that one, or merge them into one tool."));
    }
  }

  private static List<Group> merge(List<Group> groups) {
    Map<String, Integer> uses = new HashMap<>();
    groups.forEach(group -> group.words().forEach(word -> uses.merge(word, 1, Integer::sum)));
    Comparator<String> rarestFirst =
        Comparator.<String>comparingInt(word -> uses.getOrDefault(word, 0))
            .thenComparing(Comparator.naturalOrder());
    Map<String, List<Group>> index = new HashMap<>();
    List<Group> merged = new ArrayList<>();
    for (Group group : groups) {
      // Two sets that are alike share one of their rarest words, so only those are looked up.
      int size = group.words().size();
      List<String> rarest =
          group.words().stream()
              .sorted(rarestFirst)
              .limit(size - (int) (ALIKE * size) + 1)
              .toList();
      Group earlier =
          rarest.stream()
              .flatMap(word -> index.getOrDefault(word, List.of()).stream())
              .limit(MAX_COMPARISONS)
              .filter(group::resembles)
              .findFirst()
              .orElse(null);
      if (earlier == null) {
        merged.add(group);
        rarest.forEach(word -> index.computeIfAbsent(word, unused -> new ArrayList<>()).add(group));
      } else {
        earlier.members().addAll(group.members());
      }
    }
    return merged;
  }
}
