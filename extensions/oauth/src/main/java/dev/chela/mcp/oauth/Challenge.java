package dev.chela.mcp.oauth;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Bearer challenge of a {@code WWW-Authenticate} header (RFC 9110), which may hold others too.
 *
 * @param parameters by their names in lower case
 */
record Challenge(Map<String, String> parameters) {

  static Challenge parse(String header) {
    Map<String, String> parameters = new LinkedHashMap<>();
    boolean inBearer = false;
    int afterScheme = -1;
    for (int at = skip(header, 0, " \t,="); at < header.length(); at = skip(header, at, " \t,=")) {
      int start = at;
      int end = until(header, at, " \t,=");
      String word = header.substring(at, end).toLowerCase(Locale.ROOT);
      at = skip(header, end, " \t");
      if (!header.startsWith("=", at)) {
        // A word that follows a scheme with no comma between them is that scheme's token.
        if (start != afterScheme) {
          inBearer = word.equals("bearer");
          afterScheme = at;
        }
        continue;
      }
      StringBuilder value = new StringBuilder();
      at = readValue(header, skip(header, at + 1, " \t"), value);
      if (inBearer) {
        parameters.putIfAbsent(word, value.toString());
      }
    }
    return new Challenge(parameters);
  }

  /** Returns the header. A value loses what a quoted string may not hold. */
  String format() {
    return parameters.entrySet().stream()
        .map(
            parameter ->
                parameter.getKey()
                    + "=\""
                    + parameter.getValue().replace('"', '\'').replaceAll("[^ -\\[\\]-~]", "?")
                    + "\"")
        .collect(Collectors.joining(", ", "Bearer ", ""))
        .strip();
  }

  List<String> scopes() {
    return words(parameters.get("scope"));
  }

  /** Returns scopes that are written as a list, or as words in a string. */
  static List<String> words(@Nullable Object scopes) {
    Stream<?> all =
        scopes instanceof List<?> list
            ? list.stream()
            : Stream.of(scopes instanceof String text ? text.split("\\s+", -1) : new String[0]);
    return all.map(String::valueOf).filter(scope -> !scope.isEmpty()).distinct().toList();
  }

  private static int readValue(String header, int from, StringBuilder value) {
    if (!header.startsWith("\"", from)) {
      int end = until(header, from, " \t,");
      value.append(header, from, end);
      return end;
    }
    int at = from + 1;
    for (; at < header.length() && header.charAt(at) != '"'; at++) {
      at += header.charAt(at) == '\\' && at + 1 < header.length() ? 1 : 0;
      value.append(header.charAt(at));
    }
    return at + 1;
  }

  private static int skip(String text, int from, String characters) {
    int at = from;
    while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return at;
  }

  private static int until(String text, int from, String characters) {
    int at = from;
    while (at < text.length() && characters.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return at;
  }
}
