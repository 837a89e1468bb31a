package dev.chela.openclaw.registry;

import dev.chela.cli.TextFiles;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.config.Json5;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The restrictions that Claude Code and Gemini CLI keep outside a server's own entry. */
final class HostSettings {
  private static final List<String> CLAUDE_MANAGED =
      List.of(
          "/etc/claude-code",
          "/Library/Application Support/ClaudeCode",
          "C:/Program Files/ClaudeCode");
  private static final String GEMINI_SWITCHES = "mcp-server-enablement.json";

  /** A rule that withholds the tools which match some globs. A lone star is the whole server. */
  record Restriction(String source, List<String> tools) {
    boolean coversServer() {
      return tools.contains("*");
    }
  }

  private record Settings(Path file, JsonObject json) {}

  private final List<Settings> all = new ArrayList<>();

  /** Takes the imported file's contents, and the folder that the command runs in. */
  HostSettings(Origin origin, JsonObject root, Path here) {
    all.add(new Settings(origin.file(), root));
    boolean isProjectFile = origin.file().endsWith(".mcp.json");
    Path project = isProjectFile ? origin.folder() : here;
    if (isProjectFile) {
      Path state = origin.home().resolve(".claude.json");
      addProjects(state, optional(state), project, false);
    } else {
      addProjects(origin.file(), root, project, true);
    }
    if (origin.isClaudeCode()) {
      add(origin.home().resolve(".claude/settings.json"));
      add(project.resolve(".claude/settings.json"));
      add(project.resolve(".claude/settings.local.json"));
      CLAUDE_MANAGED.forEach(folder -> add(Path.of(folder, "managed-settings.json")));
    } else if (origin.isGemini()) {
      add(origin.home().resolve(".gemini/settings.json"));
      add(origin.home().resolve(".gemini").resolve(GEMINI_SWITCHES));
    }
  }

  /** Returns a file's top object, or an empty one if it has none. */
  static JsonObject read(Path file) {
    return Json5.parse(TextFiles.read(file), file) instanceof JsonObject json
        ? json
        : JsonObject.EMPTY;
  }

  /** Returns the rules that apply to a server, whose entry is in OpenClaw's terms. */
  List<Restriction> on(String name, JsonObject entry) {
    List<Restriction> found = new ArrayList<>();
    for (Settings settings : all) {
      String place = " in " + settings.file();
      for (String key : switchingOff(settings, name, entry)) {
        found.add(new Restriction(key + place, List.of("*")));
      }
      JsonObject json = settings.json();
      // OpenClaw cannot ask before one tool, so a tool that needs asking is withheld too.
      for (String kind : List.of("deny", "ask")) {
        List<String> rules = json.object("permissions").strings(kind);
        found.add(new Restriction("permissions." + kind + place, claudeTools(rules, name)));
      }
      List<String> excluded = json.object("tools").strings("exclude");
      found.add(new Restriction("tools.exclude" + place, geminiTools(excluded, name)));
      found.add(
          new Restriction("excludeTools" + place, geminiTools(json.strings("excludeTools"), name)));
    }
    return found.stream().filter(rule -> !rule.tools().isEmpty()).distinct().toList();
  }

  /** OpenClaw has no projects. Where no one project is meant, the lists of all of them count. */
  private void addProjects(Path file, JsonObject state, Path project, boolean orAll) {
    JsonObject projects = state.object("projects");
    String name = Origin.real(project);
    for (String folder : projects.keySet()) {
      if ((name + "/").startsWith(folder + "/") || (orAll && !projects.containsKey(name))) {
        all.add(new Settings(file, projects.object(folder)));
      }
    }
  }

  private void add(Path file) {
    all.add(new Settings(file, optional(file)));
  }

  private static JsonObject optional(Path file) {
    return Files.exists(file) && !TextFiles.read(file).isBlank() ? read(file) : JsonObject.EMPTY;
  }

