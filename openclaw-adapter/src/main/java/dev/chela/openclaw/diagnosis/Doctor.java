package dev.chela.openclaw.diagnosis;

import dev.chela.cli.ChelaException;
import dev.chela.cli.targets.ShellWords;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.registry.ChildEnvironment;
import dev.chela.openclaw.registry.Connections;
import dev.chela.openclaw.registry.EntryRules;
import dev.chela.openclaw.registry.Masking;
import dev.chela.openclaw.registry.Registry;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.ToolPolicy;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what is wrong with one saved server, and what to type next. */
public final class Doctor {
  /** What a service has on its PATH, whatever the user's shell adds. */
  private static final String SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin";

  private static final String SCRIPT = "(?i)[^-@\\s][^:]*\\.([cm]?[jt]s|py|rb|sh|jar|java)";

  private final SavedServer saved;
  private final String typed;
  private final List<JsonObject> issues = new ArrayList<>();
  private boolean hasListed;

  private Doctor(SavedServer saved) {
    this.saved = saved;
    typed = ShellWords.quote(saved.name());
  }

  /** Returns each server's member of {@code doctor --json}. */
  public static List<JsonObject> examine(
      Registry registry, List<SavedServer> servers, boolean probe) {
    Map<String, Doctor> doctors = new LinkedHashMap<>();
    servers.forEach(server -> doctors.put(server.name(), new Doctor(server)));
    doctors.values().forEach(Doctor::checkEntry);
    if (probe) {
      List<String> log = new CopyOnWriteArrayList<>();
      List<SavedServer> sound =
          doctors.values().stream()
              .filter(doctor -> doctor.saved.isEnabled() && doctor.isOk())
              .map(doctor -> doctor.saved)
              .toList();
      for (Probe result : probeWithLog(sound, log)) {
        Objects.requireNonNull(doctors.get(result.name())).checkProbe(result, registry, log);
      }
    }
    // A probe has the last word, since a tool's own name may start with its server's.
    doctors.values().stream()
        .filter(doctor -> !doctor.hasListed)
        .forEach(doctor -> Filters.qualifiedNames(doctor.saved).forEach(doctor::add));
    return doctors.values().stream()
        .map(
            doctor ->
                JsonObject.of(
                    "name", doctor.saved.name(), "ok", doctor.isOk(), "issues", doctor.issues))
        .toList();
  }

  private static List<Probe> probeWithLog(List<SavedServer> servers, List<String> log) {
    Handler collector =
        new StreamHandler() {
          @Override
          public synchronized void publish(LogRecord entry) {
            log.add(String.valueOf(entry.getMessage()));
          }
        };
    Logger.getLogger("").addHandler(collector);
    try {
      return Probe.run(servers, true);
    } finally {
      Logger.getLogger("").removeHandler(collector);
    }
  }

  private void checkEntry() {
    SavedServer server = saved.direct();
    if (!saved.isEnabled()) {
      warn("server is disabled");
    }
    List<String> ignored = EntryRules.ignoredRestrictions(saved.resolved());
    for (String fault : saved.faults()) {
      error(
          fault
              + (ignored.contains(fault)
                  ? ""
                  : ". This makes the whole config invalid for OpenClaw")
              + "; run chela mcp configure "
              + typed
              + " to repair what can be, or set or unset it");
    }
    saved.fragileUrl().ifPresent(this::warn);
    checkIgnoredKeys(server.written());
    if (saved.isEnabled()) {
      for (String variable : server.workspaceVariables()) {
        warn(
            variable
                + " is set only by the .env of the current folder, which chela proxy and a Gateway started elsewhere do not read; put it in the .env file of OpenClaw's state folder");
      }
      for (String variable : server.unsetVariables()) {
        error(variable + " is not set; put it in the .env file of OpenClaw's state folder");
      }
      if (saved.isWrapped()) {
        checkCommand(saved);
      }
      if (server.transport() == null) {
        error("server transport is invalid");
      } else if (server.isStdio()) {
        checkCommand(server);
      } else {
        checkHttp(server);
      }
    }
    for (String section : List.of("headers", "env")) {
      JsonObject values = server.written().object(section);
      for (String key : values.keySet()) {
        if (Masking.isLiteralSecret(key, values.get(key))) {
          warn(
              "%s.%s contains a literal sensitive value; prefer an environment-backed value outside committed config"
                  .formatted(section, key));
        }
      }
    }
    if (!Masking.mask(server.written()).list("args").equals(server.written().list("args"))) {
      warn("args contains a literal sensitive value; write it as ${NAME}");
    }
    if (JsonObject.EMPTY.equals(server.written().get("toolFilter"))) {
      warn("toolFilter is present but has no include or exclude list");
    }
    if (saved.written().toString().contains("${env:")) {
      warn(
          "OpenClaw passes ${env:NAME} on as it is; run chela mcp configure "
              + typed
              + " to make it ${NAME}");
    }
  }

  private void checkIgnoredKeys(JsonObject entry) {
    JsonObject converted = EntryRules.canonical(entry);
    for (String key : EntryRules.unknownKeys(entry)) {
      if (converted.containsKey(key)) {
        warn(key + " has no effect, because OpenClaw ignores it");
      } else if (!converted.object("headers").equals(entry.object("headers"))) {
        error(key + " is never sent; run chela mcp configure " + typed + " to make it a header");
      }
    }
  }

