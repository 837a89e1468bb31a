package dev.chela.mcp.schema.internal.patterns;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.schema.DeclarationException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a schema's pattern, which is ECMAScript's with the {@code u} flag, as Java's. It also
 * takes what that flag forbids but all engines read alike, such as {@code \-} and a bare brace.
 */
public final class EcmaPattern {
  /** What some host refuses in a pattern. */
  public enum Trait {
    LOOKAROUND,
    PROPERTY,
    NESTED_BRACKET,
    BACKREFERENCE,
    WORD_BOUNDARY,
    /** The {@code u} flag forbids it. */
    INVALID
  }

  private static final int MAX_NESTING = 100;

  /** Java needs a limit on the length of a lookbehind. */
  private static final int MAX_REPEAT_BEHIND = 100_000;

  private static final String LINE_ENDS = "\\n\\r\\x{2028}\\x{2029}";
  private static final String SPACES = "\\t\\x0B\\f\\x{FEFF}\\p{Zs}" + LINE_ENDS;
  private static final String ANYTHING = "[\\x{0}-\\x{10FFFF}]";

  /** Matches no text. Java steps by code point only if the pattern has one beyond 16 bits. */
  private static final String BY_CODE_POINT = "(?:\uD83D\uDE00){0}";

  private static final Pattern REPEAT = Pattern.compile("[*+?]|\\{(\\d*+)(,?)(\\d*+)}");
  private static final Pattern GROUP =
      Pattern.compile("\\?(?:(<?[=!])|<([\\p{L}_$][\\p{L}\\p{N}_$]*)>|([ims]*)(?:-([ims]*))?:)");
  private static final Pattern REFERENCE = Pattern.compile("([1-9]\\d{0,8})|k<([^>]+)>");
  private static final Pattern PROPERTY = Pattern.compile("[pP]\\{([\\w=]+)}");
  private static final Pattern CODE =
      Pattern.compile(
          "u([dD][89abAB]\\p{XDigit}{2})\\\\u([dD][c-fC-F]\\p{XDigit}{2})"
              + "|x\\p{XDigit}{2}|u\\p{XDigit}{4}|u\\{0*(?:10|\\p{XDigit})?\\p{XDigit}{1,4}}"
              + "|0[0-7]{0,2}|c[a-zA-Z]");
  private static final String JAVA_PROPERTY =
      "(Is|In|java)[A-Z]\\w*|Alnum|Digit|Punct|Graph|Print|Blank|Cntrl|XDigit|Space";

  /** Each name that Java lacks or reads otherwise, and after "=" the one that it has. */
  private static final String PROPERTIES =
      " Letter=L Cased_Letter=LC Uppercase_Letter=Lu Lowercase_Letter=Ll Titlecase_Letter=Lt"
          + " Modifier_Letter=Lm Other_Letter=Lo Mark=M Combining_Mark=M Nonspacing_Mark=Mn"
          + " Spacing_Mark=Mc Enclosing_Mark=Me Number=N Decimal_Number=Nd digit=Nd"
          + " Letter_Number=Nl Other_Number=No Punctuation=P punct=P Connector_Punctuation=Pc"
          + " Dash_Punctuation=Pd Open_Punctuation=Ps Close_Punctuation=Pe Initial_Punctuation=Pi"
          + " Final_Punctuation=Pf Other_Punctuation=Po Symbol=S Math_Symbol=Sm Currency_Symbol=Sc"
          + " Modifier_Symbol=Sk Other_Symbol=So Separator=Z Space_Separator=Zs Line_Separator=Zl"
          + " Paragraph_Separator=Zp Other=C Control=Cc cntrl=Cc Format=Cf Surrogate=Cs"
          + " Private_Use=Co Unassigned=Cn Any=all ASCII=ASCII Assigned=IsAssigned"
          + " Alphabetic=IsAlphabetic Alpha=IsAlphabetic Lowercase=IsLowercase Lower=IsLowercase"
          + " Uppercase=IsUppercase Upper=IsUppercase White_Space=IsWhite_Space space=IsWhite_Space"
          + " Ideographic=IsIdeographic ASCII_Hex_Digit=XDigit AHex=XDigit ";

  private final String source;

  /** The name of each capturing group so far, which may be empty. */
  private final List<String> groups = new ArrayList<>();

  private final Set<Integer> closed = new HashSet<>();

