package dev.chela.openclaw.registry;

import dev.chela.cli.ChelaException;
import dev.chela.cli.JsonStrings;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.config.Variables;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entry of {@code mcp.servers}, valid or not. */
public final class SavedServer {
  private static final int MIN_SECRET_LENGTH = 4;

  final Installation installation;
  final Variables variables;
  private final Variables withoutWorkspace;
  final boolean isRouted;
  private final String name;
  private final boolean isObject;
  private final JsonObject written;

  SavedServer(
      String name,
      @Nullable Object json,
      Installation installation,
      Variables variables,
      boolean isRouted) {
    this.isRouted = isRouted;
    this.name = name;
    this.installation = installation;
    withoutWorkspace = variables;
    isObject = json instanceof JsonObject;
    written = json instanceof JsonObject object ? object : JsonObject.EMPTY;
    Set<String> offered = offered();
    // The router's servers are for a host, and what they list goes into an index that it shares.
    this.variables =
        offered.isEmpty() || isRouted
            ? variables
            : variables.adopting(
                WorkspaceRules.allowed(
                    Wrapping.isWrapped(written)
                        ? written.object("chela").object("wrapped")
                        : written,
                    offered));
  }

  /** Returns the name that it is saved under. */
  public String name() {
    return name;
  }

  /** Returns the entry as it is written. */
  public JsonObject written() {
    return written;
  }

  /** Returns the entry with its references filled in. It is never to be shown. */
  public JsonObject resolved() {
    return JsonStrings.map(written, variables::resolve);
  }

  /** Returns this server with another entry. */
  public SavedServer with(JsonObject entry) {
    return new SavedServer(name, entry, installation, withoutWorkspace, isRouted);
  }

  /**
   * Returns the server that Chela itself connects to: the one behind the proxy, if there is one.
   */
  public SavedServer direct() {
    return Wrapping.isWrapped(written) ? with(Wrapping.unwrap(written)) : this;
  }

  /** Returns whether OpenClaw reaches it through the proxy. */
  public boolean isWrapped() {
    return Wrapping.isWrapped(written);
  }

  /** Returns whether a model is offered a tool: it passes the filter, and is meant for a model. */
  public boolean offers(ToolDefinition tool) {
    JsonObject ui = tool.json().object("_meta").object("ui");
    return admits(tool.name())
        && !"required".equals(tool.json().object("execution").get("taskSupport"))
        && (!ui.containsKey("visibility") || ui.strings("visibility").contains("model"));
  }

  /** Returns whether it is switched on. */
  public boolean isEnabled() {
    return !Boolean.FALSE.equals(written.get("enabled")) && !written.isTrue("disabled");
  }

  /**
   * Returns {@code stdio}, {@code sse} or {@code streamable-http}; or null if it has no address.
   */
  public @Nullable String transport() {
    if (!written.string("command", "").isBlank()) {
      return "stdio";
    }
    String named = variables.resolve(written.string("transport", written.string("type", "sse")));
    return written.string("url", "").isBlank() || !named.matches("sse|(streamable-)?http")
        ? null
        : named.equals("sse") ? named : "streamable-http";
  }

  /** Returns whether it is a child process. */
  public boolean isStdio() {
    return "stdio".equals(transport());
  }

  /** Returns whether it signs in. */
  public boolean usesOAuth() {
    return "oauth".equals(written.get("auth")) && transport() != null && !isStdio();
  }

  /** Returns the time allowed for starting, in milliseconds. */
  public Number connectMillis() {
    return millis("connectionTimeoutMs", 30_000);
  }

  /** Returns the time allowed for a request, in milliseconds. */
  public Number requestMillis() {
    return millis("requestTimeoutMs", 60_000);
  }

  /** Returns whether its {@code toolFilter} lets a tool through. */
  public boolean admits(String tool) {
    JsonObject filter = written.object("toolFilter");
    List<String> include = filter.strings("include");
    return (include.isEmpty() || matchesAny(include, tool))
        && !matchesAny(filter.strings("exclude"), tool);
  }