  private void checkCommand(SavedServer server) {
    JsonObject entry = server.resolved();
    String command = entry.string("command", "");
    File folder = new File(entry.string("cwd", "")).getAbsoluteFile();
    File found = find(command, ChildEnvironment.of(server).getOrDefault("PATH", ""), folder);
    if (found == null) {
      error("stdio command not found or not executable: " + command);
    } else if (File.separatorChar == '/'
        && !entry.object("env").containsKey("PATH")
        && find(command, SYSTEM_PATH, folder) == null) {
      add(
          "info",
          command
              + " is found by this shell's PATH, which a Gateway that runs as a service may lack; to be safe, make the command "
              + found);
    }
    if (entry.object("env").get("JAVA_HOME") instanceof String jdk
        && find("java", new File(jdk, "bin").getPath(), folder) == null) {
      error(
          "env.JAVA_HOME has no bin/java: "
              + jdk
              + (server.isWrapped() ? "; run chela mcp wrap " : "; correct it with chela mcp set ")
              + typed);
    }
    if (!folder.isDirectory()) {
      error("stdio cwd does not exist: " + entry.get("cwd"));
    }
    // Only these are sure to take a file of this machine, where npx or docker take other names.
    if (new File(command)
        .getName()
        .matches("(node|python[\\d.]*|ruby|(ba|z)?sh|java|deno|bun|tsx|chela)(\\.exe)?")) {
      entry.strings("args").stream()
          .filter(word -> word.matches(SCRIPT))
          .findFirst()
          .ifPresent(script -> checkScript(script, folder, entry.containsKey("cwd")));
    }
    for (String name : entry.object("env").keySet()) {
      if (ChildEnvironment.isDropped(name)) {
        warn(
            "env.%s never reaches the server, because OpenClaw drops it; set it in a script that starts the server, or use a flag"
                .formatted(name));
      }
    }
  }

  private void checkScript(String script, File folder, boolean hasCwd) {
    if (!inside(folder, script).exists()) {
      error(
          "the script %s does not exist; correct the path or cwd with chela mcp set %s"
              .formatted(inside(folder, script), typed));
    } else if (!new File(script).isAbsolute() && !hasCwd) {
      warn(
          "the script %s is found only from this folder; give the entry a cwd with chela mcp set %s"
              .formatted(script, typed));
    }
  }

  private void checkHttp(SavedServer server) {
    JsonObject entry = server.resolved();
    if (server.usesOAuth() && isOk()) {
      try {
        if (Connections.oauth(server).status().isEmpty()) {
          warn("OAuth credentials are not authorized; run chela mcp login " + typed);
        } else if (!saved.isWrapped()) {
          warn(
              "Chela's sign-in does not cover OpenClaw; run chela mcp wrap "
                  + typed
                  + ", or openclaw mcp login "
                  + typed);
        }
      } catch (ChelaException e) {
        warn(String.valueOf(e.getMessage()));
      }
      if (entry.object("headers").keySet().stream().anyMatch("Authorization"::equalsIgnoreCase)) {
        warn("OAuth is enabled and the static Authorization header is ignored");
      }
    }
    if (Boolean.FALSE.equals(entry.get("sslVerify"))) {
      warn("TLS certificate verification is disabled");
    }
    for (String key : List.of("clientCert", "clientKey")) {
      if (entry.get(key) instanceof String file && !new File(file).isFile()) {
        String kind = key.equals("clientCert") ? "certificate" : "key";
        error("client " + kind + " file does not exist: " + file);
      }
    }
  }

  private void checkProbe(Probe probe, Registry registry, List<String> log) {
    if (probe.failure() != null) {
      error("probe failed: " + probe.failure());
      return;
    }
    log.stream()
        .filter(line -> line.startsWith("`" + saved.direct().launch() + "` printed"))
        .limit(1)
        .forEach(line -> warn(line + "; make it write such text to stderr"));
    hasListed = true;
    probe.issues().forEach(this::add);
    Filters.unmatchedDenials(registry, probe).forEach(this::add);
    JsonObject summary = probe.json();
    if (summary.containsKey("filteredTools") && Integer.valueOf(0).equals(summary.get("tools"))) {
      add(
          // A server may be kept for its resources or prompts alone, or be withheld on purpose.
          probe.tools().isEmpty()
                  && !saved.written().object("toolFilter").strings("exclude").contains("*")
              ? "error"
              : "warning",
          "none of its "
              + summary.get("filteredTools")
              + " tools passes the filter; run chela mcp tools "
              + typed
              + " --clear");
    } else if (!probe.toolNames().isEmpty()
        && probe.toolNames().stream().noneMatch(new ToolPolicy(registry)::allows)) {
      warn(
          "the config's tools.profile, allow or deny leaves agents none of its tools; put bundle-mcp in tools.alsoAllow, and check tools.deny");
    }
    if (summary.containsKey("approvalHint")) {
      add("info", "Codex approval mode: auto; " + summary.get("approvalHint"));
    }
  }

  private static @Nullable File find(String command, String path, File folder) {
    Stream<File> places =
        command.contains("/") || command.contains(File.separator)
            ? Stream.of(inside(folder, command))
            : Stream.of(path.split(File.pathSeparator, -1))
                .map(entry -> new File(inside(folder, entry), command));
    List<String> endings =
        File.separatorChar == '/' ? List.of("") : List.of("", ".exe", ".cmd", ".bat");
    return places
        .flatMap(file -> endings.stream().map(ending -> new File(file + ending)))
        .filter(file -> file.isFile() && file.canExecute())
        .findFirst()
        .orElse(null);
  }

  private static File inside(File folder, String name) {
    return new File(name).isAbsolute() ? new File(name) : new File(folder, name);
  }

  private void error(String message) {
    add("error", message);
  }

  private void warn(String message) {
    add("warning", message);
  }

  private void add(Issue issue) {
    add(issue.isError() ? "error" : "warning", issue.message());
  }

  private void add(String level, String message) {
    issues.add(JsonObject.of("level", level, "message", saved.conceal(message)));
  }

  private boolean isOk() {
    return issues.stream().noneMatch(issue -> "error".equals(issue.get("level")));
  }
}
