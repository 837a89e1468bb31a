package dev.chela.mcp.server.internal.offerings;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.schema.DeclarationException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Matches URIs against an RFC 6570 template, in time linear in their length.
 *
 * <p>{@code {a}} takes one path segment, {@code {+a}} and {@code {#a}} any text, and {@code {/a}}
 * and {@code {.a}} a segment after that mark; {@code {/a*}} takes a list of segments. {@code
 * {?a,b}} and {@code {&c}} end a template, and take optional query parameters in any order.
 */
public final class UriTemplate {
  /** The escapes of one character's UTF-8 bytes. */
  private static final Pattern WIDE_CHARACTER =
      Pattern.compile("%\\p{XDigit}{2}(?:%[89AB]\\p{XDigit}){0,3}");

  /**
   * Literal text, or a variable that takes one or more characters other than its stops.
   *
   * @param text the variable's name, or the literal text in its {@link Uris#normal} spelling
   * @param declared the same, as the template spells it
   */
  private record Part(String text, String declared, @Nullable String stops, boolean exploded) {}

  private final String template;
  private final List<Part> parts = new ArrayList<>();

  /** Whether each query parameter is a list. */
  private final Map<String, Boolean> query = new LinkedHashMap<>();

  private char queryMark;

  /** What the template has between its variables. A value holds these only as escapes. */
  private final String separators;

  /** How often the literal text has the mark, before the one that starts the query's variables. */
  private final long literalMarks;

  /** How the {@link Uris#normal} spelling of every URI that matches starts. */
  final String start;

  private final Set<String> variables = new LinkedHashSet<>();

  public UriTemplate(String template) {
    this.template = template;
    String between = template.substring(template.indexOf('}') + 1);
    separators =
        between.replaceAll("\\{[^}]*+}|[\\w.~-]", "") + (template.contains(",") ? "," : "");
    for (int at = 0; at < template.length(); ) {
      int open = template.indexOf('{', at);
      int close = template.indexOf('}', at);
      if (open < 0 ? close >= 0 : close < open) {
        throw mistake("its braces do not pair up");
      } else if (open == at) {
        expression(template.substring(open + 1, close));
        at = close + 1;
      } else {
        int end = open < 0 ? template.length() : open;
        String text = template.substring(at, end);
        add(
            new Part(
                at == 0 ? normal(text) : Uris.normalEscapes(text, separators), text, null, false));
        at = end;
      }
    }
    start = Uris.normal(template.split("\\{", 2)[0]);
    literalMarks =
        parts.stream().flatMapToInt(part -> part.text.chars()).filter(c -> c == queryMark).count();
  }

  public Set<String> variables() {
    return variables;
  }

  public boolean isOptional(String variable) {
    return query.containsKey(variable);
  }

  /** Returns how much of the template is fixed text. Of several that match, the highest wins. */
  int specificity() {
    return parts.stream()
        .filter(part -> part.stops == null)
        .mapToInt(part -> WIDE_CHARACTER.matcher(part.text).replaceAll("%").length())
        .sum();
  }

  /** Returns whether a URI has this template's shape, however it is spelt. */
  boolean accepts(String uri) {
    String path = path(normal(uri));
    boolean startsRight =
        parts.isEmpty() || parts.get(0).stops != null || path.startsWith(parts.get(0).text);
    return startsRight && fits(path)[0].get(0);
  }

  /**
   * Returns the decoded variables, or null if the URI does not match.
   *
   * @throws RpcException if it is badly encoded
   */
  @Nullable JsonObject match(String uri) {
    if (!accepts(uri)) {
      return null;
    }
    // Called for its check, since the normal spelling takes a stray % for text.
    var unused = Uris.decode(uri);
    List<String> pieces = split(uri);
    JsonObject.Builder values = JsonObject.builder();
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      if (part.stops != null) {
        values.put(
            part.text,
            part.exploded
                ? Stream.of(pieces.get(i).split("/", -1)).map(Uris::decode).toList()
                : Uris.decode(pieces.get(i)));
      }
    }
    return values.build().withAll(parameters(pieces.get(parts.size())));
  }

  /** Returns a URI that matches, with its fixed text spelt as the template has it. */
  String respell(String uri) {
    return String.join("", split(uri));
  }

  /**
   * Returns the template that {@link Uris#folded} URIs are matched against.
   *
   * @param spanning whether every variable takes slashes too
   */
  UriTemplate folded(boolean spanning) {
    StringBuilder shape = new StringBuilder();
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      shape.append(
          part.stops == null
              ? part.text
              : (spanning || !part.stops.contains("/") ? "{+" : "{") + i + "}");
    }
    return new UriTemplate(Uris.folded(shape.toString()));
  }

  private String normal(String uri) {
    return Uris.lowerScheme(Uris.normalEscapes(uri, separators));
  }

  /** Cuts a URI that matches into a piece for each part, and then its query with the mark. */
  private List<String> split(String uri) {
    String normal = normal(uri);
    String path = path(normal);
    BitSet[] fits = fits(path);
    List<String> pieces = new ArrayList<>();
    int at = 0;
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      int end =
          part.stops == null
              ? at + part.text.length()
              : fits[i + 1].previousSetBit(stop(path, at, part.stops));
      pieces.add(part.stops == null ? part.declared : path.substring(at, end));
      at = end;
    }
    pieces.add(normal.substring(at));
    return pieces;
  }

  /** Returns the URI without the query that the template's variables take. */
  private String path(String uri) {
    int mark = query.isEmpty() ? -1 : uri.indexOf(queryMark);
    for (int i = 0; i < literalMarks && mark >= 0; i++) {
      mark = uri.indexOf(queryMark, mark + 1);
    }
    return mark < 0 ? uri : uri.substring(0, mark);
  }

  /**
   * For each part, the positions from which it and the parts after it match the rest of the text.
   */
  private BitSet[] fits(String text) {
    BitSet[] fits = new BitSet[parts.size() + 1];
    Arrays.setAll(fits, unused -> new BitSet());
    fits[parts.size()].set(text.length());
    BitSet inside = insideCharacters(text);
    for (int i = parts.size() - 1; i >= 0; i--) {
      Part part = parts.get(i);
      for (int at = text.length() - 1; at >= 0; at--) {
        boolean fit =
            part.stops == null
                ? fits[i + 1].get(at + part.text.length()) && text.startsWith(part.text, at)
                : part.stops.indexOf(text.charAt(at)) < 0
                    && (fits[i + 1].get(at + 1) || fits[i].get(at + 1));
        if (fit) {
          fits[i].set(at);
        }
      }
      fits[i].andNot(inside);
    }
    return fits;
  }

  /** Returns the positions at which no part can start, since that would cut a character in two. */
  private static BitSet insideCharacters(String text) {
    BitSet inside = new BitSet();
    for (Matcher wide = WIDE_CHARACTER.matcher(text); wide.find(); ) {
      inside.set(wide.start() + 1, wide.end());
    }
    return inside;
  }

  private JsonObject parameters(String text) {
    Map<String, List<String>> found = new LinkedHashMap<>();
    for (String pair : text.substring(Math.min(1, text.length())).split("&", -1)) {
      String[] sides = pair.split("=", 2);
      if (query.containsKey(sides[0])) {
        found
            .computeIfAbsent(sides[0], unused -> new ArrayList<>())
            .add(sides.length == 1 ? "" : Uris.decode(sides[1]));
      }
    }
    JsonObject.Builder values = JsonObject.builder();
    found.forEach(
        (name, all) -> values.put(name, Boolean.TRUE.equals(query.get(name)) ? all : all.get(0)));
    return values.build();
  }

  private void expression(String expression) {
    char operator =
        !expression.isEmpty() && "+#/.?&".indexOf(expression.charAt(0)) >= 0
            ? expression.charAt(0)
            : ' ';
    String[] names = expression.substring(operator == ' ' ? 0 : 1).split(",", -1);
    for (int i = 0; i < names.length; i++) {
      boolean exploded = names[i].endsWith("*") && "/?&".indexOf(operator) >= 0;
      String name = exploded ? names[i].substring(0, names[i].length() - 1) : names[i];
      if (!name.matches("\\w[\\w.-]*")) {
        throw mistake(
            "{"
                + expression
                + "} is not supported. Use {a}, {+a}, {#a}, {/a}, {/a*}, {.a}, {?a} or {&a}");
      } else if (!variables.add(name)) {
        throw mistake("it has the variable " + name + " twice");
      } else if (operator == '?' || operator == '&') {
        queryMark = query.isEmpty() ? operator : queryMark;
        query.put(name, exploded);
        continue;
      }
      String lead =
          operator == '/' || operator == '.' || (operator == '#' && i == 0)
              ? String.valueOf(operator)
              : i > 0 ? "," : "";
      if (!lead.isEmpty()) {
        add(new Part(lead, lead, null, false));
      }
      add(
          new Part(
              name,
              name,
              operator == '+' || operator == '#'
                  ? ""
                  : exploded ? "?#" : operator == '.' ? "/?#." : "/?#",
              exploded));
    }
  }

  private void add(Part part) {
    if (!query.isEmpty()) {
      throw mistake("query variables must come last");
    }
    parts.add(part);
  }

  private DeclarationException mistake(String problem) {
    return new DeclarationException(
        "The URI template " + Json.describe(template) + " cannot be used: " + problem + ".");
  }

  private static int stop(String text, int from, String stops) {
    int at = from;
    while (at < text.length() && stops.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return at;
  }
}
