package dev.chela.openclaw.registry;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The config's {@code tools} section, as far as it concerns MCP tools by their qualified names. */
public final class ToolPolicy {
  private static final List<String> GROUPS = List.of("bundle-mcp", "group:plugins");

  private final JsonObject tools;

  /** What was meant to withhold tools must not, by a slip, offer them all. */
  private final boolean isMalformed;

  /** Takes the registry whose config has the section. */
  public ToolPolicy(Registry registry) {
    Object section = registry.config().getOrDefault("tools", JsonObject.EMPTY);
    tools =
        section instanceof JsonObject object
            ? registry.entry("", object).resolved()
            : JsonObject.EMPTY;
    isMalformed =
        !(section instanceof JsonObject)
            || !String.valueOf(tools.getOrDefault("profile", "full"))
                .matches("minimal|coding|messaging|full")
            || Stream.of("allow", "alsoAllow", "deny")
                .anyMatch(
                    key -> tools.containsKey(key) && !tools.strings(key).equals(tools.get(key)));
  }

  /** Returns whether an agent is offered a tool. */
  public boolean allows(String name) {
    boolean also = lists("alsoAllow", name);
    return !denies(name)
        && (also || !"minimal".equals(tools.get("profile")))
        && (also || tools.strings("allow").isEmpty() || lists("allow", name));
  }

  /** Returns whether the deny list names a tool. */
  public boolean denies(String name) {
    return isMalformed || lists("deny", name);
  }

  boolean deniesAny() {
    return isMalformed || !tools.strings("deny").isEmpty();
  }

  /** Returns whether the deny list covers every tool that a server could have. */
  public boolean deniesServer(String prefix) {
    // Only a star matches a character that no name has.
    return denies(prefix + "__\0");
  }

  private boolean lists(String key, String name) {
    return tools.strings(key).stream()
        .map(glob -> glob.strip().toLowerCase(Locale.ROOT))
        .anyMatch(
            glob -> GROUPS.contains(glob) || Glob.matches(glob, name.toLowerCase(Locale.ROOT)));
  }
}