  /** Returns the keys that switch a server off. */
  private static List<String> switchingOff(Settings settings, String name, JsonObject entry) {
    JsonObject json = settings.json();
    List<String> keys = new ArrayList<>();
    for (String key :
        List.of(
            "disabledMcpServers", "disabledMcpjsonServers", "mcp.excluded", "excludeMCPServers")) {
      if (at(json, key) instanceof List<?> names && has(names, name)) {
        keys.add(key);
      }
    }
    for (String key : List.of("mcp.allowed", "allowMCPServers")) {
      if (at(json, key) instanceof List<?> names && !names.isEmpty() && !has(names, name)) {
        keys.add(key);
      }
    }
    if (settings.file().endsWith(GEMINI_SWITCHES)
        && Boolean.FALSE.equals(json.object(name.toLowerCase(Locale.ROOT)).get("enabled"))) {
      keys.add("its switch");
    }
    if (json.objects("deniedMcpServers", Function.identity()).stream()
        .anyMatch(rule -> name.equals(rule.get("serverName")) || hasAddress(rule, entry, true))) {
      keys.add("deniedMcpServers");
    }
    if (json.containsKey("allowedMcpServers")
        && !isAllowed(json.objects("allowedMcpServers", Function.identity()), name, entry)) {
      keys.add("allowedMcpServers");
    }
    return keys;
  }

  private static Object at(JsonObject json, String key) {
    Object value =
        key.startsWith("mcp.") ? json.object("mcp").get(key.substring(4)) : json.get(key);
    return value == null ? "" : value;
  }

  private static boolean has(List<?> names, String name) {
    return names.stream().anyMatch(each -> name.equalsIgnoreCase(String.valueOf(each)));
  }

  /** A name counts only if no rule is about addresses of the server's kind. */
  private static boolean isAllowed(List<JsonObject> rules, String name, JsonObject entry) {
    String kind = entry.containsKey("url") ? "serverUrl" : "serverCommand";
    return rules.stream().anyMatch(rule -> rule.containsKey(kind))
        ? rules.stream().anyMatch(rule -> hasAddress(rule, entry, false))
        : rules.stream().anyMatch(rule -> name.equals(rule.get("serverName")));
  }

  /** Returns {@code inDoubt} where a variable's value would decide. */
  private static boolean hasAddress(JsonObject rule, JsonObject entry, boolean inDoubt) {
    if (rule.get("serverUrl") instanceof String glob && entry.get("url") instanceof String url) {
      String whole = glob.matches(".*://[^/]*") ? glob + "/*" : glob;
      return Glob.matches(comparable(whole), comparable(url))
          || (inDoubt && (glob + url).contains("${"));
    }
    List<String> listed = rule.strings("serverCommand");
    List<String> words = new ArrayList<>(entry.strings("args"));
    words.add(0, entry.string("command", ""));
    return listed.size() == words.size()
        && entry.containsKey("command")
        && IntStream.range(0, words.size())
            .allMatch(
                i ->
                    listed.get(i).equals(words.get(i))
                        || (inDoubt && (listed.get(i) + words.get(i)).contains("${")));
  }

  /** Puts the host in lower case with no final dot, and makes the path start with a slash. */
  private static String comparable(String url) {
    String path = url.replaceFirst("^[^/]*//[^/?#]*", "");
    String start = url.substring(0, url.length() - path.length()).toLowerCase(Locale.ROOT);
    return start.replaceFirst("\\.(?=(:\\d+)?$)", "")
        + (start.isEmpty() || path.startsWith("/") ? "" : "/")
        + path;
  }

  /** A rule is {@code mcp__server}, or a glob for {@code mcp__server__tool}. */
  private static List<String> claudeTools(List<String> rules, String name) {
    String server = "mcp__" + name.replaceAll("[^\\w-]", "_");
    return rules.stream()
        .map(rule -> rule.replaceFirst("\\(.*", ""))
        .flatMap(rule -> rule.equals(server) ? Stream.of("*") : after(server + "__", rule))
        .toList();
  }

  /** Returns the globs for what can follow a prefix, in a text that a glob matches. */
  private static Stream<String> after(String prefix, String glob) {
    return IntStream.rangeClosed(1, glob.length())
        .filter(end -> Glob.matches(glob.substring(0, end), prefix))
        .mapToObj(end -> glob.substring(glob.charAt(end - 1) == '*' ? end - 1 : end))
        .filter(rest -> !rest.isEmpty());
  }

  /** A rule names a tool bare or after its server. One with brackets is for the shell tool. */
  private static List<String> geminiTools(List<String> rules, String name) {
    String prefix = "^(mcp_%1$s_|%1$s__)".formatted(Pattern.quote(name));
    return rules.stream()
        .map(rule -> rule.replaceFirst(prefix, ""))
        .filter(tool -> !tool.matches("|mcp_.*|.*(__|\\().*"))
        .toList();
  }
}
