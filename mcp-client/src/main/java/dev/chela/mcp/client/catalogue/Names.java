package dev.chela.mcp.client.catalogue;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.ToolDefinition;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives out names of the form {@code server__tool}. None is ever taken back, so that one which a
 * model or a rule remembers cannot come to mean another tool.
 */
final class Names {
  private static final String SEPARATOR = "__";
  private static final int MAX_PREFIX = 30;
  private static final int MAX_NAME = 64;
  private static final Pattern PADDING =
      Pattern.compile("^[\\s\\p{Z}\\uFEFF]++|(?<![\\s\\p{Z}\\uFEFF])[\\s\\p{Z}\\uFEFF]++\\z");

  /** Unicode's default collation of what sorts before letters. The JDK's collator differs. */
  private static final String SIGNS = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$\0000123456789";

  private record Key(String server, String tool, boolean reserved) {}

  @GuardedBy("this")
  private final Map<String, String> prefixes = new HashMap<>();

  @GuardedBy("this")
  private final Map<Key, String> names = new HashMap<>();

  /** The servers that own them, by prefix and by name in lower case, as some hosts ignore case. */
  private final Map<String, String> prefixOwners = new ConcurrentHashMap<>();

  private final Map<String, String> nameOwners = new ConcurrentHashMap<>();

  synchronized String prefix(String server) {
    return prefixes.computeIfAbsent(
        server, unused -> claim(clean(server, "mcp"), MAX_PREFIX, prefixOwners, server));
  }

  /** Names a server's tools. Clashes are settled alphabetically, whatever the order of the list. */
  Map<String, CatalogueTool> name(String server, List<ToolDefinition> tools) {
    Map<String, ToolDefinition> sorted = new TreeMap<>();
    tools.forEach(tool -> sorted.put(sortKey(tool.name()), tool));
    Map<String, CatalogueTool> named = new LinkedHashMap<>();
    for (ToolDefinition tool : sorted.values()) {
      String name = name(new Key(server, tool.name(), false));
      named.put(name, new CatalogueTool(name, server, tool));
    }
    return named;
  }

  /** Returns a name that no tool of the server has or will get. */
  String reserve(String server, String tool) {
    return name(new Key(server, tool, true));
  }

  /** Returns the one server that can have a tool of this name, without asking any. */
  @Nullable String owner(String name) {
    String known = nameOwners.get(lower(name));
    return known != null || name.length() > MAX_NAME ? known : byLongestPrefix(name);
  }

  private synchronized String name(Key key) {
    String name = names.get(key);
    if (name == null) {
      String start = prefix(key.server) + SEPARATOR;
      String tool = clean(key.tool, "tool");
      // Tool "b__c" of server "a" must not race tool "c" of server "a__b" for a name.
      if (!key.server.equals(byLongestPrefix(start + cut(tool, MAX_NAME)))) {
        tool = tool.replace(SEPARATOR, "--");
      }
      name = claim(start + tool, MAX_NAME, nameOwners, key.server);
      names.put(key, name);
    }
    return name;
  }

  private @Nullable String byLongestPrefix(String name) {
    for (int end = name.lastIndexOf(SEPARATOR);
        end > 0;
        end = name.lastIndexOf(SEPARATOR, end - 1)) {
      String server = prefixOwners.get(lower(name.substring(0, end)));
      if (server != null && hasLetterAt(name, end + SEPARATOR.length())) {
        return server;
      }
    }
    return null;
  }

  private static String claim(String wanted, int room, Map<String, String> owners, String server) {
    String name = cut(wanted, room);
    for (int n = 2; owners.putIfAbsent(lower(name), server) != null; n++) {
      String suffix = "-" + n;
      name = cut(wanted, room - suffix.length()) + suffix;
    }
    return name;
  }

  private static String clean(String name, String fallback) {
    char[] units = PADDING.matcher(name).replaceAll("").toCharArray();
    for (int i = 0; i < units.length; i++) {
      if (units[i] > 127 || !(Character.isLetterOrDigit(units[i]) || units[i] == '_')) {
        units[i] = '-';
      }
    }
    String safe = new String(units);
    return safe.isEmpty() ? fallback : hasLetterAt(safe, 0) ? safe : fallback + "-" + safe;
  }

  /** Sorts by letters, then by accents, then lower case first. */
  private static String sortKey(String name) {
    StringBuilder letters = new StringBuilder();
    StringBuilder cases = new StringBuilder();
    String parts = Normalizer.normalize(name, Normalizer.Form.NFD);
    for (int i = 0; i < parts.length(); i++) {
      char c = parts.charAt(i);
      if (Character.getType(c) != Character.NON_SPACING_MARK) {
        // Other symbols have the place of the NUL in SIGNS.
        int sign = SIGNS.indexOf(c > 127 && !Character.isLetterOrDigit(c) ? '\0' : c);
        letters.append(sign >= 0 ? (char) (sign + 1) : Character.toLowerCase(c));
        cases.append(Character.isUpperCase(c) ? '1' : '0');
      }
    }
    return letters + "\0" + lower(parts) + "\0" + cases + name;
  }

  private static boolean hasLetterAt(String text, int index) {
    return index < text.length() && Character.isLetter(text.charAt(index));
  }

  private static String cut(String text, int length) {
    return text.length() <= length ? text : text.substring(0, length);
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
