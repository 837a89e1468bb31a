package dev.chela.openclaw.config;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads JSON5, and notes where each member stands, so that one can be changed alone. */
public final class Json5 {
  private static final int MAX_DEPTH = 256;

  /** Even in hexadecimal, such a number is within the 1,000 digits that {@link Json} reads. */
  private static final int MAX_NUMBER_LENGTH = 800;

  /** A value and its place in the text. A list's items are members with no name. */
  record Node(@Nullable Object value, int start, int end, List<Member> members) {
    /** The last member of a name is the one that counts. */
    @Nullable Member member(String name) {
      return members.stream().filter(m -> m.name.equals(name)).reduce((a, b) -> b).orElse(null);
    }
  }

  /** Takes where the name starts, and where the comma after the value is, or -1. */
  record Member(String name, int start, Node node, int comma) {}

  private final String text;
  private final Object source;
  private int at;

  private Json5(String text, Object source) {
    this.text = text;
    this.source = source;
  }

  /**
   * Returns the value of a text.
   *
   * @param source what errors call the text
   * @throws ChelaException with the line and column of a syntax error
   */
  public static @Nullable Object parse(String text, Object source) {
    return root(text, source).value;
  }

  static Node root(String text, Object source) {
    Json5 reader = new Json5(text, source);
    Node root = reader.value(0);
    if (reader.next() != -1) {
      throw reader.error("the end of the file");
    }
    return root;
  }

  /** Returns whether a text has nothing but space and comments. */
  static boolean isBlank(String text, Object source) {
    return new Json5(text, source).next() == -1;
  }

  private Node value(int depth) {
    int first = next();
    int start = at;
    if (depth > MAX_DEPTH) {
      throw error("at most " + MAX_DEPTH + " levels of nesting");
    } else if (first == '{' || first == '[') {
      return first == '{' ? object(depth) : array(depth);
    }
    Object value = first == '"' || first == '\'' ? string() : literal();
    return new Node(value, start, at, List.of());
  }

  private Node object(int depth) {
    int start = at++;
    List<Member> members = new ArrayList<>();
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    while (next() != '}') {
      int nameStart = at;
      String name = next() == '"' || next() == '\'' ? string() : identifier();
      if (next() != ':') {
        throw error("\":\"");
      }
      at++;
      Node node = value(depth + 1);
      members.add(new Member(name, nameStart, node, comma('}')));
      values.put(name, node.value);
    }
    return new Node(JsonObject.copyOf(values), start, ++at, members);
  }

  private Node array(int depth) {
    int start = at++;
    List<Member> members = new ArrayList<>();
    List<@Nullable Object> items = new ArrayList<>();
    while (next() != ']') {
      Node item = value(depth + 1);
      members.add(new Member("", item.start, item, comma(']')));
      items.add(item.value);
    }
    return new Node(items, start, ++at, members);
  }

  private int comma(char closer) {
    if (next() != ',' && next() != closer) {
      throw error("\",\" or \"" + closer + "\"");
    }
    return next() == ',' ? at++ : -1;
  }

  private String identifier() {
    StringBuilder name = new StringBuilder();
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (text.startsWith("\\u", at)) {
        at += 2;
        name.append(hex(4));
      } else if (Character.isJavaIdentifierPart(c) && !isSpace(c) && c >= ' ') {
        name.appendCodePoint(c);
        at += Character.charCount(c);
      } else {
        break;
      }
    }
    if (name.length() == 0 || Character.isDigit(name.charAt(0))) {
      throw error("a name, in quotes unless it is one word");
    }
    return name.toString();
  }

  private String string() {
    char quote = text.charAt(at++);
    StringBuilder value = new StringBuilder();
    for (char c = inString(); c != quote; c = inString()) {
      if (c == '\n' || c == '\r') {
        at--;
        throw error("a closing quote");
      }
      value.append(c == '\\' ? escaped() : String.valueOf(c));
    }
    return value.toString();
  }

  private char inString() {
    if (at == text.length()) {
      throw error("a closing quote");
    }
    return text.charAt(at++);
  }

  private String escaped() {
    char c = inString();
    int simple = "bfnrtv0".indexOf(c);
    if (c == 'u' || c == 'x') {
      return String.valueOf(hex(c == 'u' ? 4 : 2));
    } else if (c >= '1' && c <= '9') {
      throw error("an escape; write a backslash as \\\\");
    } else if (isLineEnd(c)) {
      at += c == '\r' && text.startsWith("\n", at) ? 1 : 0;
      return "";
    }
    return String.valueOf(simple < 0 ? c : "\b\f\n\r\t\013\0".charAt(simple));
  }

  private char hex(int digits) {
    String code = text.substring(at, Math.min(at + digits, text.length()));
    if (!code.matches("\\p{XDigit}{" + digits + "}")) {
      throw error(digits + " hexadecimal digits; write a backslash as \\\\");
    }
    at += digits;
    return (char) Integer.parseInt(code, 16);
  }

  private @Nullable Object literal() {
    int start = at;
    while (at < text.length()
        && (Character.isLetterOrDigit(text.charAt(at)) || "+-.".indexOf(text.charAt(at)) >= 0)) {
      at++;
    }
    String word = text.substring(start, at);
    if (word.equals("true") || word.equals("false")) {
      return word.equals("true");
    } else if (word.equals("null") || word.matches("[+-]?(Infinity|NaN)")) {
      // JSON has no such numbers, and JavaScript writes them as null.
      return null;
    } else if (word.matches("[+-]?((0|[1-9]\\d*)(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d{1,4})?")) {
      return number(start, () -> new BigDecimal(word));
    } else if (word.matches("[+-]?0[xX]\\p{XDigit}+")) {
      return number(start, () -> new BigInteger(word.replaceFirst("0[xX]", ""), 16));
    }
    at = start;
    throw error(
        at >= text.length() ? "a value, but the text ends" : "a value; text needs straight quotes");
  }

  /** Takes a supplier because converting digits takes time in the square of their count. */
  private @Nullable Object number(int start, Supplier<Number> number) {
    if (at - start > MAX_NUMBER_LENGTH) {
      at = start;
      throw error("a number of at most " + MAX_NUMBER_LENGTH + " characters");
    }
    return Json.parse(number.get().toString());
  }

  /** Skips space and comments, and returns the character after them, or -1. */
  private int next() {
    while (at < text.length()) {
      char c = text.charAt(at);
      if (isSpace(c)) {
        at++;
      } else if (text.startsWith("//", at)) {
        while (at < text.length() && !isLineEnd(text.charAt(at))) {
          at++;
        }
      } else if (text.startsWith("/*", at)) {
        int end = text.indexOf("*/", at + 2);
        if (end < 0) {
          throw error("this comment to be closed");
        }
        at = end + 2;
      } else {
        return c;
      }
    }
    return -1;
  }

  private static boolean isSpace(int c) {
    return (c >= '\t' && c <= '\r') || c == 0xfeff || Character.isSpaceChar(c);
  }

  private static boolean isLineEnd(char c) {
    return c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029;
  }

  /** The text is never quoted, since it holds secrets. */
  private ChelaException error(String expected) {
    String[] lines = text.substring(0, at).split("\r\n|\r|\n", -1);
    return new ChelaException(
        "%s, line %d, column %d: expected %s"
            .formatted(source, lines.length, lines[lines.length - 1].length() + 1, expected));
  }
}
