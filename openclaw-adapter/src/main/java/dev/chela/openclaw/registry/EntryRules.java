package dev.chela.openclaw.registry;

import dev.chela.cli.ChelaException;
import dev.chela.cli.JsonStrings;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import java.io.File;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What OpenClaw accepts as an entry, and how other spellings are turned into that. */
public final class EntryRules {
  private static final Map<String, String> ALIASES =
      Map.of(
          "workingDirectory", "cwd",
          "ssl_verify", "sslVerify",
          "supports_parallel_tool_calls", "supportsParallelToolCalls",
          "client_cert", "clientCert",
          "client_key", "clientKey");

  /** Their units differ from host to host, so they are not converted. */
  private static final Map<String, String> REFUSED =
      Map.of(
          "timeout",
          "requestTimeoutMs",
          "connectTimeout",
          "connectionTimeoutMs",
          "connect_timeout",
          "connectionTimeoutMs",
          "disabled",
          "enabled");

  /** The keys that say how to reach a server. The others apply on both sides of a proxy. */
  static final List<String> ADDRESS_KEYS =
      List.of(
          "command",
          "args",
          "env",
          "cwd",
          "url",
          "transport",
          "type",
          "headers",
          "auth",
          "oauth",
          "sslVerify",
          "clientCert",
          "clientKey",
          "chela");

  /** Every key of an entry. OpenClaw itself ignores description and chela, and any not listed. */
  private static final List<String> KEYS =
      Stream.concat(
              ADDRESS_KEYS.stream(),
              Stream.of(
                  "enabled",
                  "connectionTimeoutMs",
                  "requestTimeoutMs",
                  "supportsParallelToolCalls",
                  "toolFilter",
                  "codex",
                  "description"))
          .toList();

  static final List<String> OAUTH_KEYS =
      List.of("identity", "authProfileId", "scope", "redirectUrl", "clientMetadataUrl");

  private static final String HTTP_URL = "(?is)\\s*https?://[^/\\s]+.*";

  private final List<String> faults;
  private final JsonObject object;
  private final String path;
  private final Set<String> known = new HashSet<>();

  private EntryRules(JsonObject object, String path, List<String> faults) {
    this.object = object;
    this.path = path;
    this.faults = faults;
  }

  /**
   * Returns an entry in OpenClaw's own spelling. Where both are present that one wins, except that
   * restrictions add up.
   */
  public static JsonObject canonical(JsonObject given) {
    JsonObject entry =
        JsonStrings.map(given, text -> text.replaceAll("\\$\\{env:([A-Z_][A-Z0-9_]*)}", "\\${$1}"));
    entry = ForeignKeys.converted(entry);
    for (String key : given.keySet()) {
      entry = ALIASES.containsKey(key) ? renamed(entry, key, ALIASES.get(key)) : entry;
    }
    if (entry.object("codex").containsKey("default_tools_approval_mode")) {
      entry =
          entry.with(
              "codex",
              renamed(
                  entry.object("codex"),
                  "default_tools_approval_mode",
                  "defaultToolsApprovalMode"));
    }
    if (entry.get("disabled") instanceof Boolean disabled) {
      entry = (disabled ? entry.with("enabled", false) : entry).without("disabled");
    }
    String type = entry.string("type", "");
    return type.equals("stdio")
        ? entry.without("type")
        : type.matches("sse|(streamable-?)?[hH]ttp")
            ? renamed(
                entry.with("type", type.equals("sse") ? type : "streamable-http"),
                "type",
                "transport")
            : entry;
  }

  /** Returns a fault for each key that is meant to withhold something, which OpenClaw ignores. */
  public static List<String> ignoredRestrictions(JsonObject entry) {
    JsonObject convertible = ForeignKeys.converted(entry);
    return otherKeys(entry)
        .filter(key -> ForeignKeys.restricts(key, entry.get(key)))
        .map(
            key -> {
              if (ForeignKeys.misspellsFilter(key)) {
                return key + " would filter nothing; write toolFilter";
              }
              return key
                  + " would restrict nothing ("
                  + (convertible.containsKey(key)
                      ? "only toolFilter.include, toolFilter.exclude and enabled do"
                      : "chela mcp configure turns it into toolFilter")
                  + ")";
            })
        .toList();
  }

  /**
   * Checks that OpenClaw will act on all that an edit adds to an entry. What {@code before} had
   * passes, so that it blocks no other edit.
   *
   * @throws ChelaException if the entry is invalid, or some of it would have no effect
   */
  public static void requireEffective(SavedServer server, SavedServer before) {
    server.requireValid();
    if (server.isRouted) {
      return;
    } else if (server.isWrapped()) {
      requireEffective(server.direct(), before.direct());
    } else if (before.isWrapped()) {
      requireEffective(server, before.direct());
      return;
    }
    JsonObject entry = server.written();
    JsonObject old = before.written();
    List<String> problems = new ArrayList<>();
    for (String key : unknownKeys(entry)) {
      if (!old.containsKey(key)) {
        problems.add("OpenClaw would ignore " + key + "." + Spelling.suggestion(key, KEYS));
      }
    }
    for (String name : entry.object("env").keySet()) {
      if (server.isStdio()
          && ChildEnvironment.isDropped(name)
          && !old.object("env").containsKey(name)) {
        problems.add(
            "OpenClaw drops "
                + name
                + ", so the server would not get it. Set it in a script that starts the server, or use a flag.");
      }
    }
    String command = entry.string("command", "");
    if (command.matches("[\\w.-]+ .*")
        && !command.equals(old.get("command"))
        && !new File(entry.string("cwd", "."), command).exists()) {
      problems.add("Its command is the program alone; put each argument in args.");
    }
    if (!problems.isEmpty()) {
      throw new ChelaException(String.join(" ", problems));
    }
  }

