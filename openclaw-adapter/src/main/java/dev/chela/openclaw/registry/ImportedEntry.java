package dev.chela.openclaw.registry;

import static java.util.Objects.requireNonNull;

import dev.chela.cli.ChelaException;
import dev.chela.cli.JsonStrings;
import dev.chela.cli.targets.ShellWords;
import dev.chela.mcp.protocol.JsonObject;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts one entry of another host in OpenClaw's terms. No message quotes a value. */
final class ImportedEntry {
  /** Other hosts fill these in. OpenClaw would pass them on as they are. */
  private static final Pattern FOREIGN_REFERENCE =
      Pattern.compile("\\$\\{(?![A-Z_][A-Z0-9_]*})[\\w]+[^}]*}");

  private static final Map<String, String> SYNONYMS =
      Map.of(
          "baseUrl", "url",
          "base_url", "url",
          "serverUrl", "url",
          "server_url", "url",
          "httpUrl", "url",
          "executable", "command",
          "transportType", "type",
          "transport", "type");

  /** Where each OAuth setting goes. Cursor's {@code auth} object is read as {@code oauth}. */
  private static final Map<String, String> OAUTH =
      Map.ofEntries(
          Map.entry("oauthScope", "oauth.scope"),
          Map.entry("oauth_scope", "oauth.scope"),
          Map.entry("oauthScopes", "oauth.scope"),
          Map.entry("oauthRedirectUrl", "oauth.redirectUrl"),
          Map.entry("oauth_redirect_url", "oauth.redirectUrl"),
          Map.entry("oauthClientId", "chela.clientId"),
          Map.entry("oauth_client_id", "chela.clientId"),
          Map.entry("oauth.scopes", "oauth.scope"),
          Map.entry("oauth.redirectUri", "oauth.redirectUrl"),
          Map.entry("oauth.callbackPort", "oauth.redirectUrl"),
          Map.entry("oauth.clientId", "chela.clientId"),
          Map.entry("oauth.CLIENT_ID", "chela.clientId"));

  /** Claude Code ignores fewer milliseconds than this, and Roo refuses more seconds than that. */
  private static final int MIN_MILLIS = 1000;

  private static final int MAX_SECONDS = 3600;

  private final Origin origin;
  private JsonObject entry;

  ImportedEntry(JsonObject given, Origin origin) {
    this.origin = origin;
    entry = given;
  }

  /** Throws a {@link ChelaException} if something in the entry has no counterpart. */
  JsonObject convert() {
    dropWhatMeansNothing();
    renameSynonyms();
    splitCommand();
    entry = JsonStrings.map(entry, this::expand);
    bracketVariables("env");
    bracketVariables("headers");
    convertOAuth();
    convertTimeout();
    chooseTransport();
    requireNothingForeign();
    if (!origin.isProject() && !entry.containsKey("cwd") && entry.strings("args").contains(".")) {
      throw new ChelaException(
          "its argument \".\" means the open project, and this file belongs to no project; write the folder's path");
    }
    return Imports.withPinnedFolder(entry, origin.folder());
  }

  private void dropWhatMeansNothing() {
    entry.forEach(
        (key, value) -> {
          if (value == null || ForeignKeys.isHarmless(key, value)) {
            entry = entry.without(key);
          }
        });
    // In VS Code a null keeps a variable from the server, which is OpenClaw's default.
    for (String name : entry.object("env").keySet()) {
      if (entry.object("env").get(name) == null) {
        entry = entry.with("env", entry.object("env").without(name));
      }
    }
  }

  private void renameSynonyms() {
    if (entry.containsKey("httpUrl") && !entry.containsKey("type")) {
      entry = entry.with("type", "http");
    }
    for (String key : entry.keySet()) {
      String usual = SYNONYMS.get(key);
      if (usual == null) {
        continue;
      }
      Object value = entry.get(key);
      if (!usual.equals("type")
          && !requireNonNull(entry.getOrDefault(usual, value)).equals(value)) {
        throw new ChelaException(usual + " and " + key + " differ");
      }
      // Cline prefers type to its older transportType, and OpenClaw prefers transport to type.
      boolean wins = key.equals("transport") || !entry.containsKey(usual);
      entry = (wins ? entry.with(usual, value) : entry).without(key);
    }
  }

  /** Runs before references are filled in, because a folder's path may have spaces. */
  private void splitCommand() {
    List<@Nullable Object> words = new ArrayList<>();
    if (entry.get("command") instanceof List<?> listed) {
      if (!entry.list("args").isEmpty()) {
        throw new ChelaException("it has both a list in command, and args");
      }
      words.addAll(listed);
    } else if (entry.get("command") instanceof String text && isCommandLine(text.strip())) {
      // A line pasted from a web page may have no-break spaces.
      String line = text.replace('\u00a0', ' ');
      words.addAll(ShellWords.split(File.separatorChar == '/' ? line : line.replace("\\", "\\\\")));
      words.addAll(entry.list("args"));
    }
    if (!words.isEmpty() && entry.getOrDefault("args", List.of()) instanceof List<?>) {
      entry = entry.with("command", words.get(0)).with("args", words.subList(1, words.size()));
    }
  }

  private boolean isCommandLine(String text) {
    String[] parts = text.split("[\\s\\h]", 2);
    if (parts.length == 1 || isFile(text)) {
      return false;
    } else if (parts[0].matches("[\\w.-]+|[\"'].*") || isFile(parts[0])) {
      return true;
    } else if (entry.list("args").isEmpty() && !text.matches("\\$\\{[A-Z_].*")) {
      throw new ChelaException(
          "its command has a space, but is no file; put its arguments in args");
    }
    return false;
  }

