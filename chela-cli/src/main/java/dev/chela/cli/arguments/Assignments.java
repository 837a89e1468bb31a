package dev.chela.cli.arguments;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Arguments typed as {@code key=value}. The schema decides each type, not how the value looks. */
public final class Assignments {
  private final Map<String, List<String>> texts = new LinkedHashMap<>();

  /** Words with no key. They are refused once the tool is known, so that its keys can be listed. */
  private final List<String> strays = new ArrayList<>();

  private Assignments() {}

  /**
   * Splits each word at its first {@code =}.
   *
   * @throws ChelaException if one is meant for {@code --args}
   */
  public static Assignments parse(List<String> words) {
    Assignments assignments = new Assignments();
    for (String word : words) {
      int equals = word.indexOf('=');
      if (equals < 1) {
        if (word.startsWith("{") || word.startsWith("@")) {
          throw new ChelaException(notAnAssignment(word) + " Put --args before JSON or @file.");
        }
        assignments.strays.add(word);
        continue;
      }
      assignments
          .texts
          .computeIfAbsent(word.substring(0, equals), key -> new ArrayList<>())
          .add(word.substring(equals + 1));
    }
    return assignments;
  }

  /**
   * Returns the arguments as JSON.
   *
   * @param warnings is told of a key that the schema neither declares nor forbids
   * @throws ChelaException naming a word with no key, and each key that is forbidden, or whose
   *     value does not fit
   */
  public JsonObject typedBy(Schema tool, Consumer<String> warnings) {
    JsonObject.Builder arguments = JsonObject.builder();
    List<String> problems = new ArrayList<>();
    if (!strays.isEmpty()) {
      problems.add(
          notAnAssignment(strays.get(0))
              + (texts.isEmpty() ? "" : " Quote a value that has spaces.")
              + "\n"
              + usage(tool));
    }
    texts.forEach(
        (key, given) -> {
          try {
            checkDeclared(key, tool, warnings);
            arguments.put(key, value(key, given, tool.property(key)));
          } catch (ChelaException e) {
            problems.add(e.getMessage());
          }
        });
    if (!problems.isEmpty()) {
      throw new ChelaException(String.join("\n", problems));
    }
    return arguments.build();
  }

  private static String notAnAssignment(String word) {
    return "Expected key=value but got " + Json.describe(Secrets.mask(word)) + ".";
  }

  private static String usage(Schema tool) {
    StringJoiner usage =
        new StringJoiner(" ", "The tool takes ", ".")
            .setEmptyValue("The tool declares no arguments.");
    for (String name : tool.propertyNames()) {
      String word = name + "=<" + tool.property(name).summary() + ">";
      usage.add(tool.requires(name) ? word : "[" + word + "]");
    }
    return usage.toString();
  }

  private static void checkDeclared(String key, Schema tool, Consumer<String> warnings) {
    Set<String> names = tool.propertyNames();
    if (tool.declares(key)) {
      return;
    }
    String hint = Spelling.suggestion(key, names);
    if (hint.isEmpty()) {
      hint = " The tool takes " + (names.isEmpty() ? "none" : String.join(", ", names)) + ".";
    }
    if (tool.isClosed()) {
      throw new ChelaException("Unknown argument " + Json.describe(key) + "." + hint);
    } else if (!names.isEmpty()) {
      warnings.accept("Sending the undeclared argument " + Json.describe(key) + "." + hint);
    }
  }

  private static @Nullable Object value(String key, List<String> given, Schema schema) {
    if (given.size() == 1) {
      return single(key, given.get(0), schema, true);
    } else if (!schema.allowsTypeOf(List.of())) {
      throw new ChelaException(
          "Argument "
              + key
              + ": given "
              + given.size()
              + " times, but it takes one "
              + schema.summary()
              + ".");
    }
    List<@Nullable Object> elements = new ArrayList<>();
    for (int i = 0; i < given.size(); i++) {
      elements.add(single(key + "[" + i + "]", given.get(i), schema.element(i), false));
    }
    return elements;
  }

  private static @Nullable Object single(String name, String text, Schema schema, boolean mayWrap) {
    if (schema.names("string") && schema.allows(text)) {
      return text;
    }
    String syntaxError = "";
    try {
      Object json = Json.parse(text);
      if (!(json instanceof String) && schema.allowsTypeOf(json)) {
        return json;
      }
    } catch (JsonException e) {
      syntaxError = " It is not JSON: " + e.getMessage() + ".";
    }
    boolean meantAsJson =
        (text.strip().startsWith("[") && schema.names("array"))
            || (text.strip().startsWith("{") && schema.names("object"));
    if (!meantAsJson && schema.allowsTypeOf(text)) {
      // If it is not among the listed values, the server has the last word.
      return text;
    } else if (!meantAsJson && mayWrap && schema.names("array")) {
      return Collections.singletonList(single(name + "[0]", text, schema.element(0), false));
    }
    boolean secret = Secrets.isSecretName(name.replaceFirst("\\[\\d+]$", ""));
    throw new ChelaException(
        "Argument "
            + name
            + ": expected "
            + schema.expected()
            + " but got "
            + (secret ? Secrets.MASK : Json.describe(text))
            + "."
            + (meantAsJson && !secret ? syntaxError : ""));
  }
}