  /** Returns the keys that OpenClaw ignores, are no fault, and are not known to be harmless. */
  public static List<String> unknownKeys(JsonObject entry) {
    return otherKeys(entry)
        .filter(key -> !ForeignKeys.isHarmless(key, entry.get(key)))
        .filter(key -> !ForeignKeys.restricts(key, entry.get(key)))
        .toList();
  }

  private static Stream<String> otherKeys(JsonObject entry) {
    return entry.keySet().stream()
        .filter(
            key -> !KEYS.contains(key) && !ALIASES.containsKey(key) && !REFUSED.containsKey(key));
  }

  /** No message quotes a value, which may be a secret. */
  static List<String> faults(String name, JsonObject entry) {
    List<String> faults = new ArrayList<>();
    if (name.isBlank()
        || !name.equals(name.strip())
        || List.of("__proto__", "$include").contains(name)) {
      faults.add("the name is reserved, blank, or has a space at its start or end");
    }
    for (String key : entry.keySet()) {
      String instead = ALIASES.getOrDefault(key, REFUSED.getOrDefault(key, ""));
      if (!instead.isEmpty()) {
        faults.add("OpenClaw refuses the key " + key + "; use " + instead);
      }
    }
    faults.addAll(ignoredRestrictions(entry));
    EntryRules top = new EntryRules(entry, "", faults);
    top.each(
        "true or false",
        Boolean.class::isInstance,
        "enabled",
        "supportsParallelToolCalls",
        "sslVerify");
    top.each("a string", String.class::isInstance, "command", "cwd", "clientCert", "clientKey");
    top.each("a list of strings", value -> isList(value, "(?s).*"), "args");
    top.each(
        "an object of strings, numbers or booleans; write a secret as ${NAME}",
        EntryRules::isFlat,
        "env",
        "headers");
    top.each(
        "a positive number",
        value -> value instanceof Number n && n.doubleValue() > 0,
        "connectionTimeoutMs",
        "requestTimeoutMs");
    top.each("an object", JsonObject.class::isInstance, "oauth", "toolFilter", "codex");
    top.text(
        "url",
        HTTP_URL,
        entry.string("url", "").contains("${")
            ? "an http or https URL, with every variable in it set"
            : "a URL that starts with http:// or https://");
    top.oneOf("transport", "stdio", "sse", "streamable-http");
    top.oneOf("auth", "oauth");
    if ("stdio".equals(entry.get("transport")) && entry.string("command", "").isBlank()) {
      faults.add("the stdio transport needs a command");
    }

    EntryRules oauth = top.inside("oauth");
    oauth.oneOf("identity", "shared", "per-requester");
    oauth.each(
        "a string that is not blank",
        value -> value instanceof String text && !text.isBlank(),
        "authProfileId",
        "scope");
    oauth.text("redirectUrl", HTTP_URL, "an http or https URL");
    oauth.text("clientMetadataUrl", "https://[^/\\s]+/[^?#\\s]\\S*", "an https URL with a path");
    oauth.nothingElse();
    if ("per-requester".equals(oauth.object.get("identity"))
        && !(entry.containsKey("auth")
            && entry.containsKey("url")
            && !entry.containsKey("command")
            && !oauth.object.containsKey("authProfileId"))) {
      faults.add("per-requester OAuth needs auth and url, and no command or authProfileId");
    }

    EntryRules filter = top.inside("toolFilter");
    filter.each(
        "a list of one name or more",
        value -> !List.of().equals(value) && isList(value, "(?s).*\\S.*"),
        "include",
        "exclude");
    filter.nothingElse();

    EntryRules codex = top.inside("codex");
    codex.each(
        "a list of one agent id or more",
        value -> !List.of().equals(value) && isList(value, "\\p{Alnum}[\\w-]{0,63}"),
        "agents");
    codex.oneOf("defaultToolsApprovalMode", "auto", "prompt", "approve");
    codex.nothingElse();
    return faults;
  }

  private EntryRules inside(String key) {
    return new EntryRules(object.object(key), key + ".", faults);
  }

  private void each(String expected, Predicate<Object> isRight, String... keys) {
    for (String key : keys) {
      known.add(key);
      Object value = object.get(key);
      if (object.containsKey(key) && (value == null || !isRight.test(value))) {
        faults.add(path + key + " must be " + expected);
      }
    }
  }

  private void text(String key, String pattern, String expected) {
    each(expected, value -> value instanceof String text && text.matches(pattern), key);
  }

  private void oneOf(String key, String... values) {
    text(key, String.join("|", values), String.join(" or ", values));
  }

  private void nothingElse() {
    object.keySet().stream()
        .filter(key -> !known.contains(key))
        .forEach(key -> faults.add("OpenClaw does not know " + path + key));
  }

  private static boolean isList(Object value, String pattern) {
    return value instanceof List<?> items
        && items.stream().allMatch(item -> item instanceof String text && text.matches(pattern));
  }

  private static boolean isFlat(Object value) {
    return value instanceof JsonObject map
        && map.values().stream()
            .allMatch(v -> v instanceof String || v instanceof Number || v instanceof Boolean);
  }

  private static JsonObject renamed(JsonObject object, String from, String to) {
    return (object.containsKey(to) ? object : object.with(to, object.get(from))).without(from);
  }
}