  /** The numbers and names that backreferences use. */
  private final Set<String> referenced;

  private final Map<Trait, String> traits = new TreeMap<>();

  /** The first thing that Java cannot run. The rest is still read, for its traits. */
  private @Nullable DeclarationException lack;

  /** Where the piece that is being read starts. */
  private int piece;

  private int at;
  private boolean hadOddClass;

  private EcmaPattern(String source, Set<String> referenced) {
    this.source = source;
    this.referenced = referenced;
  }

  /**
   * Returns a pattern that finds what ECMAScript would.
   *
   * @throws DeclarationException if it is malformed, or needs what Java's engine lacks
   */
  public static Pattern compile(String source) {
    EcmaPattern first = new EcmaPattern(source, new HashSet<>());
    String java = first.whole();
    if (first.lack != null) {
      throw first.lack;
    } else if (!first.referenced.isEmpty()) {
      // Only now is it known which groups must capture.
      java = new EcmaPattern(source, first.referenced).whole();
    }
    try {
      return Pattern.compile("(?:" + java + ")" + BY_CODE_POINT);
    } catch (PatternSyntaxException e) {
      throw first.unsupported(e.getDescription());
    }
  }

  /** Returns each trait of a pattern, with the first piece that shows it. */
  public static Map<Trait, String> traits(String source) {
    EcmaPattern pattern = new EcmaPattern(source, new HashSet<>());
    try {
      var unused = pattern.whole();
    } catch (DeclarationException e) {
      // A malformed piece has been noted, and what follows it has no sure meaning.
    }
    return pattern.traits;
  }

  private String whole() {
    String java = alternatives("", 0);
    if (at < source.length()) {
      piece = at++;
      throw malformed("Unmatched ) at index " + piece);
    }
    for (String name : referenced) {
      if (number(name) == 0) {
        traits.putIfAbsent(Trait.INVALID, name.matches("\\d+") ? "\\" + name : "\\k<" + name + ">");
        throw malformed("There is no group " + name);
      } else if (groups.indexOf(name) != groups.lastIndexOf(name)) {
        unsupported("Several groups are named " + name);
      }
    }
    return java;
  }

  /** Reads to the end of a group. The flags are ECMAScript's, and "<" within a lookbehind. */
  private String alternatives(String flags, int depth) {
    StringBuilder java = new StringBuilder();
    while (at < source.length() && source.charAt(at) != ')') {
      piece = at;
      if (take("|")) {
        java.append('|');
      } else if (take("^")) {
        java.append(flags.contains("m") ? "(?<![^" + LINE_ENDS + "])" : "^");
      } else if (take("$")) {
        java.append(flags.contains("m") ? "(?![^" + LINE_ENDS + "])" : "\\z");
      } else if (take("\\b")) {
        note(Trait.WORD_BOUNDARY);
        // Before JDK 19, Java's own boundary counts letters of every script.
        java.append("(?:(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w))");
      } else if (take("\\B")) {
        note(Trait.WORD_BOUNDARY);
        java.append("(?:(?<=\\w)(?=\\w)|(?<!\\w)(?!\\w))");
      } else {
        java.append(take("(") ? group(flags, depth + 1) : atom(flags) + repeat(flags));
      }
    }
    return java.toString();
  }

  private String atom(String flags) {
    if (!repeat(flags).isEmpty()) {
      throw malformed("Nothing to repeat at index " + piece);
    } else if (take(".")) {
      return flags.contains("s") ? ANYTHING : "[^" + LINE_ENDS + "]";
    } else if (take("[")) {
      return characterClass();
    } else if (hadOddClass && take("]")) {
      // Other engines read [[:alpha:]] and []a] as one class, and their authors mean that.
      throw malformed("ECMAScript has no class within a class. Write a bracket as \\[ or \\]");
    } else if (!take("\\")) {
      int character = next();
      noteIf("{}]".indexOf(character) >= 0, Trait.INVALID);
      return literal(character);
    }
    Matcher reference = take(REFERENCE);
    if (reference != null) {
      return reference(reference.group(reference.group(1) != null ? 1 : 2), flags);
    }
    String set = escapedSet();
    return set != null ? set : literal(escapedCharacter());
  }

