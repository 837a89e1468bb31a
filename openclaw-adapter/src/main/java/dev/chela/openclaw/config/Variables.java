package dev.chela.openclaw.config;

import dev.chela.cli.JsonStrings;
import dev.chela.mcp.protocol.JsonObject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values of {@code ${NAME}}, from the places where OpenClaw looks. */
public final class Variables {
  /** A reference, whose first group is a second dollar sign if it is escaped. */
  private static final Pattern REFERENCE = Pattern.compile("(\\$?)\\$\\{([A-Z_][A-Z0-9_]*)}");

  private final Map<String, String> values = new HashMap<>();

  /** What only the workspace's {@code .env} sets. None of it counts until {@link #adopting}. */
  private final Map<String, String> offered = new HashMap<>();

  private final Set<String> stored = new HashSet<>();
  private final List<Path> files = new ArrayList<>();

  Variables(Installation installation, JsonObject config) {
    files.addAll(installation.variableFiles());
    files.forEach(file -> DotEnv.read(file).forEach(values::putIfAbsent));
    stored.addAll(values.keySet());
    values.putAll(installation.environment());
    JsonObject env = config.object("env");
    env.object("vars")
        .withAll(env)
        .forEach(
            (name, value) -> {
              if (value instanceof String text && namedIn(text).isEmpty()) {
                stored.add(name);
                values.merge(name, text, (set, fromConfig) -> set.isBlank() ? fromConfig : set);
              }
            });
    Path workspace = installation.workspace();
    if (workspace != null) {
      files.add(workspace.resolve(".env"));
      offered.putAll(DotEnv.readIfPossible(workspace.resolve(".env")));
      offered.keySet().removeAll(values.keySet());
      offered.values().removeIf(String::isEmpty);
    }
    values.values().removeIf(String::isEmpty);
  }

  private Variables(Variables own, Set<String> adopted) {
    values.putAll(own.offered);
    values.keySet().retainAll(adopted);
    values.putAll(own.values);
    stored.addAll(own.stored);
    files.addAll(own.files);
  }

  /** Returns the names that a JSON value refers to. */
  public static Set<String> namedIn(@Nullable Object value) {
    Set<String> names = new LinkedHashSet<>();
    JsonStrings.forEach(
        value,
        text -> {
          for (Matcher found = REFERENCE.matcher(text); found.find(); ) {
            if (found.group(1).isEmpty()) {
              names.add(found.group(2));
            }
          }
        });
    return names;
  }

  /** Returns text that stands for itself in the config. */
  public static String escape(String text) {
    return text.replaceAll("\\$(?=\\{[A-Z_][A-Z0-9_]*})", "\\$\\$");
  }

  /** Returns the files that may hold values. */
  public List<Path> files() {
    return List.copyOf(files);
  }

  /** Returns the names that only the workspace's {@code .env} sets. */
  public Set<String> offered() {
    return Set.copyOf(offered.keySet());
  }

  /** Returns these variables together with some of the {@link #offered} ones. */
  public Variables adopting(Set<String> names) {
    return new Variables(this, names);
  }

  /** Returns whether every reference means the same to both. */
  public boolean hasSameValues(Variables other) {
    return values.equals(other.values) && offered.equals(other.offered);
  }

  /** Returns a variable's value, or null if it is unset or empty. */
  public @Nullable String get(String name) {
    return values.get(name);
  }

  /** Returns whether a variable has a value that a Gateway, started elsewhere, will not find. */
  public boolean isLocal(String name) {
    return values.containsKey(name) && !stored.contains(name);
  }

  /** Fills in references. One that is unset stays as it was written. */
  public String resolve(String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1).isEmpty()
                        ? values.getOrDefault(found.group(2), found.group())
                        : found.group().substring(1)));
  }
}
