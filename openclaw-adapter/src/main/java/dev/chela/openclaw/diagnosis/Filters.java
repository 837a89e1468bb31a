package dev.chela.openclaw.diagnosis;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.openclaw.registry.Glob;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Finds the rules for a server's tools that match none of them. */
public final class Filters {
  private static final List<String> LISTS = List.of("include", "exclude");

  private Filters() {}

  /** Finds, without connecting, a filter that names a tool as a model sees it. */
  public static List<Issue> qualifiedNames(SavedServer server) {
    List<Issue> issues = new ArrayList<>();
    for (String list : LISTS) {
      for (String glob : server.written().object("toolFilter").strings(list)) {
        String bare = withoutPrefix(server, glob);
        if (!bare.equals(glob)) {
          issues.add(
              Issue.error(
                  "toolFilter.%s has %s, but a filter sees a tool's name without its server's; write %s"
                      .formatted(list, Json.describe(glob), Json.describe(bare))));
        }
      }
    }
    return issues;
  }

  /**
   * Compares a server's filter with its tools. A rule for a tool that it lacks today may be meant,
   * so the only error is one that narrowly misses a tool which it was to withhold.
   */
  static List<Issue> unmatched(SavedServer server, List<String> tools) {
    List<Issue> issues = new ArrayList<>();
    JsonObject filter = server.resolved().object("toolFilter");
    for (String list : LISTS) {
      boolean withholds = list.equals("exclude");
      List<String> missed =
          tools.stream().filter(tool -> server.admits(tool) == withholds).toList();
      for (String glob : filter.strings(list)) {
        if (!matchesAny(glob.strip(), tools)) {
          String suggestion = suggestion(withoutPrefix(server, glob.strip()), missed);
          issues.add(
              new Issue(
                  withholds && !suggestion.isEmpty(),
                  matchesNone("toolFilter." + list, glob) + suggestion));
        }
      }
    }
    return issues;
  }

  /** Finds the rules of {@code tools.deny} that name a server, but none of its tools. */
  static List<Issue> unmatchedDenials(Registry registry, Probe probe) {
    String prefix = lower(probe.prefix() + "__");
    List<String> names = new ArrayList<>(probe.toolNames());
    probe.allNames().forEach(tool -> names.add(prefix + cleaned(tool)));
    names.replaceAll(Filters::lower);
    return registry.config().object("tools").strings("deny").stream()
        .filter(glob -> lower(glob).startsWith(prefix) && !matchesAny(lower(glob).strip(), names))
        .map(
            glob ->
                Issue.warning(matchesNone("tools.deny", glob) + Spelling.suggestion(glob, names)))
        .toList();
  }

  private static String suggestion(String glob, List<String> tools) {
    for (String other : List.of(glob, lower(glob))) {
      if (matchesAny(other, tools)) {
        return " Did you mean " + Json.describe(other) + "?";
      }
    }
    return Spelling.suggestion(glob, tools);
  }

  private static String matchesNone(String list, String glob) {
    return list + " has " + Json.describe(glob) + ", which matches none of its tools.";
  }

  /**
   * OpenClaw shows a tool as {@code server__tool}, and Claude Code as {@code mcp__server__tool}.
   */
  private static String withoutPrefix(SavedServer server, String glob) {
    return glob.replaceFirst(
        "(?i)^(mcp__|mcp-)?(%s|%s)__(?=.)"
            .formatted(Pattern.quote(server.name()), cleaned(server.name())),
        "");
  }

  private static boolean matchesAny(String glob, List<String> tools) {
    return tools.stream().anyMatch(tool -> Glob.matches(glob, tool));
  }

  private static String cleaned(String name) {
    return name.replaceAll("[^\\w-]", "-");
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
