package dev.chela.openclaw.registry;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keys of other hosts' entries. OpenClaw accepts them all, and obeys none. */
final class ForeignKeys {
  private static final List<String> ALLOW_LISTS =
      List.of(
          "allowedTools",
          "allowed_tools",
          "includeTools",
          "enabledTools",
          "enabled_tools",
          "tools");
  private static final List<String> DENY_LISTS =
      List.of("blockedTools", "blocked_tools", "excludeTools", "disabledTools", "disabled_tools");
  private static final List<String> EVERY_TOOL = List.of("*");

  /** They skip approvals, tune the host's own process handling, or only label the entry. */
  private static final Set<String> HARMLESS =
      Set.of(
          "autoApprove",
          "alwaysAllow",
          "trust",
          "alwaysLoad",
          "dev",
          "watchPaths",
          "lifecycle",
          "logging",
          "tokenCacheDir",
          "token_cache_dir",
          "clientName",
          "client_name",
          "httpFetch",
          "http_fetch",
          "name",
          "gallery",
          "version");

  private static final Pattern COMMENT = Pattern.compile("(?is)(//|#).*|[_$]*comments?\\d*");

  // These three take a key in lower case, with no punctuation.
  private static final Pattern ALLOWS =
      Pattern.compile("(allow|enabl|includ|permit|only|white)\\w*tools?|tools(allow|includ)\\w*");
  private static final Pattern RESTRICTS =
      Pattern.compile(
          "(block|den[yi]|disa|exclud|hid|forbid|ignor|black)\\w*tools?"
              + "|tools?|tools?(filter|allow|deny|block|white|black|includ|exclud)\\w*"
              + "|(allow|deny|block|white|black)(list)?|include|exclude"
              + "|sandbox(enabled)?|readonly|(is)?disabled?");
  private static final Pattern SWITCHES_ON = Pattern.compile("(is)?(active|enabled?)");

  private ForeignKeys() {}

  /**
   * Returns an entry with its tool lists in {@code toolFilter}, and its bearer token in {@code
   * headers}. A key that cannot be converted exactly stays, for {@link #restricts} to find.
   */
  static JsonObject converted(JsonObject given) {
    JsonObject entry = given;
    for (String key : given.keySet()) {
      if (DENY_LISTS.contains(key) && isNames(entry.get(key)) && hasSoundFilter(entry)) {
        entry = excluding(entry.without(key), entry.strings(key));
      } else if (ALLOW_LISTS.contains(key) && isNames(entry.get(key)) && hasSoundFilter(entry)) {
        entry = allowing(entry, key);
      }
    }
    for (String key :
        List.of("bearerToken", "bearer_token", "bearerTokenEnv", "bearer_token_env")) {
      boolean isVariable = key.matches(".*[eE]nv");
      if (entry.get(key) instanceof String value
          && (!isVariable || value.matches("[A-Z_][A-Z0-9_]*"))
          && entry.getOrDefault("headers", JsonObject.EMPTY) instanceof JsonObject) {
        String token = isVariable ? "${" + value + "}" : value;
        entry = value.isEmpty() ? entry.without(key) : withBearer(entry.without(key), token);
      }
    }
    return entry;
  }

  /** Returns an entry whose filter also withholds these tools. */
  static JsonObject excluding(JsonObject entry, List<String> tools) {
    if (tools.isEmpty()) {
      return entry;
    }
    JsonObject filter = entry.object("toolFilter");
    List<String> all =
        Stream.concat(filter.strings("exclude").stream(), tools.stream()).distinct().toList();
    return entry.with("toolFilter", filter.with("exclude", all));
  }

  /** Returns whether nothing is lost if a key has no effect. */
  static boolean isHarmless(String key, @Nullable Object value) {
    return HARMLESS.contains(key)
        || COMMENT.matcher(key).matches()
        || (key.equals("sandboxEnabled") && Boolean.FALSE.equals(value))
        || (key.equals("authProviderType") && "dynamic_discovery".equals(value));
  }

  /** Returns whether a key that is not OpenClaw's looks meant to withhold something. */
  static boolean restricts(String key, @Nullable Object value) {
    String word = key.toLowerCase(Locale.ROOT).replaceAll("[_.-]", "");
    if (value == null) {
      return false;
    } else if (misspellsFilter(key)) {
      return true;
    } else if (SWITCHES_ON.matcher(word).matches()) {
      return !Boolean.TRUE.equals(value);
    } else if (key.equals("tools") || ALLOWS.matcher(word).matches()) {
      return !EVERY_TOOL.equals(value) && !Boolean.TRUE.equals(value);
    }
    return RESTRICTS.matcher(word).matches()
        && !List.of(false, "", List.of(), JsonObject.EMPTY).contains(value);
  }

  static boolean misspellsFilter(String key) {
    return key.replaceAll("[_-]|s$", "").equalsIgnoreCase("toolFilter");
  }

  private static JsonObject allowing(JsonObject entry, String key) {
    List<String> tools = entry.strings(key);
    JsonObject filter = entry.object("toolFilter");
    if (tools.isEmpty()) {
      // In the other host an empty list allows nothing, but OpenClaw refuses an empty list.
      return excluding(entry.without(key), EVERY_TOOL);
    } else if (tools.equals(EVERY_TOOL) && key.equals("tools")) {
      return entry.without(key);
    }
    // Those lists hold exact names, so a star would allow more here than it did there.
    boolean isExact =
        tools.stream().noneMatch(tool -> tool.contains("*"))
            && tools.equals(filter.getOrDefault("include", tools));
    return isExact ? entry.without(key).with("toolFilter", filter.with("include", tools)) : entry;
  }

  private static JsonObject withBearer(JsonObject entry, String token) {
    JsonObject headers = entry.object("headers");
    for (String name : headers.keySet()) {
      headers = name.equalsIgnoreCase("Authorization") ? headers.without(name) : headers;
    }
    return entry.with("headers", headers.with("Authorization", "Bearer " + token));
  }

  private static boolean hasSoundFilter(JsonObject entry) {
    return entry.getOrDefault("toolFilter", JsonObject.EMPTY) instanceof JsonObject filter
        && filter.values().stream().allMatch(ForeignKeys::isNames);
  }

  private static boolean isNames(@Nullable Object value) {
    return value instanceof List<?> items && items.stream().allMatch(String.class::isInstance);
  }
}