  /** Returns what is wrong with the entry in OpenClaw's eyes. */
  public List<String> faults() {
    return isObject ? EntryRules.faults(name, resolved()) : List.of("the entry must be an object");
  }

  /**
   * Checks the entry.
   *
   * @throws ChelaException with its faults
   */
  public void requireValid() {
    if (!faults().isEmpty()) {
      throw new ChelaException(
          "MCP server " + Json.describe(name) + " is invalid: " + String.join("; ", faults()));
    }
  }

  /** Returns the variables that it names and that have no value. */
  public List<String> unsetVariables() {
    return Variables.namedIn(written).stream()
        .filter(variable -> variables.get(variable) == null)
        .toList();
  }

  /** Returns the variables that it names and that only the workspace's {@code .env} sets. */
  Set<String> offered() {
    Set<String> names = Variables.namedIn(written);
    names.retainAll(withoutWorkspace.offered());
    return names;
  }

  /** Returns the variables whose values it takes from the workspace's {@code .env}. */
  public List<String> workspaceVariables() {
    return offered().stream().filter(variable -> variables.get(variable) != null).toList();
  }

  /** Returns whether it names a variable that another process, started elsewhere, may lack. */
  public boolean needsLocalVariable() {
    return Variables.namedIn(written).stream().anyMatch(variables::isLocal);
  }

  /**
   * Returns whether it takes calls side by side. OpenClaw assumes not, and the router's plugin so.
   */
  boolean takesParallelCalls() {
    return Boolean.TRUE.equals(written.getOrDefault("supportsParallelToolCalls", isRouted));
  }

  /** Returns a warning if its URL is one only thanks to a variable that a Gateway may lack. */
  public Optional<String> fragileUrl() {
    String url = written.string("url", "");
    return Variables.namedIn(url).stream()
        .filter(variable -> url.startsWith("${" + variable + "}") && variables.isLocal(variable))
        .findFirst()
        .map(
            variable ->
                variable
                    + " is set only here, and without it a Gateway finds the whole config invalid; put it in "
                    + installation.stateFolder().resolve(".env"));
  }

  /** Returns its URL or command line, as written and with secrets masked. */
  public String launch() {
    JsonObject shown = Masking.mask(written);
    return !isStdio()
        ? shown.string("url", "")
        : Stream.concat(Stream.of(shown.string("command", "")), shown.strings("args").stream())
                .collect(Collectors.joining(" "))
            + (shown.containsKey("cwd") ? " (cwd=" + shown.get("cwd") + ")" : "");
  }

  /**
   * Returns a message with its variables' values put back as references, and its secrets masked.
   */
  public String conceal(String message) {
    Map<String, String> hidden =
        new TreeMap<>(
            Comparator.comparing(String::length).reversed().thenComparing(String::compareTo));
    // A variable may hold a URL, of which a message quotes only the path.
    Stream.of(direct().written, direct().resolved())
        .flatMap(entry -> Masking.literalSecrets(entry).stream())
        .forEach(secret -> hidden.put(secret, Secrets.MASK));
    for (String variable : Variables.namedIn(written)) {
      hidden.put(variables.resolve("${" + variable + "}"), "${" + variable + "}");
    }
    hidden.keySet().removeIf(secret -> secret.length() < MIN_SECRET_LENGTH);
    String concealed = message;
    for (Map.Entry<String, String> secret : hidden.entrySet()) {
      concealed = concealed.replace(secret.getKey(), secret.getValue());
    }
    return concealed;
  }

  @Override
  public String toString() {
    return name;
  }

  private Number millis(String key, int otherwise) {
    return written.get(key) instanceof Number millis && millis.doubleValue() > 0
        ? millis
        : otherwise;
  }

  private boolean matchesAny(List<String> globs, String tool) {
    return globs.stream().anyMatch(glob -> Glob.matches(variables.resolve(glob).strip(), tool));
  }
}
