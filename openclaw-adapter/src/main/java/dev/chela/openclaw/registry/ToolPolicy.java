package dev.chela.openclaw.registry;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.Locale;

/** The config's {@code tools} section, as far as it concerns MCP tools by their qualified names. */
public final class ToolPolicy {
  private static final List<String> GROUPS = List.of("bundle-mcp", "group:plugins");

  private final JsonObject tools;

  /** Takes the registry whose config has the section. */
  public ToolPolicy(Registry registry) {
    tools = registry.config().object("tools");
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
    return lists("deny", name);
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
