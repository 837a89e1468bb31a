package dev.chela.cli.lint;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One thing to change in a server.
 *
 * @param isError whether a host refuses it; otherwise a model is only more likely to go wrong
 * @param rule a name for this kind of finding, for scripts and for look-up in the docs
 * @param tools those that it is about, or none if it is about the server as a whole
 */
public record Finding(
    boolean isError, String rule, List<String> tools, String problem, String fix) {
  private static final int MAX_NAMED = 8;

  static Finding error(String rule, String tool, String problem, String fix) {
    return new Finding(true, rule, List.of(tool), problem, fix);
  }

  static Finding warning(String rule, String tool, String problem, String fix) {
    return new Finding(false, rule, List.of(tool), problem, fix);
  }

  /** Returns {@code error} or {@code warning}. */
  public String level() {
    return isError ? "error" : "warning";
  }

  /** Returns what it is about, short enough for a heading. */
  public String subject() {
    return tools.isEmpty() ? "the server" : some(tools);
  }

  JsonObject json() {
    return JsonObject.of(
        "level", level(), "rule", rule, "tools", tools, "problem", problem, "fix", fix);
  }

  static String some(List<String> names) {
    return names.stream().limit(MAX_NAMED).collect(Collectors.joining(", "))
        + (names.size() > MAX_NAMED ? " and " + (names.size() - MAX_NAMED) + " more" : "");
  }
}
