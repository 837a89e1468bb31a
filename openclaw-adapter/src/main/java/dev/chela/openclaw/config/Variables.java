package dev.chela.openclaw.config;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.Secrets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values of {@code ${NAME}}, from the places where OpenClaw looks. */
public final class Variables {
  /** A reference, whose first group is a second dollar sign if it is escaped. */
  public static final Pattern REFERENCE = Pattern.compile("(\\$?)\\$\\{([A-Z_][A-Z0-9_]*)}");

  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?m)^[\\s\\uFEFF]*+(?:export\\s+)?([\\w.-]+)[ \\t]*=[ \\t]*(?:\"([^\"]*)\"|'([^']*)'|([^#\\r\\n]*))");

  private final Map<String, String> values = new HashMap<>();

  private final Set<String> stored;
  private final List<Path> files;

  Variables(Installation installation, JsonObject config) {
    JsonObject env = config.object("env");
    env.withAll(env.object("vars"))
        .forEach(
            (name, value) -> {
              if (value instanceof String text) {
                values.put(name, text);
              }
            });
    files = List.of(installation.stateFolder().resolve(".env"), Path.of(".env"));
    values.putAll(dotEnv(files.get(0)));
    stored = Set.copyOf(values.keySet());
    // Anyone may have written the folder that we happen to be in.
    dotEnv(files.get(1))
        .forEach(
            (name, value) -> {
              if (!Secrets.isSecretName(name)) {
                values.put(name, value);
              }
            });
    values.putAll(installation.environment());
    values.values().removeIf(String::isEmpty);
  }

  /** Returns a JSON value with each of its strings changed. */
  public static @Nullable Object mapStrings(@Nullable Object value, UnaryOperator<String> change) {
    if (value instanceof JsonObject object) {
      JsonObject.Builder changed = JsonObject.builder();
      object.forEach((name, member) -> changed.put(name, mapStrings(member, change)));
      return changed.build();
    } else if (value instanceof List<?> items) {
      List<@Nullable Object> changed = new ArrayList<>();
      items.forEach(item -> changed.add(mapStrings(item, change)));
      return changed;
    }
    return value instanceof String text ? change.apply(text) : value;
  }

  /** Returns the names that a JSON value refers to. */
  public static Set<String> namedIn(@Nullable Object value) {
    Set<String> names = new LinkedHashSet<>();
    var unused =
        mapStrings(
            value,
            text -> {
              REFERENCE
                  .matcher(text)
                  .results()
                  .filter(found -> found.group(1).isEmpty())
                  .forEach(found -> names.add(found.group(2)));
              return text;
            });
    return names;
  }

  /** Returns text that stands for itself in the config. */
  public static String escape(String text) {
    return text.replaceAll("\\$(?=\\{[A-Z_][A-Z0-9_]*})", "\\$\\$");
  }

  /** Returns the files that may hold values. */
  public List<Path> files() {
    return files;
  }

  /** Returns whether every reference means the same to both. */
  public boolean hasSameValues(Variables other) {
    return values.equals(other.values);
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

  private static Map<String, String> dotEnv(Path file) {
    Map<String, String> values = new HashMap<>();
    if (Files.isRegularFile(file)) {
      for (Matcher line = ASSIGNMENT.matcher(Config.text(file)); line.find(); ) {
        values.put(
            line.group(1),
            line.group(2) != null
                ? line.group(2).replace("\\n", "\n")
                : line.group(3) != null ? line.group(3) : line.group(4).strip());
      }
    }
    return values;
  }
}