  private String repeat(String flags) {
    piece = at;
    Matcher repeat = take(REPEAT);
    if (repeat == null) {
      return "";
    }
    String java = repeat.group();
    String min = repeat.group(1);
    String max = repeat.group(3);
    if (min != null && min.isEmpty()) {
      if (!max.isEmpty()) {
        throw malformed("A repeat needs its minimum, as in {0," + max + "}");
      }
      at = piece;
      return "";
    } else if (min != null && !max.isEmpty() && count(min) > count(max)) {
      throw malformed("A repeat is out of order");
    } else if (min != null) {
      boolean endless = max.isEmpty() || count(max) == Integer.MAX_VALUE;
      java = "{" + count(min) + repeat.group(2) + (endless ? "" : max) + "}";
    }
    if (flags.contains("<")) {
      java = java.replace("*", "{0,}").replace("+", "{1,}");
      java = java.replace(",}", "," + MAX_REPEAT_BEHIND + "}");
    }
    return take("?") ? java + "?" : java;
  }

  /** No text is longer than the largest int. */
  private static int count(String digits) {
    return (int) Double.parseDouble(digits);
  }

  private String group(String flags, int depth) {
    if (depth > MAX_NESTING) {
      throw unsupported("Its groups nest more than " + MAX_NESTING + " deep");
    }
    Matcher kind = take(GROUP);
    if (kind == null && source.startsWith("?", at)) {
      at = Math.min(at + 2, source.length());
      throw malformed("ECMAScript has no such group, at index " + piece);
    } else if (kind != null && kind.group(1) != null) {
      note(Trait.LOOKAROUND);
      String inner = kind.group(1).startsWith("<") ? flags + "<" : flags;
      return "(" + kind.group() + contents(inner, depth) + ")";
    } else if (kind != null && kind.group(3) != null) {
      noteIf(kind.group().equals("?-:"), Trait.INVALID);
      String inner = flags + kind.group(3);
      String off = kind.group(4) == null ? "" : kind.group(4);
      inner = off.isEmpty() ? inner : inner.replaceAll("[" + off + "]", "");
      String start = kind.group(3).contains("i") ? "(?iu:" : off.contains("i") ? "(?-iu:" : "(?:";
      return start + contents(inner, depth) + ")" + repeat(flags);
    }
    String name = kind == null ? "" : kind.group(2);
    groups.add(name);
    int number = groups.size();
    String java = contents(flags, depth);
    closed.add(number);
    if (referenced.contains(name) || referenced.contains(String.valueOf(number))) {
      // The empty group tells a backreference whether this one took part in the match.
      java = "(?<g" + number + ">" + java + ")(?<set" + number + ">)";
    }
    return "(?:" + java + ")" + repeat(flags);
  }

  private String contents(String flags, int depth) {
    String java = alternatives(flags, depth);
    if (!take(")")) {
      traits.putIfAbsent(Trait.INVALID, "(");
      throw malformed("Unclosed group");
    }
    return java;
  }

  /** A reference to a group that has not matched is empty in ECMAScript, and fails in Java. */
  private String reference(String name, String flags) {
    note(Trait.BACKREFERENCE);
    if (flags.contains("<")) {
      unsupported("A lookbehind has a backreference");
    }
    referenced.add(name);
    int number = number(name);
    return closed.contains(number) ? "(?:\\k<g" + number + ">|(?!\\k<set" + number + ">))" : "(?:)";
  }

  /** Returns the number of a group that has begun, or 0. */
  private int number(String name) {
    int number = name.matches("[1-9]\\d{0,8}") ? Integer.parseInt(name) : groups.indexOf(name) + 1;
    return number <= groups.size() ? number : 0;
  }

  private String characterClass() {
    boolean negated = take("^");
    if (take("]")) {
      hadOddClass = true;
      return negated ? ANYTHING : "[^" + ANYTHING + "]";
    }
    StringBuilder java = new StringBuilder(negated ? "[^" : "[");
    while (!take("]")) {
      int start = at;
      Object low = classMember();
      if (source.startsWith("-]", at) || !take("-")) {
        java.append(written(low));
        continue;
      }
      Object high = classMember();
      boolean range = low instanceof Integer && high instanceof Integer;
      piece = start;
      noteIf(!range, Trait.INVALID);
      if (range && (Integer) low > (Integer) high) {
        throw malformed("A range is out of order");
      }
      java.append(written(low)).append(range ? "-" : "\\-").append(written(high));
    }
    return java + "]";
  }