  private boolean isFile(String name) {
    File file = new File(expand(name));
    return (file.isAbsolute() ? file : new File(origin.folder().toFile(), file.getPath())).isFile();
  }

  private String expand(String given) {
    String text =
        given
            .replaceFirst("^\\$env:(\\w+)$", "\\${$1}")
            .replace("${userHome}", origin.home().toString())
            .replace("${pathSeparator}", File.separator)
            .replace("${/}", File.separator)
            .replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(origin.home().toString()));
    if (origin.isGemini()) {
      text = text.replaceAll("\\$(?!\\d)(\\w+)", "\\${$1}");
    }
    // In a file for all projects, this folder would be the user's whole home.
    return origin.isProject()
        ? text.replace("${workspaceFolder}", origin.folder().toString())
            .replace("${workspaceFolderBasename}", String.valueOf(origin.folder().getFileName()))
        : text;
  }

  /** Gemini's {@code $NAME} also turns up in files that were copied from its settings. */
  private void bracketVariables(String section) {
    if (entry.get(section) instanceof JsonObject values) {
      entry =
          entry.with(
              section,
              JsonStrings.map(
                  values,
                  text -> text.replaceFirst("^(Bearer )?\\$([A-Z_][A-Z0-9_]*)$", "$1\\${$2}")));
    }
  }

  private void convertOAuth() {
    if (entry.get("auth") instanceof JsonObject client) {
      entry = entry.with("oauth", entry.object("oauth").withAll(client)).with("auth", "oauth");
    } else if (entry.string("auth", "").equalsIgnoreCase("oauth")) {
      entry = entry.with("auth", "oauth");
    }
    if (entry.object("oauth").get("enabled") instanceof Boolean isOn) {
      entry =
          isOn
              ? entry.with("oauth", entry.object("oauth").without("enabled")).with("auth", "oauth")
              : entry.without("oauth");
    }
    entry.forEach(this::moveOAuthSetting);
    entry.object("oauth").forEach((key, value) -> moveOAuthSetting("oauth." + key, value));
    if (JsonObject.EMPTY.equals(entry.get("oauth"))) {
      entry = entry.without("oauth");
    }
  }

  private void moveOAuthSetting(String from, @Nullable Object value) {
    String to = OAUTH.get(from);
    if (to == null) {
      return;
    }
    Object text =
        from.endsWith("callbackPort")
            ? "http://localhost:" + value + "/callback"
            : value instanceof List<?> scopes
                ? String.join(" ", scopes.stream().map(String::valueOf).toList())
                : value;
    entry =
        from.startsWith("oauth.")
            ? entry.with("oauth", entry.object("oauth").without(from.substring("oauth.".length())))
            : entry.without(from);
    String[] place = to.split("\\.", 2);
    if (text != null && !text.equals("")) {
      entry = entry.with(place[0], entry.object(place[0]).with(place[1], text));
    }
    entry = entry.with("auth", entry.getOrDefault("auth", "oauth"));
  }

  /** Cline and Roo count seconds, and the others milliseconds. */
  private void convertTimeout() {
    if (!(entry.get("timeout") instanceof Number timeout)
        || entry.containsKey("requestTimeoutMs")) {
      return;
    }
    double amount = timeout.doubleValue();
    boolean isSeconds = origin.countsSeconds() || amount < MIN_MILLIS;
    if (!isSeconds && amount <= MAX_SECONDS && !origin.isGemini() && !origin.isClaudeCode()) {
      throw new ChelaException("timeout could be seconds or milliseconds; write requestTimeoutMs");
    }
    entry =
        entry
            .without("timeout")
            .with("requestTimeoutMs", Math.round(isSeconds ? amount * 1000 : amount));
  }

  /** In other hosts the type decides, whereas in OpenClaw a command does. */
  private void chooseTransport() {
    Object type = entry.get("type");
    boolean isChild = "stdio".equals(type) || "local".equals(type);
    if (entry.containsKey("command") && entry.containsKey("url")) {
      if (type == null) {
        throw new ChelaException("it has both a command and a url, and no type to choose by");
      }
      entry = isChild ? entry.without("url") : entry.without("command").without("args");
    }
    entry = EntryRules.canonical(isChild ? entry.without("type") : entry);
    if (entry.containsKey("type")) {
      // The rules for an entry then name the transports that OpenClaw has.
      entry = entry.without("type").with("transport", type);
    } else if (entry.get("url") instanceof String url && !entry.containsKey("transport")) {
      // Those hosts try Streamable HTTP first, where OpenClaw would take a bare URL for SSE.
      entry = entry.with("transport", Imports.likelyTransport(url));
    }
  }

  private void requireNothingForeign() {
    List<String> unknown = new ArrayList<>(EntryRules.unknownKeys(entry));
    entry.object("oauth").keySet().stream()
        .filter(key -> !EntryRules.OAUTH_KEYS.contains(key))
        .forEach(key -> unknown.add("oauth." + key));
    Matcher reference = FOREIGN_REFERENCE.matcher(entry.toString());
    if (!unknown.isEmpty()) {
      throw new ChelaException("OpenClaw has nothing like " + String.join(", ", unknown));
    } else if (reference.find()) {
      throw new ChelaException(
          "OpenClaw has nothing like "
              + reference.group().replaceFirst("(\\$\\{\\w+:?-).*", "$1...}")
              + (reference.group().startsWith("${workspaceFolder")
                  ? ", and this file belongs to no project; write the folder's path"
                  : "; write ${NAME}, in capitals"));
    }
  }
}
