package dev.chela.openclaw.lint;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a pattern as JavaScript does in Unicode mode, which is how its schema validators compile
 * one. Java's own parser cannot tell, since it takes much that JavaScript refuses.
 */
final class PatternSyntax {
  /** What some host refuses in a pattern. */
  enum Trait {
    LOOKAROUND,
    PROPERTY,
    NESTED_BRACKET,
    BACKREFERENCE,
    WORD_BOUNDARY,
    INVALID
  }

  private static final Pattern ESCAPED_CHARACTER =
      Pattern.compile(
          "\\\\([fnrtv^$\\\\.*+?()\\[\\]{}|/]|c[a-zA-Z]|0(?!\\d)|x\\p{XDigit}{2}"
              + "|u\\p{XDigit}{4}|u\\{0*(10|\\p{XDigit})?\\p{XDigit}{1,4}})");
  private static final Pattern ESCAPED_PAIR =
      Pattern.compile("\\\\u((?i)d[89ab]\\p{XDigit}{2})\\\\u((?i)d[c-f]\\p{XDigit}{2})");
  private static final Pattern CLASS = Pattern.compile("\\\\([dDsSwW]|[pP]\\{\\w+(=\\w+)?})");
  private static final Pattern JAVA_PROPERTY =
      Pattern.compile(
          "\\\\[pP]\\{((Is|In|java)[A-Z]\\w*|Alnum|Digit|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)}");
  private static final Pattern BACKREFERENCE = Pattern.compile("\\\\([1-9]\\d*|k<[^>]+>)");
  private static final Pattern WORD_BOUNDARY = Pattern.compile("\\\\[bB]");
  private static final Pattern LOOKAROUND = Pattern.compile("\\(\\?<?[=!]");
  private static final Pattern GROUP =
      Pattern.compile("\\((?!\\?)|\\(\\?(<[\\p{L}_$][\\p{L}\\d_$]*>|(?!-:)[ims]*(-[ims]*)?:)");
  private static final Pattern QUANTIFIER = Pattern.compile("([*+?]|\\{(\\d+)(,(\\d+)?)?})\\??");
  private static final Pattern ESCAPE_IN_CLASS = Pattern.compile("\\\\[b-]");
  private static final Pattern CLASS_START = Pattern.compile("\\[\\^?");
  private static final Pattern DASH = Pattern.compile("-(?=[^\\]])");
  private static final Pattern ANY = Pattern.compile("(?s)\\(\\?.?|\\\\?.");

  /** Stands for a member of a character class that is many characters, such as {@code \d}. */
  private static final int MANY = -1;

  private final String source;
  private final Matcher matcher;
  private final Map<Trait, String> traits = new EnumMap<>(Trait.class);
  private int position;
  private String token = "";

  private PatternSyntax(String source) {
    this.source = source;
    matcher = ANY.matcher(source);
  }

  /** Returns each trait of a pattern, with the first piece that shows it. */
  static Map<Trait, String> of(String source) {
    PatternSyntax syntax = new PatternSyntax(source);
    syntax.read();
    return syntax.traits;
  }

  private void read() {
    // For each open group, whether a quantifier may follow it.
    Deque<Boolean> groups = new ArrayDeque<>();
    Set<String> captures = new HashSet<>();
    List<String> references = new ArrayList<>();
    int count = 0;
    boolean mayRepeat = false;
    while (position < source.length()) {
      boolean followsAtom = mayRepeat;
      mayRepeat = false;
      if (take(QUANTIFIER)) {
        String most = matcher.group(4);
        require(
            followsAtom
                && (most == null
                    || new BigInteger(matcher.group(2)).compareTo(new BigInteger(most)) <= 0));
      } else if (take(LOOKAROUND)) {
        note(Trait.LOOKAROUND);
        groups.push(false);
      } else if (take(GROUP)) {
        groups.push(true);
        if (!token.endsWith(":")) {
          captures.add("\\" + ++count);
          captures.add(token.replace("(?", "\\k"));
        }
      } else if (take(WORD_BOUNDARY)) {
        note(Trait.WORD_BOUNDARY);
      } else if (take(BACKREFERENCE)) {
        note(Trait.BACKREFERENCE);
        references.add(token);
        mayRepeat = true;
      } else if (take(CLASS_START)) {
        readClass();
        mayRepeat = true;
      } else if (takeClassEscape() || take(ESCAPED_CHARACTER)) {
        mayRepeat = true;
      } else if (take(ANY) && token.equals(")")) {
        require(!groups.isEmpty());
        mayRepeat = Boolean.TRUE.equals(groups.poll());
      } else {
        require("\\({}]".indexOf(token.charAt(0)) < 0);
        mayRepeat = "^$|".indexOf(token.charAt(0)) < 0;
      }
    }
    token = "(";
    require(groups.isEmpty());
    for (String reference : references) {
      token = reference;
      require(captures.contains(reference));
    }
  }

  private void readClass() {
    while (position < source.length() && source.charAt(position) != ']') {
      int start = position;
      int low = readMember();
      if (take(DASH)) {
        int high = readMember();
        token = source.substring(start, position);
        require(low != MANY && low <= high);
      }
    }
    token = "[";
    require(position++ < source.length());
  }

  /** Returns the member's code point. */
  private int readMember() {
    if (takeClassEscape()) {
      return MANY;
    } else if (take(ESCAPED_PAIR)) {
      return Character.toCodePoint(
          (char) Integer.parseInt(matcher.group(1), 16),
          (char) Integer.parseInt(matcher.group(2), 16));
    } else if (take(ESCAPED_CHARACTER) || take(ESCAPE_IN_CLASS)) {
      char kind = token.charAt(1);
      return switch (kind) {
        case 'x', 'u' -> Integer.parseInt(token.replaceAll("\\P{XDigit}", ""), 16);
        case 'c' -> token.charAt(2) % 32;
        case '0' -> 0;
        case 'b', 't', 'n', 'v', 'f', 'r' -> '\b' + "btnvfr".indexOf(kind);
        default -> kind;
      };
    }
    int member = source.codePointAt(position);
    token = source.substring(position, Math.min(source.length(), position + 2));
    position += Character.charCount(member);
    require(member != '\\');
    if (member == '[') {
      token = "[";
      note(Trait.NESTED_BRACKET);
    }
    return member;
  }

  private boolean takeClassEscape() {
    if (take(JAVA_PROPERTY)) {
      note(Trait.INVALID);
    } else if (!take(CLASS)) {
      return false;
    } else if (token.endsWith("}")) {
      note(Trait.PROPERTY);
    }
    return true;
  }

  private boolean take(Pattern pattern) {
    if (!matcher.usePattern(pattern).region(position, source.length()).lookingAt()) {
      return false;
    }
    token = matcher.group();
    position = matcher.end();
    return true;
  }

  private void require(boolean isValid) {
    if (!isValid) {
      note(Trait.INVALID);
    }
  }

  private void note(Trait trait) {
    traits.putIfAbsent(trait, token);
  }
}