  /** Returns a code point, or the text of a set. */
  private Object classMember() {
    piece = at;
    if (at == source.length()) {
      traits.putIfAbsent(Trait.INVALID, "[");
      throw malformed("Unclosed character class");
    } else if (take("\\b")) {
      return (int) '\b';
    } else if (take("\\-")) {
      return (int) '-';
    } else if (take("[")) {
      hadOddClass = true;
      note(Trait.NESTED_BRACKET);
      return (int) '[';
    } else if (!take("\\")) {
      return next();
    }
    String set = escapedSet();
    return set != null ? set : (Object) escapedCharacter();
  }

  private static String written(Object member) {
    return member instanceof Integer codePoint ? literal(codePoint) : member.toString();
  }

  private @Nullable String escapedSet() {
    Matcher property = take(PROPERTY);
    if (property != null) {
      return "\\" + property.group().charAt(0) + "{" + property(property.group(1)) + "}";
    } else if (at == source.length() || "dDwWsS".indexOf(source.charAt(at)) < 0) {
      return null;
    }
    char letter = source.charAt(at++);
    return letter == 's' ? "[" + SPACES + "]" : letter == 'S' ? "[^" + SPACES + "]" : "\\" + letter;
  }

  private String property(String written) {
    note(written.matches(JAVA_PROPERTY) ? Trait.INVALID : Trait.PROPERTY);
    String name = written.replaceFirst("^(General_Category|gc)=", "");
    int listed = PROPERTIES.indexOf(" " + name + "=");
    if (listed >= 0) {
      return PROPERTIES.substring(listed + name.length() + 2, PROPERTIES.indexOf(' ', listed + 1));
    } else if (name.matches("LC|[CLMNPSZ][a-z]?|(Script|sc)=\\w+")) {
      return name;
    } else if (name.matches("Emoji\\w*|Extended_Pictographic")) {
      // Java has these since JDK 21.
      return "Is" + name;
    }
    unsupported("The property " + written + " is unknown");
    return name;
  }

  private int escapedCharacter() {
    Matcher code = take(CODE);
    if (code != null && code.group(1) != null) {
      return Character.toCodePoint(
          (char) Integer.parseInt(code.group(1), 16), (char) Integer.parseInt(code.group(2), 16));
    } else if (code != null) {
      String text = code.group();
      noteIf(
          source.substring(piece, Math.min(piece + 3, source.length())).matches("\\\\0\\d"),
          Trait.INVALID);
      return switch (text.charAt(0)) {
        case 'c' -> text.charAt(1) % 32;
        case '0' -> Integer.parseInt(text, 8);
        default -> Integer.parseInt(text.substring(1).replace("{", "").replace("}", ""), 16);
      };
    } else if (at == source.length()) {
      throw malformed("It ends in a backslash");
    }
    int character = next();
    int control = "tnvfr".indexOf(character);
    if (control >= 0) {
      return '\t' + control;
    } else if (character < 128 && Character.isLetterOrDigit(character)) {
      throw malformed("ECMAScript has no \\" + (char) character);
    }
    noteIf("^$\\.*+?()[]{}|/".indexOf(character) < 0, Trait.INVALID);
    return character;
  }

  private static String literal(int codePoint) {
    return "\\x{" + Integer.toHexString(codePoint) + "}";
  }

  private int next() {
    int codePoint = source.codePointAt(at);
    at += Character.charCount(codePoint);
    return codePoint;
  }

  private boolean take(String text) {
    boolean found = source.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private @Nullable Matcher take(Pattern token) {
    Matcher matcher = token.matcher(source).region(at, source.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }

  private void note(Trait trait) {
    traits.putIfAbsent(trait, source.substring(piece, at));
  }

  private void noteIf(boolean shows, Trait trait) {
    if (shows) {
      note(trait);
    }
  }

  private DeclarationException malformed(String why) {
    note(Trait.INVALID);
    return refusal("is malformed: " + why);
  }

  private DeclarationException unsupported(String why) {
    lack = lack != null ? lack : refusal("cannot be checked here: " + why);
    return lack;
  }

  private DeclarationException refusal(String why) {
    return new DeclarationException(
        "The schema is invalid. The pattern " + Json.describe(source) + " " + why + ".");
  }
}
