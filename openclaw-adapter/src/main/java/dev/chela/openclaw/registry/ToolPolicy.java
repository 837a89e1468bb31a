package dev.chela.openclaw.registry;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The config's {@code tools} section, as far as it concerns MCP tools by their qualified names. */
public final class ToolPolicy {
  private static final List<String> GROUPS = List.of("bundle-mcp", "group:plugins");

  private final JsonObject config;
  private final JsonObject tools;

  /** What was meant to withhold tools must not, by a slip, offer them all. */
  private final boolean isMalformed;

  /** Takes the registry whose config has the section. */
  public ToolPolicy(Registry registry) {
    config = registry.config();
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

  /** Returns whether the deny list could cover any tool. */
  public boolean deniesAny() {
    return isMalformed || !tools.strings("deny").isEmpty();
  }

  /** Returns whether the deny list covers every tool that a server could have. */
  public boolean deniesServer(String prefix) {
    // Only a star matches a character that no name has.
    return denies(prefix + "__\0");
  }

  /**
   * Returns the path of an allow or deny list, anywhere in the config, that does not treat every
   * tool of a server as it treats another tool. The top-level deny list is left out.
   */
  public Optional<String> ruleThatTellsApart(String prefix, String tool) {
    return rules(
            "",
            config.with("tools", tools.without("deny")),
            (prefix + "__").toLowerCase(Locale.ROOT),
            tool)
        .findFirst();
  }

  private static Stream<String> rules(
      String path, @Nullable Object value, String start, String tool) {
    if (value instanceof JsonObject object) {
      return object.entrySet().stream()
          .flatMap(member -> rules(path + "." + member.getKey(), member.getValue(), start, tool));
    }
    List<?> items = value instanceof List<?> list ? list : List.of();
    if (!path.matches("(?s).*\\.tools\\w*\\.(.*\\.)?(allow|alsoAllow|deny)")) {
      return items.stream().flatMap(item -> rules(path, item, start, tool));
    }
    List<String> globs = items.stream().map(String::valueOf).toList();
    boolean mayListSome =
        globs.stream()
            .map(glob -> glob.strip().toLowerCase(Locale.ROOT))
            .anyMatch(
                glob ->
                    glob.startsWith(start)
                        || glob.contains("${")
                        || (glob.contains("*")
                            && start.startsWith(glob.substring(0, glob.indexOf('*')))));
    return (lists(globs, tool) ? lists(globs, start + "\0") : !mayListSome)
        ? Stream.empty()
        : Stream.of(path.substring(1));
  }

  private boolean lists(String key, String name) {
    return lists(tools.strings(key), name);
  }

  private static boolean lists(List<String> globs, String name) {
    return globs.stream()
        .map(glob -> glob.strip().toLowerCase(Locale.ROOT))
        .anyMatch(
            glob -> GROUPS.contains(glob) || Glob.matches(glob, name.toLowerCase(Locale.ROOT)));
  }
}
